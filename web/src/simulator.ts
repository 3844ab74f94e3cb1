// A run in motion. The wall clock only chooses how far the engine is asked to go, never what it does.

import { createApi } from "./api.ts";
import type { Engine } from "./engine.ts";
import type { ArcheSim } from "./types.ts";
import type { Breakpoint } from "./view/index.ts";

export interface Clock {
  /** In milliseconds. */
  now(): number;
  /** Calls back once, when a view could next be drawn. A hidden tab may never do so. */
  nextFrame(callback: () => void): void;
}

/** What the run does between frames. */
type Motion = { type: "play" | "rush" | "step" } | { type: "seek"; to: number };

/** A longer gap between frames, as when a tab was hidden, counts as this long. */
const LONGEST_FRAME_MS = 100;
/** The engine's share of a frame. */
const WORK_MS = { play: 8, rush: 24, step: 24, seek: 60, catchUp: 8 };
/** Small enough that the clock is looked at many times in a frame. */
const SLICE_OF_WORK = 2000;

export class Simulator {
  readonly api: ArcheSim;
  speed = 1;
  lagging = false;
  pausedBy: Breakpoint | null = null;
  breakpoints: Breakpoint[] = [];
  /** Counts the times that the run jumped, or began anew, so that what moved on screen is stale. */
  epoch = 0;
  /** Where the run last left its old course, and how many events it kept. A new object each time. */
  fork: { t: number; events: number } | null = null;

  private closeUp: [from: number, to: number] | null = null;
  private motion: Motion | null = null;
  private lastFrame = 0;
  /** The fraction of a nanosecond that playing has yet to go. */
  private owed = 0;
  private framePending = false;
  private readonly listeners = new Set<() => void>();

  constructor(
    readonly engine: Engine,
    private readonly clock: Clock,
  ) {
    this.api = createApi(this);
  }

  get playing(): boolean {
    return this.motion?.type === "play" || this.rushing;
  }

  get rushing(): boolean {
    return this.motion?.type === "rush";
  }

  /** Where the run is, or is seeking to. */
  get heading(): number {
    return this.motion?.type === "seek" ? this.motion.to : this.engine.native.now();
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** From the end, it plays the same run again. */
  play(): void {
    if (this.engine.native.isFinished()) this.seek(0);
    this.begin({ type: "play" });
  }

  rush(): void {
    this.begin({ type: "rush" });
  }

  pause(): void {
    if (this.playing) this.begin(null);
  }

  /** These two finish before they return, and leave a playing run playing. */
  seek(time: number): void {
    this.act(() => this.engine.native.seek(time, Infinity), time < this.engine.native.now());
  }

  step(): void {
    this.act(() => this.engine.native.step(Infinity));
  }

  /** These two pause, and go on over several frames when there is much to do. */
  beginSeek(time: number): void {
    if (time < this.engine.native.now()) this.epoch++;
    this.begin({ type: "seek", to: time });
    this.move();
  }

  beginStep(): void {
    this.begin({ type: "step" });
    this.move();
  }

  reset(): void {
    this.restart(() => this.engine.native.reset());
  }

  loadInputs(bytes: Uint8Array): void {
    this.restart(() => this.engine.loadInputs(bytes));
  }

  /** `input` calls the engine, which drops the future if the run is back in time. */
  give(input: () => void): void {
    const { native } = this.engine;
    const fork = native.now() < native.reached() ? { t: native.now(), events: native.eventCount() } : null;
    this.act(() => {
      input();
      this.fork = fork ?? this.fork;
    }, fork !== null);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    if (this.rushing) this.motion = { type: "play" };
    this.changed();
  }

  /** The stretch that the plots are zoomed in on, if any. */
  setCloseUp(range: [from: number, to: number] | null): void {
    this.closeUp = range;
    this.requestFrame();
  }

  setBreakpoints(breakpoints: Breakpoint[]): void {
    this.engine.setBreakpoints(breakpoints);
    this.breakpoints = breakpoints;
    this.changed();
  }

  /** Tells the views, and sees that whatever is left to do gets a frame. */
  changed(): void {
    for (const listener of this.listeners) listener();
    if (this.motion || this.listeners.size > 0) this.requestFrame();
  }

  private restart(change: () => void): void {
    this.act(() => {
      change();
      this.fork = { t: 0, events: 0 };
    }, true);
    this.pause();
  }

  private act(change: () => void, jumps = false): void {
    change();
    if (jumps) this.epoch++;
    if (!this.playing) this.motion = null;
    this.pausedBy = null;
    this.changed();
  }

  private begin(motion: Motion | null): void {
    this.motion = motion;
    this.pausedBy = null;
    this.lagging = false;
    this.lastFrame = this.clock.now();
    this.changed();
  }

  private requestFrame(): void {
    if (this.framePending) return;
    this.framePending = true;
    this.clock.nextFrame(() => {
      this.framePending = false;
      const moved = this.move();
      if (this.catchUp() || moved) this.changed();
    });
  }

  /** Says whether there was a motion. */
  private move(): boolean {
    const { motion } = this;
    if (!motion) return false;
    const { native } = this.engine;
    let done: boolean;
    if (motion.type === "seek") done = this.workFor(WORK_MS.seek, (work) => native.seek(motion.to, work));
    else if (motion.type === "step") done = this.workFor(WORK_MS.step, (work) => native.step(work));
    else done = this.playFrame(motion.type);
    if (done) {
      this.motion = null;
      this.lagging = false;
    }
    return true;
  }

  /** Says whether playing is over. Time that the engine could not keep up with is not owed later. */
  private playFrame(type: "play" | "rush"): boolean {
    const { native, model } = this.engine;
    const now = this.clock.now();
    const elapsed = Math.min(now - this.lastFrame, LONGEST_FRAME_MS);
    this.lastFrame = now;
    const wanted = this.owed + (elapsed / 1000) * model.pace.ns * this.speed;
    this.owed = wanted % 1;
    const until = type === "rush" ? model.end : Math.min(native.now() + Math.floor(wanted), model.end);
    const keptUp = this.workFor(WORK_MS[type], (work) => {
      this.pausedBy = this.breakpoints[native.play(until, work)] ?? null;
      return this.pausedBy !== null || native.now() >= until || native.isFinished();
    });
    this.lagging = type === "play" && !keptUp;
    return this.pausedBy !== null || native.isFinished();
  }

  /** Makes again what the views lack: plots added late or zoomed, and the trace before a jump. Says whether any was. */
  private catchUp(): boolean {
    const { native } = this.engine;
    if (this.listeners.size === 0) return false;
    const { closeUp } = this;
    const budget = this.motion ? WORK_MS.catchUp : WORK_MS.rush;
    if (native.hasLateWatches()) this.workFor(budget, (work) => native.catchUpWatches(work));
    else if (closeUp && native.lacksCloseUp(...closeUp))
      this.workFor(budget, (work) => native.sampleCloseUp(...closeUp, work));
    else if (!this.motion && !native.isWindowFull()) this.workFor(budget, (work) => native.fillWindow(work));
    else return false;
    return true;
  }

  private workFor(milliseconds: number, slice: (work: number) => boolean): boolean {
    const deadline = this.clock.now() + milliseconds;
    do {
      if (slice(SLICE_OF_WORK)) return true;
    } while (this.clock.now() < deadline);
    return false;
  }
}
