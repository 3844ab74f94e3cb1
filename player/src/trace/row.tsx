// One event of the trace, as a button that goes to its time.

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { TraceRow } from "../../../web/src/view/index.ts";
import { classes } from "../shell/context.ts";
import { Sentence } from "../shell/texts.tsx";

interface RowProps {
  row: TraceRow;
  time: string;
  ahead: boolean;
  opensInstant: boolean;
  tabStop: boolean;
  /** It is in the chain of causes that is shown. */
  lit: boolean;
  onPick(row: TraceRow, button: HTMLElement): void;
}

export function Row({ row, time, ahead, opensInstant, tabStop, lit, onPick }: RowProps): VNode {
  return useMemo(
    () => (
      <li>
        <button
          type="button"
          class={classes("row", `kind-${row.kind}`, ahead && "ahead", opensInstant && "opens", lit && "lit")}
          data-index={row.index}
          tabIndex={tabStop ? 0 : -1}
          onClick={(event) => onPick(row, event.currentTarget)}
        >
          <span class="row-time">{time}</span>
          <span class="row-kind" title={row.kind} />
          <span class="row-text">
            <RowText row={row} />
            {row.why && (
              <span class="row-why">
                <Sentence text={row.why} />
              </span>
            )}
          </span>
        </button>
      </li>
    ),
    [row.index, row.t, time, row.text, row.why, ahead, opensInstant, tabStop, lit],
  );
}

/** The line as the terminal prints it, with a message's name standing out from its payload. */
function RowText({ row: { kind, text } }: { row: TraceRow }): VNode {
  const isMessage = kind === "send" || kind === "drop" || kind === "input";
  const [, way, name, payload, fate] = (isMessage && /^(.*? )(\S+)( \{.*?)( \([^()"]*\))?$/.exec(text)) || [];
  if (!name) return <Sentence text={text} />;
  return (
    <>
      {way}
      <b>{name}</b>
      <span class="row-detail">
        <Sentence text={payload ?? ""} />
        {fate && " "}
        {fate && (
          <span class="row-fate">
            <Sentence text={fate.trim()} />
          </span>
        )}
      </span>
    </>
  );
}
