// The trace: a page of rows that follows the current time, with filters.

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import {
  counted,
  type ErrorRow,
  type Frame,
  formatDuration,
  formatTime,
  grouped,
  lifelinesOf,
  TRACE_KINDS,
  type TraceFilter,
  type TraceFrame,
  type TraceRow,
} from "../../../web/src/view/index.ts";
import { classes, useConnection, useFocus } from "../shell/context.ts";
import { Icon } from "../shell/icons.tsx";
import { Choice, Empty, Panel, PartPicker } from "../shell/panel.tsx";
import { CauseList } from "./causes.tsx";
import { usePaging } from "./paging.ts";
import { Row } from "./row.tsx";
import { LANE_WIDTH, Sequence, SequenceHead } from "./sequence.tsx";

const NO_FILTER: TraceFilter = { part: -1, kinds: [], text: "" };

interface TraceProps {
  frame: Frame;
  /** A row to bring into view, each time that it is a new object. */
  revealed: ErrorRow | null;
  hasSequence: boolean;
  onSequence(isShown: boolean): void;
}

export function Trace({ frame, revealed, hasSequence, onSequence }: TraceProps): VNode {
  const connection = useConnection();
  const [filter, setFilter] = useState(NO_FILTER);
  const { list, page, follows, turnTo, pin } = usePaging(frame);
  useFocus({ traceFilter: filter, sequence: hasSequence, ...page });
  const { trace, playing } = frame;
  const { rows, count, later, progress } = trace;
  const [first, last] = [rows[0], rows.at(-1)];
  const isFiltered = filter.part >= 0 || filter.kinds.length > 0 || filter.text.trim() !== "";

  function changeFilter(changed: TraceFilter): void {
    setFilter(changed);
    turnTo();
  }

  useLayoutEffect(() => {
    if (!revealed) return;
    changeFilter(NO_FILTER);
    pin(revealed);
    list.current?.scrollIntoView({ block: "nearest" });
  }, [revealed]);

  function goTo({ index, t }: TraceRow, button: HTMLElement): void {
    pin({ index, t, offset: button.offsetTop - (list.current?.scrollTop ?? 0) });
    connection.send({ type: "seek", t });
    connection.send({ type: "explain", subject: index });
  }

  function goToCause(t: number, index: number | undefined): void {
    if (index !== undefined) pin({ index, t });
    connection.send({ type: "seek", t });
  }

  function holdStill(): void {
    if (playing && follows && last) turnTo({ traceBefore: last.index + 1 });
  }

  const { causes } = frame.experiment;
  const lit =
    causes &&
    new Set(
      [causes.subject, ...causes.why.steps.flatMap(({ events }) => events)].filter((event) => event !== "failure"),
    );
  const { model } = connection;
  const lifelines = { model, parts: hasSequence ? lifelinesOf(model, rows) : [], states: frame.lifelines };
  const tools = (
    <>
      <span class="tally">{tally(trace, isFiltered)}</span>
      <button
        type="button"
        class="quiet"
        aria-pressed={hasSequence}
        title="Draw a sequence diagram beside the events"
        onClick={() => onSequence(!hasSequence)}
      >
        <Icon name="sequence" />
        Sequence
      </button>
    </>
  );
  const times = rows.map((row) => formatTime(row.t, frame.end));
  const timeWidth = Math.max(10, ...times.map((time) => time.length));
  const filters = useMemo(() => <Filters filter={filter} onChange={changeFilter} />, [filter]);
  return (
    <Panel area="trace" title="Trace" tools={tools}>
      {filters}
      {isFiltered && progress !== null && (
        <progress class="searching" aria-label="Searching the run" value={progress} />
      )}
      <div
        class={classes("panel-body rows", !follows && "paged", hasSequence && "sequenced")}
        style={{ "--lane": `${LANE_WIDTH}px`, "--lanes": lifelines.parts.length }}
        ref={list}
        onWheel={(event) => event.deltaY < 0 && holdStill()}
        onTouchMove={holdStill}
      >
        {hasSequence && <SequenceHead {...lifelines} />}
        {trace.earlier && first && (
          <button type="button" class="more" onClick={() => turnTo({ traceBefore: first.index + 1 })}>
            Earlier events
          </button>
        )}
        {rows.length === 0 && <Empty>{whyEmpty(trace, isFiltered)}</Empty>}
        <ol style={{ "--time-width": `${timeWidth}ch` }} onKeyDown={moveBetweenRows}>
          {/* Keyed by place, so that a fast run changes text instead of making elements. */}
          {rows.map((row, place) => (
            <Row
              key={place}
              row={row}
              time={times[place] ?? ""}
              ahead={row.index >= count}
              opensInstant={row.t !== rows[place - 1]?.t}
              tabStop={row.index < count ? (rows[place + 1]?.index ?? count) >= count : place === 0}
              lit={lit?.has(row.index) ?? false}
              onPick={goTo}
            />
          ))}
          {hasSequence && first && last && (
            <li class="sequence-holder">
              <Sequence
                {...lifelines}
                rows={rows}
                lit={lit}
                isPresent={!isFiltered && first.index <= count && last.index >= count - 1}
              />
            </li>
          )}
        </ol>
        {later > 0 && last && !(playing && follows) && (
          <button type="button" class="more" onClick={() => turnTo({ traceFrom: last.index })}>
            Later events ({grouped(later)} more)
          </button>
        )}
        {isFiltered && hasUnsearchedFuture(frame) && (
          <button type="button" class="more" onClick={() => connection.send({ type: "rush" })}>
            Only {formatDuration(frame.reached, frame.end)} has run. Run and search the rest
          </button>
        )}
      </div>
      {!follows && (
        <button type="button" class="follow" onClick={() => turnTo()}>
          Follow the current time
        </button>
      )}
      {causes && (
        <CauseList
          causes={causes}
          end={frame.end}
          startsOpen={hasSequence || causes.subject === "failure"}
          onPick={goToCause}
        />
      )}
    </Panel>
  );
}

function hasUnsearchedFuture({ trace, playing, finished, reached, end }: Frame): boolean {
  return trace.progress === null && trace.later === 0 && !playing && !finished && reached < end;
}

function tally({ count, matches, progress }: TraceFrame, isFiltered: boolean): string {
  if (!isFiltered) return counted(count, "event");
  if (progress !== null) return `Searching… ${Math.min(Math.floor(progress * 100), 99)}%`;
  return `${grouped(matches)} of ${counted(count, "event")}`;
}

function whyEmpty({ count, later, progress }: TraceFrame, isFiltered: boolean): string {
  if (progress !== null) return isFiltered ? "Searching the run…" : "Replaying to list the events…";
  if (count === 0) return "No events so far.";
  return later > 0 ? "No event so far passes the filter." : "No event passes the filter.";
}

/** The list is one stop for Tab, and the up and down keys move inside it. */
function moveBetweenRows(event: KeyboardEvent): void {
  const item = (event.target as Element).closest("li");
  const next = { ArrowUp: item?.previousElementSibling, ArrowDown: item?.nextElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector("button")?.focus();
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
