// Where a run ends. The end only says where to stop, so it can move on, by request or by itself.

import type { Engine } from "./engine.ts";
import { LONGEST_RUN, movedBy } from "./view/index.ts";

export class RunEnd {
  constructor(
    private readonly engine: Engine,
    private readonly wantsNone: () => boolean,
  ) {}

  /** A recording ends whatever is wanted. */
  get isEndless(): boolean {
    return this.wantsNone() && !this.engine.model.readOnly;
  }

  /** Whether the run is over, and more time is all that it lacks. */
  get isOutOfTime(): boolean {
    const { engine } = this;
    const mayGoOn = !engine.model.readOnly && engine.native.end() < LONGEST_RUN;
    return engine.native.isFinished() && mayGoOn && engine.status().fatalError === null;
  }

  /** Whether an event or an input is still to come. */
  get hasScheduled(): boolean {
    const { native } = this.engine;
    return this.isEndless ? Number.isFinite(native.nextScheduled()) : native.hasScheduled();
  }

  /** By this long, or with null by the run's first length. */
  moveOn(length: number | null): void {
    const { native } = this.engine;
    this.engine.setEnd(movedBy(native.end(), length ?? native.endAfter(0)));
  }

  /** These two do nothing unless the run is endless. */
  keepPast(time: number): void {
    const { native } = this.engine;
    if (this.isEndless && time >= native.end()) this.engine.setEnd(native.endAfter(time));
  }

  keepPastNextEvent(): void {
    if (this.hasScheduled) this.keepPast(this.engine.native.nextScheduled());
  }
}
