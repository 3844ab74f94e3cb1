// Turns a state machine into a laid-out chart.

import type { MachineView, StateView, TransitionView } from "../../../web/src/view/index.ts";
import { must } from "../layout/arrangement.ts";
import { arrowData, pathData } from "../layout/curves.ts";
import { layOut } from "../layout/nested.ts";
import { clip, textWidth } from "../layout/text.ts";
import {
  addBox,
  addPort,
  type Box,
  type Direction,
  type Edge,
  fixedSize,
  type Point,
  type Rect,
  type Size,
} from "../layout/types.ts";

export const TITLE_HEIGHT = 30;
export const LINE_HEIGHT = 14;
export const ROW_HEIGHT = 18;
export const COUNT_WIDTH = 32;
export const MAX_NAME_WIDTH = 220;
export const NAME_SIZE = 12;
const LABEL_SIZE = 10;
const MAX_LABEL_WIDTH = 150;
const PSEUDO_SIZE = 24;
const SPACING = { betweenColumns: 50, betweenBoxes: 20, betweenEdges: 10 };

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
  rect: Rect;
  rows: ChartRow[];
}

export interface ChartArrow {
  /** -1 for the arrow to an initial state. */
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
  starts: Point[];
}

type PlannedState = Omit<ChartState, "rect"> & { box: Box };
type PlannedArrow = Pick<ChartArrow, "transition" | "lines" | "title"> & { edge: Edge };

export function drawMachine(machine: MachineView, direction: Direction): Chart {
  const root = addBox(null, fixedSize(0, 0));
  const starts: Box[] = [];
  const states = new Map<number, PlannedState>();
  const arrows: PlannedArrow[] = [];
  const connect = (from: Box, to: Box, label: Size | null): Edge => ({
    from: addPort(from, "end", 14),
    to: addPort(to, "start", 14),
    label,
  });

  for (const [index, state] of machine.states.entries()) {
    const parent = states.get(state.parent)?.box ?? root;
    const region = machine.states[state.parent]?.kind === "parallel";
    const start = state.initial && !region ? addBox(parent, fixedSize(10, 10), true) : null;
    const planned = planState(
      machine,
      index,
      state.name,
      region && state.kind === "state" ? "region" : state.kind,
      parent,
    );
    states.set(index, planned);
    if (!start) continue;
    starts.push(start);
    arrows.push({ transition: -1, lines: [], title: "", edge: connect(start, planned.box, null) });
  }
  if (machine.transitions.some(({ source }) => source < 0)) {
    states.set(-1, planState(machine, -1, "any state", "any", root));
  }
  for (const [index, transition] of machine.transitions.entries()) {
    if (staysInState(transition)) continue;
    const lines = labelLines(transition);
    const size = {
      width: Math.max(0, ...lines.map((line) => textWidth(line, LABEL_SIZE) + 8)) + COUNT_WIDTH + 4,
      height: Math.max(lines.length, 1) * LINE_HEIGHT + 4,
    };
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
    starts: starts.map((box) => must(layout.boxes, box)).map(({ x, y }) => ({ x: x + 5, y: y + 5 })),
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
  return { index, name, kind, composite, rows, box: addBox(parent, measure, pseudo) };
}

function staysInState({ source, target }: TransitionView): boolean {
  return target < 0 || target === source;
}

function labelParts({ trigger, guard }: TransitionView): string[] {
  return [...trigger.split(/(?<=^when) (?=\[)/), guard && `[${guard}]`].filter((part) => part !== "");
}

function labelLines(transition: TransitionView): string[] {
  return labelParts(transition).map((part) => clip(part, MAX_LABEL_WIDTH, LABEL_SIZE));
}

export function describeTransition({ states }: MachineView, transition: TransitionView): string {
  const target = states[transition.target];
  const way = `${states[transition.source]?.label ?? "*"}${target ? ` → ${target.label}` : ""}`;
  return [way, ...labelParts(transition)].join(" ");
}
