// Turns a state machine into a laid-out chart.

import type { MachineView, StateView, TransitionView } from "../../../web/src/view/index.ts";
import { groupBy, most, must } from "../layout/collections.ts";
import { arrowData, pathData } from "../layout/geometry.ts";
import { layOut } from "../layout/nested.ts";
import { clip, textWidth, wrap } from "../layout/text.ts";
import {
  addBox,
  addPort,
  addRoot,
  type Box,
  type Direction,
  type Edge,
  type Measure,
  type Point,
  type Port,
  type Rect,
  type Side,
  type Size,
} from "../layout/types.ts";
import { FOLD_ROOM, type Folded, holdersOf } from "../shell/folding.ts";

export const TITLE_HEIGHT = 30;
export const LINE_HEIGHT = 14;
export const ROW_HEIGHT = 18;
export const COUNT_WIDTH = 28;
export const MAX_NAME_WIDTH = 220;
export const NAME_SIZE = 12;
export const LABEL_SIZE = 10;
const LABEL_WIDTH = 112;
const MAX_LABEL_LINES = 5;
const MIN_TEXT_WIDTH = 40;
const MAX_HIDDEN_WIDTH = 150;
const PSEUDO_SIZE = 24;
const ARROW_SPAN = 14;
const ARROW_ROOM = 26;
const CORNER_RADIUS = 6;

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
  kind: StateView["kind"] | "final" | "region" | "any";
  /** It shows the states in it. */
  open: boolean;
  /** The states that it hides, when it is folded. */
  hidden: number[];
  initial: boolean;
  rect: Rect;
  rows: ChartRow[];
}

