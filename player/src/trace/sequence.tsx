// A sequence diagram of the rows that are listed: a line down for each part, and a mark beside each row. It is as long
// as the list, so a run's length has no bearing on its cost.

import type { VNode } from "preact";
import type { ModelView, TraceRow } from "../../../web/src/view/index.ts";
import { clip, textWidth } from "../layout/text.ts";
import { classes } from "../shell/context.ts";

export const LANE_WIDTH = 78;
const FONT_SIZE = 10;
/** Only the heads of arrows need it. All else is placed as a share of the list's height. */
const ROW_HEIGHT = 24;
const COLOURS = 6;
const DOWN: Record<string, string | undefined> = { crash: "crashed", freeze: "frozen" };

export interface Lifelines {
  model: ModelView;
  parts: number[];
  /** Of now. */
  states: Record<number, string>;
}

const nameOf = (model: ModelView, part: number): string => model.parts[part]?.name ?? "you";

export function SequenceHead({ model, parts, states }: Lifelines): VNode {
  return (
    <ul class="lifeline-heads" aria-label="Lifelines, with their present states">
      {parts.map((part) => (
        <li key={part} title={nameOf(model, part)}>
          <b>{nameOf(model, part)}</b>
          <span>{states[part]}</span>
        </li>
      ))}
    </ul>
  );
}

/** Whether a fault's target is the part, something in it, or something that holds it. */
function befalls({ targets = "" }: TraceRow, name: string): boolean {
  const holds = (outer: string, inner: string): boolean =>
    inner.startsWith(outer) && /^($|[.[])/.test(inner.slice(outer.length));
  return targets.split(", ").some((target) => holds(target, name) || holds(name, target));
}

/** The stretches of one line, by row: each in a state, or down. */
function stretchesOf(rows: TraceRow[], part: number, name: string, present: string): { from: number; state: string }[] {
  const stretches: { from: number; state: string }[] = [];
  let first = present;
  let beforeFreeze = "";
  rows.forEach((row, place) => {
    const { kind, label = "" } = row;
    const isOwn = kind === "state" && row.part === part;
    if (!isOwn && !(kind === "fault" && /^(crash|freeze|restart|resume)$/.test(label) && befalls(row, name))) return;
    if (stretches.length === 0)
      first = isOwn ? (row.was ?? "") : ({ restart: "crashed", resume: "frozen" }[label] ?? "");
    if (label === "freeze") beforeFreeze = stretches.at(-1)?.state ?? "";
    stretches.push({
      from: place + 0.5,
      state: isOwn ? label : (DOWN[label] ?? (label === "resume" ? beforeFreeze : "")),
    });
  });
  return [{ from: 0, state: first }, ...stretches];
}

function colourOf(model: ModelView, part: number, state: string): string {
  if (state === "crashed" || state === "frozen") return "down";
  const states = model.components[model.parts[part]?.component ?? -1]?.machine?.states ?? [];
  const row = states.findIndex(({ label }) => label === state.split(", ")[0]);
  return row < 0 ? "" : `colour-${row % COLOURS}`;
}

/** The row, counted to its middle, at which a message gets there. */
function landing(rows: TraceRow[], sent: number): number {
  const { arrive = 0, to } = rows[sent] ?? {};
  const first = rows.findIndex(({ t }, place) => place > sent && t >= arrive);
  if (first < 0) return rows[sent]?.t === arrive ? sent + 0.5 : rows.length;
  const taken = rows.findIndex(
    (row, place) => place >= first && row.t === arrive && (row.metFault ? row.to : row.part) === to,
  );
  return taken >= 0 ? taken + 0.5 : rows[sent]?.t === arrive ? sent + 0.5 : first;
}

interface SequenceProps extends Lifelines {
  rows: TraceRow[];
  /** Whether the rows reach the present, so that its states are theirs. */
  isPresent: boolean;
  /** The events of the chain that is chosen. */
  lit: Set<number> | null;
}

export function Sequence({ model, parts, states, rows, isPresent, lit }: SequenceProps): VNode {
  const x = (part: number): number => (parts.indexOf(part) + 0.5) * LANE_WIDTH;
  const y = (place: number): string => `${(place / rows.length) * 100}%`;

  function tag(part: number, place: number, text: string, kind: string): VNode {
    const shown = clip(text, LANE_WIDTH - 10, FONT_SIZE);
    const width = textWidth(shown, FONT_SIZE) + 8;
    return (
      <svg key={part} x={x(part)} y={y(place + 0.5)} class={classes("tag", kind)} aria-hidden="true">
        <rect x={-width / 2} y={-8} width={width} height={16} rx={5} />
        <text>{shown}</text>
      </svg>
    );
  }

  function message(row: TraceRow, place: number): VNode {
    const { part, to = part, kind, metFault, label = "" } = row;
    const isLost = kind === "drop";
    // A line that is not shown lies off the right edge.
    const [start, goal] = [part, to].map((end) => (parts.includes(end) ? x(end) : parts.length * LANE_WIDTH)) as [
      number,
      number,
    ];
    const side = goal >= start ? 1 : -1;
    const tip = goal === start ? start + 24 : isLost && !metFault ? start + (goal - start) * 0.7 : goal;
    const end = isLost || kind === "input" ? place + 0.5 : landing(rows, place);
    const turn = (Math.atan2((end - place - 0.5) * ROW_HEIGHT, tip - start) * 180) / Math.PI;
    return (
      <>
        {!metFault && <line x1={start} y1={y(place + 0.5)} x2={tip} y2={y(end)} />}
        <svg x={tip} y={y(end)} aria-hidden="true">
          <path
            d={isLost ? "M-4-4l8 8m0-8l-8 8" : "M-7-3.5L0 0-7 3.5"}
            transform={isLost ? undefined : `rotate(${turn})`}
          />
        </svg>
        <text
          x={(metFault ? goal : start) + side * 7}
          y={y(place + 0.5)}
          dy={metFault ? 0 : -6}
          text-anchor={side > 0 ? "start" : "end"}
        >
          {clip(label, 2 * LANE_WIDTH, FONT_SIZE)}
        </text>
      </>
    );
  }

  function mark(row: TraceRow, place: number): VNode | VNode[] | false {
    const { kind, part, label = "" } = row;
    if (row.arrive !== undefined) return message(row, place);
    if (kind !== "fault")
      return (
        parts.includes(part) &&
        tag(part, place, label || kind, kind === "state" ? colourOf(model, part, label) : "plain")
      );
    const struck = parts.filter((each) => row.targets === "" || befalls(row, nameOf(model, each)));
    return struck.map((each) => tag(each, place, label, "down"));
  }

  return (
    <svg
      class={classes("sequence", lit && "has-chain")}
      width={parts.length * LANE_WIDTH}
      role="img"
      aria-label="Sequence diagram of the listed events"
    >
      {parts.map((part) => (
        <g key={part}>
          <line class="lifeline" x1={x(part)} x2={x(part)} y1={0} y2="100%" />
          {stretchesOf(rows, part, nameOf(model, part), isPresent ? (states[part] ?? "") : "").map(
            ({ from, state }, at, all) => (
              <line
                key={at}
                class={classes("stretch", colourOf(model, part, state) || "unknown")}
                x1={x(part)}
                x2={x(part)}
                y1={y(from)}
                y2={y(all[at + 1]?.from ?? rows.length)}
              />
            ),
          )}
        </g>
      ))}
      {rows.map((row, place) => (
        <g key={place} class={classes("event", `kind-${row.kind}`, lit?.has(row.index) && "lit")}>
          {mark(row, place)}
        </g>
      ))}
    </svg>
  );
}
