// The laid-out drawings of a model. Each is made once, as panels are resized and parts selected many times.

import type { MachineView, ModelView } from "../../../web/src/view/index.ts";
import { type Drawing, drawParts } from "../diagram/drawing.ts";
import type { Direction } from "../layout/types.ts";
import { type Chart, drawMachine } from "../machine/chart.ts";

/** A larger model is drawn from far away at first, and is not worth laying out in both directions. */
export const MAX_LABELLED_PARTS = 64;

type Drawer<Result> = (direction: Direction) => Result;

function remembering<Subject extends object, Result>(
  draw: (subject: Subject, direction: Direction) => Result,
): (subject: Subject) => Drawer<Result> {
  const drawers = new WeakMap<Subject, Drawer<Result>>();
  return (subject) => {
    const drawn: Partial<Record<Direction, Result>> = {};
    const drawer: Drawer<Result> =
      drawers.get(subject) ??
      ((direction) => {
        drawn[direction] ??= draw(subject, direction);
        return drawn[direction];
      });
    drawers.set(subject, drawer);
    return drawer;
  };
}

export const machineDrawer: (machine: MachineView) => Drawer<Chart> = remembering(drawMachine);

export const partsDrawer: (model: ModelView) => Drawer<Drawing> = remembering((model, direction) =>
  direction === "down" && model.parts.length > MAX_LABELLED_PARTS
    ? partsDrawer(model)("right")
    : drawParts(model, direction),
);
