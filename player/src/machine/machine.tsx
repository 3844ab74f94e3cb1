// One part's state machine: active states lit, the last transitions marked, each with its count.

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { compact, type MachineFrame } from "../../../web/src/view/index.ts";
import { clip } from "../layout/text.ts";
import type { Point } from "../layout/types.ts";
import { useCanvas } from "../shell/canvas.ts";
import { classes, useConnection, useFocus } from "../shell/context.ts";
import { machineDrawer } from "../shell/drawings.ts";
import { Panel, PartPicker } from "../shell/panel.tsx";
import { componentOf, partName } from "../shell/parts.ts";
import { cameraTransform, Viewport, ZoomButtons } from "../shell/viewport.tsx";
import {
  type Chart,
  type ChartArrow,
  type ChartState,
  COUNT_WIDTH,
  LINE_HEIGHT,
  MAX_NAME_WIDTH,
  NAME_SIZE,
  ROW_HEIGHT,
  TITLE_HEIGHT,
} from "./chart.ts";

const NO_CHART: Chart = { width: 0, height: 0, states: [], arrows: [] };
const NOT_STARTED: MachineFrame = { part: -1, active: [], last: [], counts: [] };

interface MachineProps {
  parts: number[];
  part: number;
  frame: MachineFrame | null;
  onSelect(part: number): void;
}

export function Machine({ parts, part, frame, onSelect }: MachineProps): VNode {
  const { model } = useConnection();
  const { machine } = componentOf(model, part);
  const { body, drawing: chart, control } = useCanvas(machine ? machineDrawer(machine) : () => NO_CHART, NO_CHART);
  useFocus({ machinePart: part });
  const live = frame?.part === part ? frame : NOT_STARTED;
  const picture = useMemo(() => <Picture chart={chart} live={live} />, [chart, JSON.stringify(live)]);
  const active = live.active.map((state) => machine?.states[state]?.label).join(", ");
  const tools = (
    <>
      <PartPicker label="Part whose machine is shown" parts={parts} value={part} onChange={onSelect} />
      <ZoomButtons control={control} />
    </>
  );
  return (
    <Panel area="machine" title="States" tools={tools}>
      <div {...body}>
        <Viewport label={`The states of ${partName(model, part)}, now in ${active}`} control={control}>
          <svg class="drawing" aria-hidden="true">
            <g transform={cameraTransform(control.camera)}>{picture}</g>
          </svg>
        </Viewport>
      </div>
      <p class="panel-foot">
        {live.counts.filter((count) => count > 0).length} of {live.counts.length} transitions taken
        <span class="legend last">last</span>
        <span class="legend never">never</span>
      </p>
    </Panel>
  );
}

function Picture({ chart, live }: { chart: Chart; live: MachineFrame }): VNode {
  return (
    <>
      {chart.states.map((state) => (
        <StateShape key={state} state={state} active={live.active.includes(state.index)} />
      ))}
      {chart.arrows.map((arrow) => (
        <g key={arrow} class={transitionStyle(arrow.transition, live)}>
          <path class="line" d={arrow.path} />
          <path class="arrow" d={arrow.head} />
        </g>
      ))}
      {chart.states.map((state) => (
        <StateText key={state} state={state} live={live} />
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
  const style = classes("state", `is-${state.kind}`, state.composite && "composite", active && "active");
  const half = width / 2;
  return (
    <g data-state={state.name} class={style}>
      <title>{state.name}</title>
      {state.initial && <path class="initial-mark" d={startMark(state.rect)} />}
      {state.kind === "choice" ? (
        <path d={`M${x + half} ${y}l${half} ${half}l${-half} ${half}l${-half} ${-half}z`} />
      ) : (
        <rect x={x} y={y} width={width} height={height} rx={state.kind.endsWith("history") ? half : 10} />
      )}
    </g>
  );
}

function StateText({ state, live }: { state: ChartState; live: MachineFrame }): VNode | null {
  const { x, y, width, height } = state.rect;
  if (state.kind === "choice") return null;
  const name = { history: "H", "deep-history": "H*" }[state.kind as string] ?? state.name;
  const alone = !state.composite && state.rows.length === 0;
  const active = live.active.includes(state.index);
  return (
    <g class={classes("state-text", `is-${state.kind}`, state.composite && "composite", active && "active")}>
      <text class="state-name" x={x + (state.composite ? 12 : width / 2)} y={alone ? y + height / 2 + 4 : y + 19}>
        {clip(name, MAX_NAME_WIDTH, NAME_SIZE)}
      </text>
      {state.rows.map(({ transition, text, title }, row) => {
        const middle = y + TITLE_HEIGHT + row * ROW_HEIGHT + 6;
        return (
          <g key={transition} data-transition={title} class={transitionStyle(transition, live)}>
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
    <g data-transition={arrow.title} class={transitionStyle(transition, live)}>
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
