// A chart as it is now: active states lit, the last transitions marked, each with its count.

import type { VNode } from "preact";
import { compact, counted, type MachineFrame, type MachineView } from "../../../web/src/view/index.ts";
import { clip } from "../layout/text.ts";
import type { Point } from "../layout/types.ts";
import { classes } from "../shell/context.ts";
import { FOLD_ROOM } from "../shell/folding.ts";
import {
  type Chart,
  type ChartArrow,
  type ChartState,
  COUNT_WIDTH,
  LABEL_SIZE,
  LINE_HEIGHT,
  MAX_NAME_WIDTH,
  NAME_SIZE,
  ROW_HEIGHT,
  TITLE_HEIGHT,
} from "./chart.ts";

export function activeLeaves({ states }: MachineView, { active }: MachineFrame): number[] {
  const parents = new Set(active.map((state) => states[state]?.parent));
  return active.filter((state) => !parents.has(state));
}

/** Where the button that folds it goes: before its name. */
export function foldPlace({ rect }: ChartState): Point {
  return { x: rect.x + 16, y: rect.y + 15 };
}

export function Picture({ machine, chart, live }: { machine: MachineView; chart: Chart; live: MachineFrame }): VNode {
  // Arrows may share a stretch, where the one that says most must be on top.
  const weight = ({ transition }: ChartArrow): number =>
    Number(live.last.includes(transition)) + Number(live.counts[transition] !== 0);
  const arrows = chart.arrows.toSorted((a, b) => weight(a) - weight(b));
  return (
    <>
      {chart.states.map((state) => (
        <StateShape key={state} state={state} active={live.active.includes(state.index)} />
      ))}
      {arrows.map((arrow) => (
        <g key={arrow} data-edge={arrow.transition} class={transitionStyle(arrow.transition, live)}>
          <path class="line" d={arrow.path} />
          <path class="arrow" d={arrow.head} />
        </g>
      ))}
      {chart.states.map((state) => (
        <StateText key={state} machine={machine} state={state} live={live} />
      ))}
      {chart.arrows.map((arrow) => (
        <ArrowLabel key={arrow} arrow={arrow} live={live} />
      ))}
    </>
  );
}

function transitionStyle(transition: number, live: MachineFrame): string {
  return classes("transition", live.last.includes(transition) && "last", live.counts[transition] === 0 && "never");
}

/** A dot with a short arrow to the box's corner. It fits the space between boxes, so it needs none of its own. */
function startMark({ x, y }: Point): string {
  return `M${x - 10.5} ${y - 7}a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M${x - 6} ${y - 6}l7 7M${x + 2.5} ${y + 2.5}l-1.5-5l-3.5 3.5z`;
}

function StateShape({ state, active }: { state: ChartState; active: boolean }): VNode {
  const { x, y, width, height } = state.rect;
  const style = classes("state", `is-${state.kind}`, state.open && "composite", active && "active");
  const half = width / 2;
  return (
    <g data-state={state.name} data-node={state.index} class={style}>
      <title>{state.name}</title>
      {state.initial && <path class="initial-mark" d={startMark(state.rect)} />}
      {state.kind === "choice" ? (
        <path d={`M${x + half} ${y}l${half} ${half}l${-half} ${half}l${-half} ${-half}z`} />
      ) : (
        <rect x={x} y={y} width={width} height={height} rx={state.kind.endsWith("history") ? half : 10} />
      )}
      {state.kind === "final" && <rect x={x + 3} y={y + 3} width={width - 6} height={height - 6} rx={7} />}
    </g>
  );
}

/** What a folded state says of its inside. */
function summary(machine: MachineView, { hidden }: ChartState, live: MachineFrame): string {
  const names = activeLeaves(machine, live).flatMap((leaf) =>
    hidden.includes(leaf) ? [machine.states[leaf]?.name] : [],
  );
  return names.join(", ") || counted(hidden.length, "state");
}

function StateText({
  machine,
  state,
  live,
}: {
  machine: MachineView;
  state: ChartState;
  live: MachineFrame;
}): VNode | null {
  const { x, y, width, height } = state.rect;
  if (state.kind === "choice") return null;
  const name = { history: "H", "deep-history": "H*" }[state.kind as string] ?? state.name;
  const isFolded = state.hidden.length > 0;
  const folds = state.open || isFolded;
  const alone = !folds && state.rows.length === 0;
  const rowsTop = y + TITLE_HEIGHT + (isFolded ? LINE_HEIGHT : 0);
  const active = live.active.includes(state.index);
  return (
    <g class={classes("state-text", `is-${state.kind}`, folds && "composite", active && "active")}>
      <text class="state-name" x={x + (folds ? 11 + FOLD_ROOM : width / 2)} y={alone ? y + height / 2 + 4 : y + 19}>
        {clip(name, MAX_NAME_WIDTH, NAME_SIZE)}
      </text>
      {isFolded && (
        <text class="state-summary" x={x + 12} y={y + TITLE_HEIGHT + 6}>
          {clip(summary(machine, state, live), width - 20, LABEL_SIZE)}
        </text>
      )}
      {state.rows.map(({ transition, text, title }, row) => {
        const middle = rowsTop + row * ROW_HEIGHT + 6;
        return (
          <g key={transition} data-transition={title} data-edge={transition} class={transitionStyle(transition, live)}>
            <title>{title}</title>
            <Count at={{ x: x + 8, y: middle }} count={live.counts[transition] ?? 0} />
            <text x={x + COUNT_WIDTH + 14} y={middle + 3.5}>
              {text}
            </text>
          </g>
        );
      })}
    </g>
  );
}

function ArrowLabel({ arrow, live }: { arrow: ChartArrow; live: MachineFrame }): VNode | null {
  const { label, transition } = arrow;
  if (!label) return null;
  const count = live.counts[transition] ?? 0;
  return (
    <g data-transition={arrow.title} data-edge={transition} class={transitionStyle(transition, live)}>
      <title>{`${arrow.title}\nTaken ${count === 1 ? "once" : `${count} times`}`}</title>
      <rect class="plate" {...label} rx={8} />
      {arrow.lines.map((line, row) => (
        <text key={row} x={label.x + 5} y={label.y + 12.5 + row * LINE_HEIGHT}>
          {line}
        </text>
      ))}
      <Count at={{ x: label.x + label.width - COUNT_WIDTH - 2, y: label.y + label.height - 9 }} count={count} />
    </g>
  );
}

function Count({ at, count }: { at: Point; count: number }): VNode {
  return (
    <g class="count">
      <rect x={at.x} y={at.y - 7} width={COUNT_WIDTH} height={14} rx={7} />
      <text class="count-text" x={at.x + COUNT_WIDTH / 2} y={at.y + 3.5}>
        {compact(count)}
      </text>
    </g>
  );
}
