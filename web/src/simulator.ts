// A run in motion. The wall clock only chooses how far the engine is asked to go, never what it does.

import { createApi } from "./api.ts";
import { Courses, type Direction } from "./courses.ts";
import type { Engine } from "./engine.ts";
import { Experiments, type Recompile } from "./experiments.ts";
import { RunEnd } from "./run-end.ts";
import type { ArcheSim, Pace } from "./types.ts";
import { type Breakpoint, type ModelView, paceNs } from "./view/index.ts";

export interface Clock {
  /** In milliseconds. */
  now(): number;
  /** Calls back once, when a view could next be drawn. A hidden tab may never do so. */
  nextFrame(callback: () => void): void;
}

/** Does about this much work, and says whether that finished the job. */
export type Slice = (work: number) => boolean;
/** Work that a view needs done between frames. It gives null while there is none. */
export type Chore = () => Slice | null;

/** What the run does between frames. A seek may go by way of a later time. */
type Motion = { type: "play" | "rush" | "step" } | { type: "seek"; to: number; via?: number };

/** A longer gap between frames, as when a tab was hidden, counts as this long. */
const LONGEST_FRAME_MS = 100;
/** The engine's share of a frame. */
const WORK_MS = { play: 8, rush: 24, step: 24, seek: 60, catchUp: 8 };
/** Small enough that the clock is looked at many times in a frame. */
const SLICE_OF_WORK = 2000;

export class Simulator {
  readonly api: ArcheSim;
  readonly courses: Courses;
  readonly end: RunEnd;
  readonly experiments: Experiments;
  speed = 1;
  pace: Pace;
  /** While true, the end moves on before the run gets to it. */
  endless = false;
  lagging = false;
  pausedBy: Breakpoint | null = null;
  breakpoints: Breakpoint[] = [];
  /** Counts the times that the run jumped, or began anew, so that what moved on screen is stale. */
  epoch = 0;
  /** Where the run last left its old course, and how many events it kept. A new object each time. */
  fork: { t: number; events: number } | null = null;
  /** Counts the times that the run was reset or given a file of inputs. The plots then drop their zoom. */
  restarts = 0;

  private readonly chores: Chore[] = [];
  private motion: Motion | null = null;
  private lastFrame = 0;
  /** What playing has yet to go, since it was too little to change the time as a number. */
  private owed = 0;
  private framePending = false;
  private readonly listeners = new Set<() => void>();

  constructor(
    readonly engine: Engine,
    private readonly clock: Clock,
    recompile?: Recompile,
  ) {
    // A robot is best watched in real time, however quick its messages are.
    this.pace = engine.model.hasWorld ? "real" : "model";
    this.courses = new Courses(engine);
    this.end = new RunEnd(engine, () => this.endless);
    this.api = createApi(this);
    this.experiments = new Experiments(this, recompile);
    this.experiments.open();
  }

  get playing(): boolean {
    return this.motion?.type === "play" || this.rushing;
  }

  get rushing(): boolean {
    return this.motion?.type === "rush";
  }

  get isSeeking(): boolean {
    return this.motion?.type === "seek";
  }

  /** The nanoseconds that one second shows at 1×. */
  get paceNs(): number {
    const { model, native } = this.engine;
    return paceNs(this.pace, model, this.end.isEndless ? model.end : native.end());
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
    this.end.keepPast(this.engine.native.now());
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
    this.end.keepPast(time);
    const goesBack = time < this.engine.native.now();
    this.engine.native.seek(time, Infinity);
    this.acted(goesBack);
  }

  step(): void {
    this.end.keepPastNextEvent();
    this.engine.native.step(Infinity);
    this.acted(false);
  }

  /** These two pause, and go on over several frames when there is much to do. */
  beginSeek(time: number): void {
    this.end.keepPast(time);
    if (time < this.engine.native.now()) this.epoch++;
    this.begin({ type: "seek", to: time });
    this.move();
  }

  beginStep(): void {
    this.end.keepPastNextEvent();
    this.begin({ type: "step" });
    this.move();
  }

  /** Ends a seek that would go on over several frames. */
  finishSeek(): void {
    while (this.isSeeking) this.move();
  }

  reset(): void {
    this.courses.leave("reset", () => this.engine.native.reset());
    this.restarted();
  }

  loadInputs(bytes: Uint8Array): void {
    this.courses.leave("load", () => this.engine.loadInputs(bytes));
    this.restarted();
  }

  /** The engine has put another run in place of one of `before`. This goes to `time` in it, by way of `reached`. */
  followNewRun(time: number, reached: number, before: ModelView): void {
    const { engine } = this;
    this.courses.forget();
    this.fork = { t: 0, events: 0 };
    this.epoch++;
    if (engine.model.parts.length !== before.parts.length) this.breakpoints = [];
    engine.setBreakpoints(this.breakpoints);
    this.end.keepPast(reached);
    this.begin({ type: "seek", to: time, via: Math.min(reached, engine.native.end()) });
  }

