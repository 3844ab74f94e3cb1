// Which composites of a drawing are folded, and which to fold at first so that it can be read.

import { most } from "../layout/collections.ts";
import { bestFit, fitScale, READABLE_SCALE } from "../layout/fit.ts";
import type { Direction, Rect, Size } from "../layout/types.ts";

/** With more than this in view, a drawing has no text. It is not worth laying out in both directions either. */
export const MAX_LABELLED = 64;
/** What the mark that folds a composite takes beside its name. */
export const FOLD_ROOM = 15;

export type Folded = ReadonlySet<number>;

/** A tree of parts or of states, and how to draw it. */
export interface Subject<Drawing extends Size> {
  /** Of each node, or -1. Parents come first. */
  parents: number[];
  /** The composites that read better folded, however much room there is. */
  betterFolded: number[];
  isSchematic: boolean;
  draw(folded: Folded, direction: Direction): Drawing;
  rectOf(drawing: Drawing, node: number): Rect | undefined;
}

/** A drawing with fewer boxes than this tells nothing. */
const FEWEST_SHOWN = 3;
/** One with no more than this is better seen whole, as long as its names can be read. */
const MAX_SMALL = 16;
const LEGIBLE_SCALE = 0.55;
/** Folding must make a drawing this much larger to be worth what it hides. */
const GAIN_TO_FOLD = 1.15;

export function compositesOf(parents: number[]): number[] {
  return [...new Set(parents)].filter((parent) => parent >= 0);
}

export function ancestorsOf(parents: number[], node: number): number[] {
  const found: number[] = [];
  for (let around = parents[node] ?? -1; around >= 0; around = parents[around] ?? -1) found.push(around);
  return found;
}

/** For each node: itself, or the folded composite that hides it. */
export function holdersOf(parents: number[], folded: Folded): number[] {
  const holders: number[] = [];
  for (const [node, parent] of parents.entries()) {
    const around = holders[parent] ?? -1;
    holders.push(folded.has(around) ? around : node);
  }
  return holders;
}

export interface Opening {
  folded: Folded;
  direction: Direction;
  scale: number;
}

/** Whether it has many nodes, and even folded is too small to read. */
export function isTooLarge({ parents }: Subject<Size>, { scale }: Opening): boolean {
  return parents.length > MAX_SMALL && scale < LEGIBLE_SCALE;
}

/** In the direction that fills the panel best. */
export function fitted(subject: Subject<Size>, folded: Folded, panel: Size): Opening {
  const draw = (direction: Direction): Size => subject.draw(folded, direction);
  const isLarge = new Set(holdersOf(subject.parents, folded)).size > MAX_LABELLED;
  const direction = isLarge ? "right" : bestFit(draw, panel, subject.isSchematic);
  return { folded, direction, scale: fitScale(draw(direction), panel) };
}

/** Shows as many levels as can be read in the panel. */
export function chooseOpening(subject: Subject<Size>, panel: Size): Opening {
  const { parents, betterFolded } = subject;
  const depths: number[] = [];
  for (const parent of parents) depths.push((depths[parent] ?? -1) + 1);
  const deepest = most(depths, (depth) => depth);
  const shownTo = (limit: number): number => depths.filter((depth) => depth <= limit).length;
  const openTo = (limit: number): Opening => {
    const folded = new Set([...betterFolded, ...compositesOf(parents).filter((node) => (depths[node] ?? 0) >= limit)]);
    return fitted(subject, folded, panel);
  };

  let depth = 0;
  while (depth < deepest && shownTo(depth) < FEWEST_SHOWN) depth++;
  if (shownTo(depth) > MAX_LABELLED) return openTo(deepest);
  let opening = openTo(depth);
  const wanted = Math.min(parents.length <= MAX_SMALL ? LEGIBLE_SCALE : READABLE_SCALE, opening.scale / GAIN_TO_FOLD);
  for (depth++; depth <= deepest && shownTo(depth) <= MAX_LABELLED; depth++) {
    const deeper = openTo(depth);
    if (deeper.scale < wanted) break;
    opening = deeper;
  }
  return opening;
}
