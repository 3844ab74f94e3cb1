// Choosing the direction in which a diagram fills its panel best.

import type { Direction, Size } from "./types.ts";

export const MARGIN = 16;
/** Below this, the small text of a drawing cannot be read. */
export const READABLE_SCALE = 0.7;
/** A small drawing is shown no larger than this, or than its share of a panel larger than the usual. */
const MAX_FIT_SCALE = 1.25;
const USUAL_PANEL: Size = { width: 640, height: 400 };
/** Diagrams read best from left to right, so the other way must be clearly larger. */
const GAIN_TO_TURN = 1.15;
const GAIN_TO_TURN_SCHEMATIC = 1.5;

export function fitScale(content: Size, panel: Size): number {
  const across = (panel.width - 2 * MARGIN) / Math.max(content.width, 1);
  const down = (panel.height - 2 * MARGIN) / Math.max(content.height, 1);
  const roominess = Math.min(panel.width / USUAL_PANEL.width, panel.height / USUAL_PANEL.height);
  return Math.max(Math.min(across, down, MAX_FIT_SCALE * Math.max(roominess, 1)), 1e-4);
}

export function bestFit(draw: (direction: Direction) => Size, panel: Size, isSchematic: boolean): Direction {
  const scale = fitScale(draw("right"), panel);
  if (scale >= 0.95) return "right";
  const turned = Math.min(fitScale(draw("down"), panel), 1);
  const gain = isSchematic ? GAIN_TO_TURN_SCHEMATIC : scale < READABLE_SCALE ? 1 : GAIN_TO_TURN;
  return turned > scale * gain ? "down" : "right";
}