  /** Goes back to a course that the run has left, by running it again. Says whether there was one. */
  beginTakingBack(direction: Direction): boolean {
    // The course that it leaves must be whole, so that this too can be taken back.
    if (this.motion?.type === "seek" && this.motion.via !== undefined) this.finishSeek();
    const course = this.courses.takeBack(direction);
    if (!course) return false;
    this.restarted();
    this.begin({ type: "seek", to: course.now, via: course.reached });
    this.move();
    return true;
  }

  /** `input` calls the engine, which drops the future if the run is back in time. */
  give(input: () => void, cause: "send" | "push" | "fault" | "assign" = "send"): void {
    const { native } = this.engine;
    const fork = native.now() < native.reached() ? { t: native.now(), events: native.eventCount() } : null;
    if (fork || native.hasInputsAhead()) this.courses.leave(cause, input);
    else input();
    this.fork = fork ?? this.fork;
    this.acted(fork !== null, this.breakpoints[native.breakpointMet()]);
  }

  setPace(pace: Pace): void {
    this.pace = pace;
    this.setSpeed(1);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    if (this.rushing) this.motion = { type: "play" };
    this.changed();
  }

  /** The first chore that has work gets the frame. */
  addChore(chore: Chore): void {
    this.chores.push(chore);
  }

  setBreakpoints(breakpoints: Breakpoint[]): void {
    this.engine.setBreakpoints(breakpoints);
    this.breakpoints = breakpoints;
    this.changed();
  }

  /** Tells the views, and sees that whatever is left to do gets a frame. */
  changed(): void {
    this.end.keepPast(this.engine.native.now());
    for (const listener of this.listeners) listener();
    if (this.motion || this.listeners.size > 0) this.requestFrame();
  }

  private restarted(): void {
    this.fork = { t: 0, events: 0 };
    this.restarts++;
    this.acted(true);
    this.pause();
  }

  private acted(jumped: boolean, met: Breakpoint | null = null): void {
    if (jumped) this.epoch++;
    if (!this.playing || met) this.motion = null;
    this.pausedBy = met;
    this.lagging &&= this.playing;
    this.changed();
  }

  private begin(motion: Motion | null): void {
    this.motion = motion;
    this.pausedBy = null;
    this.lagging = false;
    this.lastFrame = this.clock.now();
    this.changed();
  }

  /** Sees that the motion and the chores get a frame. */
  requestFrame(): void {
    if (this.framePending) return;
    this.framePending = true;
    this.clock.nextFrame(() => {
      this.framePending = false;
      const moved = this.move();
      if (this.catchUp() || moved) this.changed();
    });
  }

  /** Whether an error has ended the run, short of any time that it was to reach. */
  private get hasEnded(): boolean {
    return this.engine.status().fatalError !== null;
  }

  /** Says whether there was a motion. */
  private move(): boolean {
    const { motion } = this;
    if (!motion) return false;
    const { native } = this.engine;
    let done: boolean;
    if (motion.type === "seek") {
      const { to, via = 0 } = motion;
      done = this.workFor(
        WORK_MS.seek,
        (work) => (native.reached() >= via || this.hasEnded || native.seek(via, work)) && native.seek(to, work),
      );
    } else if (motion.type === "step") done = this.workFor(WORK_MS.step, (work) => native.step(work));
    else done = this.playFrame(motion.type);
    if (done) {
      this.motion = null;
      this.lagging = false;
    }
    return true;
  }

  /** Says whether playing is over. Time that the engine could not keep up with is not owed later. */
  private playFrame(type: "play" | "rush"): boolean {
    const { native } = this.engine;
    const now = this.clock.now();
    const elapsed = Math.min(now - this.lastFrame, LONGEST_FRAME_MS);
    this.lastFrame = now;
    const wanted = this.owed + (elapsed / 1000) * this.paceNs * this.speed;
    const from = native.now();
    const paced = from + Math.max(Math.floor(wanted), 0);
    this.owed = wanted - (paced - from);
    const goal = type === "rush" ? native.endAfter(from) : paced;
    this.end.keepPast(goal);
    const until = type === "rush" && !this.end.isEndless ? native.end() : Math.min(goal, native.end());
    const keptUp = this.workFor(WORK_MS[type], (work) => {
      this.pausedBy = this.breakpoints[native.play(until, work)] ?? null;
      return this.pausedBy !== null || native.now() >= until || native.isFinished();
    });
    this.lagging = type === "play" && !keptUp;
    return this.pausedBy !== null || native.isFinished();
  }

  /** Makes again what the views lack: whatever the chores do, and the trace before a jump. Says whether any was. */
  private catchUp(): boolean {
    const { native } = this.engine;
    if (this.listeners.size === 0) return false;
    const budget = this.motion ? WORK_MS.catchUp : WORK_MS.rush;
    const slice = this.chores.reduce<Slice | null>((found, chore) => found ?? chore(), null);
    if (slice) this.workFor(budget, slice);
    else if (!this.motion && !native.isWindowFull()) this.workFor(budget, (work) => native.fillWindow(work));
    else return false;
    return true;
  }

  /** Says whether the job was finished in that time. */
  workFor(milliseconds: number, slice: Slice): boolean {
    const deadline = this.clock.now() + milliseconds;
    do {
      if (slice(SLICE_OF_WORK)) return true;
    } while (this.clock.now() < deadline);
    return false;
  }
}
