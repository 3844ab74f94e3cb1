// The measurements that end `archec run`, as they stand now.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { grouped, type TimingTable } from "../../../web/src/view/index.ts";
import { useFocus } from "../shell/context.ts";
import { Disclosure } from "./disclosure.tsx";

export function Timing({ tables }: { tables: TimingTable[] | null }): VNode {
  const [open, setOpen] = useState(false);
  useFocus({ showsTiming: open });
  return (
    <section class="timing" aria-label="Measurements">
      <Disclosure name="Measurements" open={open} onChange={setOpen} />
      {open && (
        <div class="timing-tables">
          {tables?.map((table) => (
            <Table key={table.rows[0]?.[0]} table={table} />
          ))}
        </div>
      )}
    </section>
  );
}

function Table({ table }: { table: TimingTable }): VNode {
  const [headings = [], ...rows] = table.rows;
  return (
    <table>
      {table.leftOut > 0 && <caption>and {grouped(table.leftOut)} more, which can be plotted by name</caption>}
      <thead>
        <tr>
          {headings.map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {cells.map((cell, column) => (
              <td key={headings[column + 1]}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
