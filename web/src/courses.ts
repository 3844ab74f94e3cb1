// The courses that a run has left, kept so that leaving one can be undone. Its inputs decide a run, so a course is small.

import type { Engine } from "./engine.ts";
import type { Drop } from "./view/index.ts";

export interface Course {
  /** Each as JSON. */
  inputs: string[];
  /** With any losses and jitter that a shrunk run lists. */
  file: string;
  now: number;
  reached: number;
  end: number;
}

export type Direction = "undo" | "redo";

const MOST_KEPT = 50;

/** How many inputs of `before` are not among `after`. */
function countDropped(before: string[], after: string[]): number {
  const left = new Map<string, number>();
  for (const input of before) left.set(input, (left.get(input) ?? 0) + 1);
  for (const input of after) left.set(input, (left.get(input) ?? 0) - 1);
  return [...left.values()].reduce((sum, count) => sum + Math.max(count, 0), 0);
}

export class Courses {
  drop: Drop | null = null;
  private serial = 0;
  private readonly kept: Record<Direction, Course[]> = { undo: [], redo: [] };

  constructor(private readonly engine: Engine) {}

  /** Makes a change that may drop inputs, or what has run. */
  leave(cause: Drop["cause"], change: () => void): void {
    const before = this.present();
    change();
    const after = this.present();
    const count = countDropped(before.inputs, after.inputs);
    // A course that only ran further must not come between the user and the inputs that Undo is offering.
    if (count === 0 && (this.drop !== null || before.reached <= after.reached)) return;
    this.kept.undo = [...this.kept.undo, before].slice(-MOST_KEPT);
    this.kept.redo = [];
    this.note(cause, count);
  }

  /** Starts the run again on a course that it left, and gives that course, for the caller to run through. */
  takeBack(direction: Direction): Course | undefined {
    const course = this.kept[direction].pop();
    if (!course) return undefined;
    const before = this.present();
    this.engine.loadInputs(course.file);
    this.engine.setEnd(course.end);
    this.kept[direction === "undo" ? "redo" : "undo"].push(before);
    this.note(direction, countDropped(before.inputs, course.inputs));
    return course;
  }

  /** For when another run takes this one's place. */
  forget(): void {
    this.kept.undo = [];
    this.kept.redo = [];
    this.drop = null;
  }

  private note(cause: Drop["cause"], count: number): void {
    this.drop = count > 0 ? { serial: ++this.serial, cause, count } : null;
  }

  private present(): Course {
    const { native } = this.engine;
    const inputs = this.engine.inputs().map((input) => JSON.stringify(input));
    return { inputs, file: native.inputsFile(), now: native.now(), reached: native.reached(), end: native.end() };
  }
}