export interface ChartArrow {
  transition: number;
  points: Point[];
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

export function drawMachine(machine: MachineView, folded: Folded, direction: Direction): Chart {
  const root = addRoot();
  const parents = machine.states.map(({ parent }) => parent);
  const holders = holdersOf(parents, folded);
  const states = planStates(machine, holders, root);
  const arrows = machine.transitions.flatMap((transition, index): PlannedArrow[] => {
    const { source, target } = transition;
    const [from = -1, to = -1] = [holders[source], holders[target]];
    if (staysInState(transition) || from === to) return [];
    const nameOf = (state: number): string => clip(machine.states[state]?.name ?? "", LABEL_WIDTH, LABEL_SIZE);
    // An arrow at a folded state says which state inside it is meant.
    const notes = [from !== source && `from ${nameOf(source)}`, to !== target && `to ${nameOf(target)}`];
    const { lines, size } = planLabel(
      transition,
      notes.filter((note) => note !== false),
    );
    const ends = { from: portOn(must(states, from), "end"), to: portOn(must(states, to), "start") };
    if (isAround(ends.from.box, ends.to.box)) ends.from.prefers = "start";
    if (isAround(ends.to.box, ends.from.box)) ends.to.prefers = "end";
    const edge = { ...ends, label: size, room: ARROW_ROOM, joins: false };
    return [{ transition: index, lines, title: describeTransition(machine, transition), edge }];
  });

  const layout = layOut(
    root,
    arrows.map((arrow) => arrow.edge),
    direction,
  );
  return {
    width: layout.width,
    height: layout.height,
    states: [...states.values()].map(({ box, ...state }) => ({ ...state, rect: must(layout.boxes, box) })),
    arrows: arrows.map(({ edge, ...arrow }) => {
      const { points, label } = must(layout.edges, edge);
      return { ...arrow, points, path: pathData(points, CORNER_RADIUS), head: arrowData(points, 0, 7), label };
    }),
  };
}

function isAround(outer: Box, { parent }: Box): boolean {
  return parent !== null && (parent === outer || isAround(outer, parent));
}

function isPseudo(kind: ChartState["kind"]): boolean {
  return kind === "choice" || kind === "history" || kind === "deep-history";
}

/** A pseudostate is too small for more than one way in and one way out, which keep to opposite sides. */
function portOn({ box, kind }: PlannedState, side: Side): Port {
  if (!isPseudo(kind)) return addPort(box, side, ARROW_SPAN);
  const port = box.ports.find(({ prefers }) => prefers === side) ?? addPort(box, side, 0);
  for (const way of box.ports) way.insists = box.ports.length > 1;
  return port;
}

function planStates(machine: MachineView, holders: number[], root: Box): Map<number, PlannedState> {
  const held = groupBy(holders.keys(), (state) => holders[state]);
  const parents = new Set(machine.states.map(({ parent }) => parent));
  const staying = groupBy(
    [...machine.transitions.entries()].filter(([, one]) => staysInState(one)),
    ([, one]) => one.source,
  );
  const states = new Map<number, PlannedState>();
  const add = (state: Omit<ChartState, "rect" | "rows">, parent: Box): void => {
    const rows = (staying.get(state.index) ?? []).map(([number, transition]): ChartRow => {
      const text = `${transition.target < 0 ? "" : "↻ "}${labelParts(transition).join(" ")}`;
      return {
        transition: number,
        text: clip(text, MAX_NAME_WIDTH, LABEL_SIZE),
        title: describeTransition(machine, transition),
      };
    });
    const box = addBox(parent, () => measureState(machine, { ...state, rows }, box));
    box.leads = state.initial;
    states.set(state.index, { ...state, rows, box });
  };

  for (const [index, { name, kind, parent, initial, final }] of machine.states.entries()) {
    if (holders[index] !== index) continue;
    const region = machine.states[parent]?.kind === "parallel";
    const hidden = must(held, index).slice(1);
    const open = parents.has(index) && hidden.length === 0;
    const plain: ChartState["kind"] = final ? "final" : region ? "region" : "state";
    const state = {
      index,
      name,
      kind: kind === "state" ? plain : kind,
      open,
      hidden,
      initial: initial && !region,
    };
    add(state, states.get(parent)?.box ?? root);
  }
  if (machine.transitions.some(({ source }) => source < 0)) {
    add({ index: -1, name: "any state", kind: "any", open: false, hidden: [], initial: false }, root);
  }
  return states;
}

function measureState(machine: MachineView, state: Omit<ChartState, "rect">, box: Box): Measure {
  const { name, kind, open, hidden, rows } = state;
  if (isPseudo(kind)) {
    const offsets = new Map(box.ports.map((port) => [port, PSEUDO_SIZE / 2]));
    return { width: PSEUDO_SIZE, height: PSEUDO_SIZE, offsets };
  }
  // A folded state has a line for the name of whichever state in it is active.
  const header =
    TITLE_HEIGHT + (rows.length > 0 ? rows.length * ROW_HEIGHT + 4 : 0) + (hidden.length > 0 ? LINE_HEIGHT : 0);
  const nameWidth = Math.min(textWidth(name, NAME_SIZE), MAX_NAME_WIDTH) + (open || hidden.length > 0 ? FOLD_ROOM : 0);
  const hiddenWidth = most(hidden, (inner) => textWidth(machine.states[inner]?.name ?? "", LABEL_SIZE));
  const rowsWidth = most(rows, (row) => textWidth(row.text, LABEL_SIZE) + COUNT_WIDTH);
  const width = Math.max(MIN_TEXT_WIDTH, nameWidth, Math.min(hiddenWidth, MAX_HIDDEN_WIDTH), rowsWidth) + 24;
  return { width, height: header + 2, header: open ? header - 4 : 0 };
}

function staysInState({ source, target }: TransitionView): boolean {
  return target < 0 || target === source;
}

function labelParts({ trigger, guard }: TransitionView): string[] {
  return [...trigger.split(/(?<=^when) (?=\[)/), guard && `[${guard}]`].filter((part) => part !== "");
}

/** The text in short lines, with room for the count at the end of the last, or under it. */
function planLabel(transition: TransitionView, notes: string[]): { lines: string[]; size: Size } {
  const lines = labelParts(transition).flatMap((part) => wrap(part, LABEL_WIDTH, LABEL_SIZE));
  if (lines.length > MAX_LABEL_LINES) lines.splice(MAX_LABEL_LINES - 1, Infinity, `${lines[MAX_LABEL_LINES - 1]}…`);
  lines.unshift(...notes);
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
