// Turns a state machine into a laid-out chart.

import type { MachineView, StateView, TransitionView } from "../../../web/src/view/index.ts";
import { must } from "../layout/arrangement.ts";
import { arrowData, pathData } from "../layout/curves.ts";
import { layOut } from "../layout/nested.ts";
import { clip, textWidth, wrap } from "../layout/text.ts";
import {
  addBox,
  addPort,
  type Box,
  type Direction,
  type Edge,
  fixedSize,
  type Rect,
  type Size,
} from "../layout/types.ts";

export const TITLE_HEIGHT = 30;
export const LINE_HEIGHT = 14;
export const ROW_HEIGHT = 18;
export const COUNT_WIDTH = 28;
export const MAX_NAME_WIDTH = 220;
export const NAME_SIZE = 12;
const LABEL_SIZE = 10;
const LABEL_WIDTH = 112;
const MAX_LABEL_LINES = 5;
const PSEUDO_SIZE = 24;
const SPACING = { betweenColumns: 46, betweenBoxes: 20, betweenEdges: 10 };

/** A transition that stays in its state is a row of that state, not an arrow. */
export interface ChartRow {
  transition: number;
  text: string;
  title: string;
}

export interface ChartState {
  /** -1 for the box that stands for `*`. */
  index: number;
  name: string;
  kind: StateView["kind"] | "region" | "any";
  composite: boolean;
  initial: boolean;
  rect: Rect;
  rows: ChartRow[];
}

export interface ChartArrow {
  transition: number;
  path: string;
  head: string;
  lines: string[];
  title: string;
  label: Rect | null;
}

export interface Chart extends Size {
  states: ChartState[];
  arrows: ChartArrow[];
}

type PlannedState = Omit<ChartState, "rect"> & { box: Box };
type PlannedArrow = Pick<ChartArrow, "transition" | "lines" | "title"> & { edge: Edge };

export function drawMachine(machine: MachineView, direction: Direction): Chart {
  const root = addBox(null, fixedSize(0, 0));
  const states = new Map<number, PlannedState>();
  const arrows: PlannedArrow[] = [];
  const connect = (from: Box, to: Box, label: Size | null): Edge => ({
    from: addPort(from, "end", 14),
    to: addPort(to, "start", 14),
    label,
  });

  for (const [index, state] of machine.states.entries()) {
    const region = machine.states[state.parent]?.kind === "parallel";
    const kind = region && state.kind === "state" ? "region" : state.kind;
    const planned = planState(machine, index, state.name, kind, states.get(state.parent)?.box ?? root);
    planned.initial = state.initial && !region;
    planned.box.leads = planned.initial;
    states.set(index, planned);
  }
  if (machine.transitions.some(({ source }) => source < 0)) {
    states.set(-1, planState(machine, -1, "any state", "any", root));
  }
  for (const [index, transition] of machine.transitions.entries()) {
    if (staysInState(transition)) continue;
    const { lines, size } = planLabel(transition);
    const edge = connect(must(states, transition.source).box, must(states, transition.target).box, size);
    arrows.push({ transition: index, lines, title: describeTransition(machine, transition), edge });
  }

  const layout = layOut(
    root,
    arrows.map((arrow) => arrow.edge),
    direction,
    SPACING,
  );
  return {
    width: layout.width,
    height: layout.height,
    states: [...states.values()].map(({ box, ...state }) => ({ ...state, rect: must(layout.boxes, box) })),
    arrows: arrows.map(({ edge, ...arrow }) => {
      const { curve, label: centre } = must(layout.edges, edge);
      const size = edge.label;
      const label = centre && size && { x: centre.x - size.width / 2, y: centre.y - size.height / 2, ...size };
      return { ...arrow, path: pathData(curve), head: arrowData(curve, 0, 7), label };
    }),
  };
}

function planState(
  machine: MachineView,
  index: number,
  name: string,
  kind: ChartState["kind"],
  parent: Box,
): PlannedState {
  const composite = index >= 0 && machine.states.some((state) => state.parent === index);
  const rows = machine.transitions.flatMap((transition, number): ChartRow[] => {
    if (transition.source !== index || !staysInState(transition)) return [];
    const text = `${transition.target < 0 ? "" : "↻ "}${labelParts(transition).join(" ")}`;
    const title = describeTransition(machine, transition);
    return [{ transition: number, text: clip(text, MAX_NAME_WIDTH, LABEL_SIZE), title }];
  });
  const pseudo = kind === "choice" || kind === "history" || kind === "deep-history";
  const header = TITLE_HEIGHT + (rows.length > 0 ? rows.length * ROW_HEIGHT + 4 : 0);
  const width = Math.max(
    64,
    Math.min(textWidth(name, NAME_SIZE), MAX_NAME_WIDTH) + 24,
    ...rows.map((row) => textWidth(row.text, LABEL_SIZE) + COUNT_WIDTH + 24),
  );
  const measure = pseudo
    ? fixedSize(PSEUDO_SIZE, PSEUDO_SIZE)
    : () => ({ width, height: header + 2, header: composite ? header - 8 : 0, footer: 0 });
  return { index, name, kind, composite, initial: false, rows, box: addBox(parent, measure, pseudo) };
}

function staysInState({ source, target }: TransitionView): boolean {
  return target < 0 || target === source;
}

function labelParts({ trigger, guard }: TransitionView): string[] {
  return [...trigger.split(/(?<=^when) (?=\[)/), guard && `[${guard}]`].filter((part) => part !== "");
}

/** The text in short lines, with room for the count at the end of the last, or under it. */
function planLabel(transition: TransitionView): { lines: string[]; size: Size } {
  const lines = labelParts(transition).flatMap((part) => wrap(part, LABEL_WIDTH, LABEL_SIZE));
  if (lines.length > MAX_LABEL_LINES) lines.splice(MAX_LABEL_LINES - 1, Infinity, `${lines[MAX_LABEL_LINES - 1]}…`);
  const widths = lines.map((line) => textWidth(line, LABEL_SIZE) + 10);
  const withCount = (widths.at(-1) ?? 2) + COUNT_WIDTH + 2;
  const fitsBeside = withCount <= Math.max(LABEL_WIDTH - 2, ...widths);
  const rows = Math.max(lines.length, 1) + (fitsBeside ? 0 : 1);
  return { lines, size: { width: Math.max(...widths, fitsBeside ? withCount : 0), height: rows * LINE_HEIGHT + 4 } };
}

export function describeTransition({ states }: MachineView, transition: TransitionView): string {
  const target = states[transition.target];
  const way = `${states[transition.source]?.label ?? "*"}${target ? ` → ${target.label}` : ""}`;
  return [way, ...labelParts(transition)].join(" ");
}
