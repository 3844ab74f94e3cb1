// The trace as a log: each event once, however often the scrubber passes it, and no faster than an editor can show.

import { formatTime, grouped } from "../../../../web/src/view/index.ts";
import type { Simulator } from "./compiler.ts";

export const MOST_LINES_AT_ONCE = 20_000;
/** The editor keeps all that was ever listed in a file, so a long run slows to a trickle. */
const LINES_A_SECOND = { atFirst: 2000, later: 20 };
export const LINES_AT_FIRST_RATE = 200_000;

export class TraceLog {
  /** The number of the first event that is not dealt with. */
  private next = 0;
  private fork: Simulator["fork"] = null;
  private allowance = MOST_LINES_AT_ONCE;
  private lastTime = 0;
  private listed = 0;

  constructor(
    private readonly simulator: Simulator,
    private readonly print: (text: string) => void,
  ) {}

  /** Call after each change. `time` is the wall clock, in milliseconds. */
  follow(time: number): void {
    const { engine, fork } = this.simulator;
    if (fork && fork !== this.fork) {
      this.fork = fork;
      this.next = Math.min(this.next, fork.events);
      this.print(`── ${fork.events === 0 ? "From the start again" : `A new run from ${formatTime(fork.t)}`}\n`);
    }
    const rate = this.listed < LINES_AT_FIRST_RATE ? LINES_A_SECOND.atFirst : LINES_A_SECOND.later;
    this.allowance = Math.min(this.allowance + ((time - this.lastTime) * rate) / 1000, MOST_LINES_AT_ONCE);
    this.lastTime = time;

    const count = engine.native.eventCount();
    if (count <= this.next) return;
    // Each batch that skips events costs a line to say so, so it waits until it can list a few.
    if (this.simulator.playing && this.allowance < Math.min(count - this.next, LINES_A_SECOND.later)) return;
    const { text, first, next } = engine.traceText(Math.max(this.next, count - Math.floor(this.allowance)));
    const skipped = first - this.next;
    this.allowance -= next - first;
    this.listed += next - first;
    this.next = next;
    const events = skipped === 1 ? "1 event" : `${grouped(skipped)} events`;
    this.print(skipped > 0 ? `── ${events} came too fast to list\n${text}` : text);
  }
}
