// Choosing the direction in which a diagram fills its panel best.

import type { Direction, Size } from "./types.ts";

export const MARGIN = 16;
const MAX_FIT_SCALE = 1.25;
/** Diagrams read best from left to right, so the other way must be clearly larger. */
const GAIN_TO_TURN = 1.15;
const HARD_TO_READ = 0.7;

export function fitScale(content: Size, panel: Size): number {
  const across = (panel.width - 2 * MARGIN) / Math.max(content.width, 1);
  const down = (panel.height - 2 * MARGIN) / Math.max(content.height, 1);
  return Math.max(Math.min(across, down, MAX_FIT_SCALE), 1e-4);
}

export function bestFit<Drawing extends Size>(draw: (direction: Direction) => Drawing, panel: Size): Drawing {
  const right = draw("right");
  const scale = fitScale(right, panel);
  if (scale >= 0.95) return right;
  const down = draw("down");
  return Math.min(fitScale(down, panel), 1) > scale * (scale < HARD_TO_READ ? 1 : GAIN_TO_TURN) ? down : right;
}
