// One run on the stage: it takes over from the run before it, and knows what to hand on to the next.

import { Engine, type Runtime, Session, Simulator } from "../../../web/src/index.ts";
import type { Command, Frame, Update } from "../../../web/src/view/index.ts";
import { groupsOf } from "../plots/lines.ts";
import { applySetting, applyViewing, type RunSetting, type Viewing } from "./setting.ts";

/** What the compiler gives for a model. */
export interface Build {
  program: string;
  setup: string;
  needsScripts?: boolean;
  /** The files of its MuJoCo plant. Empty when it runs without. */
  world: string;
}

/** A run that takes longer to reach its time is shown on its way there. */
const CATCH_UP_MS = 100;

export class Run {
  readonly simulator: Simulator;
  readonly session: Session;
  /** What the model no longer takes, in words. */
  readonly dropped: string;
  /** The latest. */
  frame: Frame | undefined;

  private isStopped = false;
  private stepSize: number | undefined;
  private ownInputs: RunSetting["inputs"];
  /** As the model has them. */
  private readonly defaults: RunSetting;
  /** What became of the wanted setting. Its time is set once the run has got as far as it can. */
  private readonly applied: RunSetting;
  private onArrival: (() => void) | undefined;

  constructor(
    runtime: Runtime,
    { program, setup }: Build,
    private readonly wanted: RunSetting,
    private readonly viewed?: Viewing,
  ) {
    this.simulator = new Simulator(new Engine(runtime, program, setup), {
      now: () => performance.now(),
      nextFrame: (callback) => requestAnimationFrame(() => this.isStopped || callback()),
    });
    this.session = new Session(this.simulator);
    const unsubscribe = this.session.subscribe((update) => this.hear(update));
    this.defaults = this.present();
    unsubscribe();
    this.dropped = applySetting(this.simulator, this.session, wanted).join(" and ");
    this.stepSize = viewed?.stepSize;
    if (viewed) applyViewing(this.simulator, this.session, viewed);
    this.session.subscribe((update) => this.hear(update));
    this.applied = this.present();
    this.catchUp();
  }

  /** What the person has not changed is handed on as it was wanted, so it outlasts the edits in which it does not apply. */
  get setting(): RunSetting {
    const present = this.present();
    const entries = Object.entries(present).map(([key, value]) => {
      const isAs = (other: RunSetting): boolean =>
        JSON.stringify(value) === JSON.stringify(other[key as keyof RunSetting]);
      const isOnItsWay = (key === "time" || key === "case") && this.onArrival;
      if (isOnItsWay || isAs(this.applied)) return [key, this.wanted[key as keyof RunSetting]];
      return [key, isAs(this.defaults) ? undefined : value];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  get viewing(): Viewing {
    const { playing, speed, pace, breakpoints, engine } = this.simulator;
    const reached = engine.native.reached();
    const motion = this.onArrival && this.viewed ? this.viewed : { playing, reached };
    return { ...motion, speed, pace, breakpoints, stepSize: this.stepSize, model: engine.model };
  }

  /** All of it, as it is now. */
  present(): RunSetting {
    const { engine, experiments } = this.simulator;
    this.noteInputs();
    const shown = experiments.cases[this.frame?.experiment.shownCase ?? -1];
    return {
      seed: experiments.seed,
      set: experiments.set,
      inputs: this.ownInputs,
      time: this.simulator.heading,
      end: shown ? undefined : engine.native.end(),
      plots: [...groupsOf(this.frame?.plots ?? []).values()].map((plots) => plots.map(({ name }) => name)),
      case: shown && `${shown.plan}/${shown.id}`,
    };
  }

  send(command: Command): void {
    if (command.type === "stepSize") this.stepSize = command.ns;
    // Whoever moves the run has taken it over from what was wanted.
    if (["play", "pause", "rush", "step", "stepFixed", "seek", "reset", "showCase", "drag"].includes(command.type))
      this.onArrival = undefined;
    this.session.send(command);
  }

  /** Does now what is left of reaching the wanted time. */
  finishCatchingUp(): void {
    if (!this.onArrival) return;
    this.simulator.experiments.finish();
    this.arrive();
  }

  /** It does no more work between frames. Its `archeSim` still answers. */
  stop(): void {
    this.isStopped = true;
  }

  private catchUp(): void {
    const { simulator, viewed } = this;
    const { engine, experiments } = simulator;
    const time = Math.min(this.wanted.time ?? 0, engine.native.end());
    const row = experiments.cases.findIndex(({ plan, id }) => `${plan}/${id}` === this.wanted.case);
    this.onArrival = () => {
      Object.assign(this.applied, { time: engine.native.now(), case: row < 0 ? undefined : this.wanted.case });
      if (viewed?.playing && !engine.native.isFinished()) simulator.play();
    };
    if (row >= 0) {
      experiments.showCase(row, this.wanted.time);
      return;
    }
    // What had run beyond the time shown is run again only if that is quick.
    const deadline = performance.now() + CATCH_UP_MS;
    const seek = (to: number, milliseconds: number): boolean =>
      simulator.workFor(milliseconds, (work) => engine.native.seek(to, work));
    if (seek(time, CATCH_UP_MS) && viewed && viewed.reached > time)
      seek(viewed.reached, (deadline - performance.now()) / 2);
    simulator.beginSeek(time);
    if (!simulator.isSeeking) this.arrive();
  }

  private arrive(): void {
    const { onArrival } = this;
    this.onArrival = undefined;
    onArrival?.();
  }

  private hear(update: Update): void {
    if (update.type !== "frame") return;
    this.frame = update.frame;
    if (!update.frame.playing) this.noteInputs();
    if (!this.simulator.isSeeking && update.frame.experiment.judging < 0) this.arrive();
  }

  /** While a case is shown the engine has that one's inputs, so the run's own are kept here. */
  private noteInputs(): void {
    const { model, native } = this.simulator.engine;
    if (!model.readOnly) this.ownInputs = JSON.parse(native.inputsFile());
  }
}
