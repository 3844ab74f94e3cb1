// The trace: a page of rows that follows the current time, with filters.

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import {
  formatTime,
  grouped,
  TRACE_KINDS,
  type TraceFilter,
  type TraceFrame,
  type TraceRow,
} from "../../../web/src/view/index.ts";
import { classes, useConnection, useFocus } from "../shell/context.ts";
import { Choice, Empty, Panel, PartPicker } from "../shell/panel.tsx";

const NO_FILTER: TraceFilter = { part: -1, kinds: [], text: "" };

export function Trace({ trace, playing }: { trace: TraceFrame; playing: boolean }): VNode {
  const connection = useConnection();
  const [filter, setFilter] = useState(NO_FILTER);
  const [before, setBefore] = useState<number | null>(null);
  useFocus({ traceFilter: filter, traceBefore: before });
  const list = useRef<HTMLDivElement | null>(null);
  const clicked = useRef<{ index: number; offset: number } | null>(null);
  const { rows, count } = trace;
  const [first, last] = [rows[0], rows.at(-1)];

  useLayoutEffect(() => {
    const element = list.current;
    if (!element) return;
    const kept = element.querySelector<HTMLElement>(`[data-index="${clicked.current?.index}"]`);
    const latest = [...element.querySelectorAll<HTMLElement>(".row:not(.ahead)")].at(-1);
    // A row that was clicked stays under the pointer. Otherwise the latest row comes into view.
    if (kept && clicked.current) element.scrollTop = kept.offsetTop - clicked.current.offset;
    else if (latest?.parentElement?.nextElementSibling)
      element.scrollTop = latest.offsetTop - element.clientHeight * 0.6;
    else element.scrollTop = latest ? element.scrollHeight : 0;
    kept?.focus({ preventScroll: true });
    clicked.current = null;
  }, [first?.index, last?.index, before ?? count]);

  useLayoutEffect(() => setBefore(null), [filter]);
  useLayoutEffect(() => {
    if (playing) setBefore(null);
  }, [playing]);

  function goTo(row: TraceRow, button: HTMLElement): void {
    clicked.current = { index: row.index, offset: button.offsetTop - (list.current?.scrollTop ?? 0) };
    connection.send({ type: "seek", t: row.t });
  }

  function holdStill(): void {
    if (playing && before === null && last) setBefore(last.index + 1);
  }

  const timeWidth = Math.max(10, ...rows.map((row) => formatTime(row.t).length));
  const filters = useMemo(() => <Filters filter={filter} onChange={setFilter} />, [filter]);
  const tools = <span class="tally">{count === 1 ? "1 event" : `${grouped(count)} events`}</span>;
  return (
    <Panel area="trace" title="Trace" tools={tools}>
      {filters}
      <div
        class="panel-body rows"
        ref={list}
        onWheel={(event) => event.deltaY < 0 && holdStill()}
        onTouchMove={holdStill}
      >
        {trace.earlier && first && (
          <button type="button" class="more" onClick={() => setBefore(first.index + 1)}>
            Earlier events
          </button>
        )}
        {!trace.earlier && trace.keptFrom !== null && (
          <p class="more">Go back to before {formatTime(trace.keptFrom)} to see older events.</p>
        )}
        {rows.length === 0 && <Empty>{count === 0 ? "No events so far." : "No event passes the filter."}</Empty>}
        <ol style={{ "--time-width": `${timeWidth}ch` }} onKeyDown={moveBetweenRows}>
          {/* Keyed by place, so that a fast run changes text instead of making elements. */}
          {rows.map((row, place) => (
            <Row
              key={place}
              row={row}
              ahead={row.index >= count}
              opensInstant={row.t !== rows[place - 1]?.t}
              tabStop={row.index < count ? (rows[place + 1]?.index ?? count) >= count : place === 0}
              onPick={goTo}
            />
          ))}
        </ol>
      </div>
      {before !== null && (
        <button type="button" class="follow" onClick={() => setBefore(null)}>
          Follow the current time
        </button>
      )}
    </Panel>
  );
}

/** The list is one stop for Tab, and the up and down keys move inside it. */
function moveBetweenRows(event: KeyboardEvent): void {
  const item = (event.target as Element).closest("li");
  const next = { ArrowUp: item?.previousElementSibling, ArrowDown: item?.nextElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector("button")?.focus();
}

interface RowProps {
  row: TraceRow;
  ahead: boolean;
  opensInstant: boolean;
  tabStop: boolean;
  onPick(row: TraceRow, button: HTMLElement): void;
}

function Row({ row, ahead, opensInstant, tabStop, onPick }: RowProps): VNode {
  return useMemo(
    () => (
      <li>
        <button
          type="button"
          class={classes("row", `kind-${row.kind}`, ahead && "ahead", opensInstant && "opens")}
          data-index={row.index}
          tabIndex={tabStop ? 0 : -1}
          onClick={(event) => onPick(row, event.currentTarget)}
        >
          <span class="row-time">{formatTime(row.t)}</span>
          <span class="row-kind" title={row.kind} />
          <span class="row-text">
            <RowText row={row} />
            {row.why && <span class="row-why">{row.why}</span>}
          </span>
        </button>
      </li>
    ),
    [row.index, row.t, row.text, row.why, ahead, opensInstant, tabStop],
  );
}

/** The line as the terminal prints it, with a message's name standing out from its payload. */
function RowText({ row: { kind, text } }: { row: TraceRow }): VNode {
  const isMessage = kind === "send" || kind === "drop" || kind === "input";
  const [, way, name, payload, fate] = (isMessage && /^(.*? )(\S+)( \{.*?)( \([^()"]*\))?$/.exec(text)) || [];
  if (!name) return <>{text}</>;
  return (
    <>
      {way}
      <b>{name}</b>
      <span class="row-detail">
        {payload}
        {fate && " "}
        {fate && <span class="row-fate">{fate.trim()}</span>}
      </span>
    </>
  );
}

function Filters({ filter, onChange }: { filter: TraceFilter; onChange(filter: TraceFilter): void }): VNode {
  return (
    <div class="filters">
      <PartPicker
        label="Filter by part"
        any="All parts"
        value={filter.part}
        onChange={(part) => onChange({ ...filter, part })}
      />
      <Choice
        label="Filter by kind"
        options={[[-1, "All kinds"], ...TRACE_KINDS.entries()]}
        value={TRACE_KINDS.findIndex((kind) => filter.kinds.includes(kind))}
        onChange={(chosen) => onChange({ ...filter, kinds: TRACE_KINDS.filter((_, index) => index === chosen) })}
      />
      <input
        type="search"
        aria-label="Filter by text"
        placeholder="Find text"
        value={filter.text}
        onInput={(event) => onChange({ ...filter, text: event.currentTarget.value })}
      />
    </div>
  );
}
