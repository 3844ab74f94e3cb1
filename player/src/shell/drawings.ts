// The laid-out drawings of a model. Each is made once, as panels are resized and parts selected many times.

import type { MachineView, ModelView } from "../../../web/src/view/index.ts";
import { type Drawing, drawParts } from "../diagram/drawing.ts";
import type { Size } from "../layout/types.ts";
import { type Chart, drawMachine } from "../machine/chart.ts";
import { compositesOf, type Subject } from "./folding.ts";
import { componentOf } from "./parts.ts";

const MAX_KEPT_DRAWINGS = 16;

function remembering<Source extends object, Result extends Size>(
  describe: (source: Source) => Subject<Result>,
): (source: Source) => Subject<Result> {
  const subjects = new WeakMap<Source, Subject<Result>>();
  return (source) => {
    const known = subjects.get(source);
    if (known) return known;
    const plain = describe(source);
    const drawn = new Map<string, Result>();
    const draw: Subject<Result>["draw"] = (folded, direction) => {
      const key = `${direction} ${[...folded].sort()}`;
      const drawing = drawn.get(key) ?? plain.draw(folded, direction);
      if (drawn.size >= MAX_KEPT_DRAWINGS) drawn.clear();
      drawn.set(key, drawing);
      return drawing;
    };
    const subject = { ...plain, draw };
    subjects.set(source, subject);
    return subject;
  };
}

export const machineSubject: (machine: MachineView) => Subject<Chart> = remembering((machine) => ({
  parents: machine.states.map(({ parent }) => parent),
  betterFolded: [],
  isSchematic: false,
  draw: (folded, direction) => drawMachine(machine, folded, direction),
  rectOf: (chart, state) => chart.states.find(({ index }) => index === state)?.rect,
}));

export const partsSubject: (model: ModelView) => Subject<Drawing> = remembering((model) => {
  const parents = model.parts.map(({ parent }) => parent);
  return {
    parents,
    betterFolded: compositesOf(parents).filter((part) => componentOf(model, part).symbol),
    isSchematic: model.components.some(({ symbol }) => symbol),
    draw: (folded, direction) => drawParts(model, folded, direction),
    rectOf: (drawing, part) => drawing.holders[part]?.rect,
  };
});
