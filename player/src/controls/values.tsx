// Every value of the selected part, each with a button that plots it.

import type { VNode } from "preact";
import type { InspectorFrame } from "../../../web/src/view/index.ts";
import { useConnection } from "../shell/context.ts";
import { IconButton } from "../shell/icons.tsx";
import { Empty, PartPicker } from "../shell/panel.tsx";
import { componentOf, partName } from "../shell/parts.ts";
import { Name, ValueText } from "../shell/texts.tsx";
import { HistogramCard, ListCard } from "./collections.tsx";
import { FormRow } from "./field-control.tsx";

interface ValuesProps {
  part: number;
  inspector: InspectorFrame | null;
  plotted: string[];
  onSelect(part: number): void;
}

export function Values({ part, inspector, plotted, onSelect }: ValuesProps): VNode {
  const connection = useConnection();
  const { values } = componentOf(connection.model, part);
  return (
    <div class="form-fields">
      <FormRow label="Part">
        <PartPicker label="Part whose values are shown" value={part} onChange={onSelect} />
      </FormRow>
      {values.length === 0 && <Empty>This part has no values of its own.</Empty>}
      {inspector?.part === part &&
        inspector.histograms.map((histogram) => <HistogramCard key={histogram.name} histogram={histogram} />)}
      {inspector?.part === part && inspector.lists.map((list) => <ListCard key={list.name} list={list} />)}
      <table class="values">
        <tbody>
          {values.map((value, index) => {
            const name = `${partName(connection.model, part)}.${value.name}`;
            const pressed = plotted.includes(name);
            const toggle = (): void => connection.send({ type: pressed ? "unwatch" : "watch", name });
            return (
              <tr key={name}>
                <th scope="row">
                  <Name text={value.name} />
                </th>
                <td>
                  <ValueText text={(inspector?.part === part && inspector.values[index]) || ""} />
                </td>
                <td>
                  {value.kind !== "param" && (
                    <IconButton icon="plot" label={`Plot ${name}`} pressed={pressed} onClick={toggle} />
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
