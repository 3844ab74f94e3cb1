// The engine's watched values, with their JSON read and their refusals thrown.

import { type Answer, accepted } from "./answer.ts";
import type { Series, Value } from "./types.ts";
import type { ScheduleFrame } from "./view/index.ts";

export interface ScheduleRequest {
  /** Whether the range is that of the whole run. */
  isWhole: boolean;
  from: number;
  to: number;
  /** Stretches that fit in this time together may be merged. */
  grain: number;
  firstLane: number;
  laneCount: number;
}

/** What wasm/plot_bindings.cpp exports. A call that takes `work` says whether it has finished. */
export interface NativePlots {
  watch(name: string): Answer;
  unwatch(name: string): Answer;
  watches(): string;
  points(watch: number, from: number, to: number, grain: number): { t: Float64Array; v: Float64Array };
  /** `labels` is JSON. */
  pinnedPoints(
    watch: number,
    from: number,
    to: number,
    grain: number,
  ): { t: Float64Array; v: Float64Array; labels: string } | null;

  hasLateWatches(): boolean;
  catchUpWatches(work: number): boolean;
  lacksCloseUp(from: number, to: number): boolean;
  sampleCloseUp(from: number, to: number, work: number): boolean;

  lookBackTo(time: number, work: number): boolean;
  valuesThen(): string;

  recordSchedule(request: ScheduleRequest, work: number): boolean;
  schedule(): string;

  beginFile(): void;
  continueFile(work: number): { text: string; reached: number; isLast: boolean };
  dropFile(): void;

  delete(): void;
}

export interface Watched {
  name: string;
  stepped: boolean;
  thinned: boolean;
  isBool: boolean;
  isDuration: boolean;
  labels: string[] | null;
}

export class PlotEngine {
  constructor(readonly native: NativePlots) {}

  watch(name: string): void {
    accepted(this.native.watch(name));
  }

  unwatch(name: string): void {
    accepted(this.native.unwatch(name));
  }

  watches(): Watched[] {
    return JSON.parse(this.native.watches());
  }

  /** What `get` would give for each watched value, at the time that `lookBackTo` has arrived at. */
  valuesThen(): Value[] {
    return JSON.parse(this.native.valuesThen());
  }

  /** What `recordSchedule` has of its last request. */
  schedule(): Omit<ScheduleFrame, "firstLane" | "rough"> {
    return JSON.parse(this.native.schedule());
  }

  /** Everything watched, from 0 to `now`, with the values that `get` would give. */
  series(now: number): (Watched & Series)[] {
    this.native.catchUpWatches(Infinity);
    return this.watches().map((watched, position) => {
      const { t, v } = this.native.points(position, 0, now, 1);
      const { labels, isBool } = watched;
      const value = (number: number): Value => (isBool ? number === 1 : (labels?.[number] ?? number));
      return { ...watched, t: Array.from(t), v: Array.from(v, value) };
    });
  }
}
