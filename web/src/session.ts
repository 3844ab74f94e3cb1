// Joins a simulator to views: commands come in, and frames go out.

import { readSeed } from "./api.ts";
import { readFrame } from "./frames.ts";
import { FIRST_PLOT_FOCUS, Plots } from "./plots.ts";
import type { Simulator } from "./simulator.ts";
import {
  type Breakpoint,
  type Command,
  type Connection,
  counted,
  type Focus,
  formatDuration,
  formatTime,
  MAX_SPEED,
  MIN_SPEED,
  type ModelView,
  movedBy,
  roundLength,
  type Update,
} from "./view/index.ts";

const FIRST_FOCUS: Focus = {
  parts: [],
  overview: false,
  machinePart: -1,
  inspectedPart: -1,
  waits: false,
  paramFilter: null,
  sequence: false,
  traceFilter: { part: -1, kinds: [], text: "" },
  traceBefore: null,
  traceFrom: null,
  ...FIRST_PLOT_FOCUS,
};

/** On the screen's clock. A drag ends by itself, so no body stays held when the input that let it go is dropped. */
const PULL_SECONDS = 0.25;

/** What 1× shows in a second, but fine enough that the run takes at least twenty steps. */
function firstStepSize({ pace, end }: ModelView): number {
  const longest = Math.max(end / 20, 1);
  return pace.ns <= longest ? pace.ns : roundLength(longest, end);
}

export class Session implements Connection {
  model: ModelView;
  private readonly plots: Plots;
  private focus = FIRST_FOCUS;
  private stepSize: number;
  private readonly listeners = new Set<(update: Update) => void>();
  private framePending = false;
  private shown = { now: 0, events: 0 };
  /** Whether the run went on smoothly since the last frame, so that new messages are worth animating. */
  private stepped = false;

  constructor(private readonly simulator: Simulator) {
    this.model = simulator.engine.model;
    this.stepSize = firstStepSize(this.model);
    this.plots = new Plots(simulator, (update) => this.emit(update));
    const { native } = simulator.engine;
    simulator.addChore(() => (native.lacksRows() ? (work) => native.findRows(work) : null));
    this.shown.events = native.eventCount();
    let { plots } = simulator.engine;
    simulator.onChange(() => {
      if (plots !== simulator.engine.plots) this.plots.dropWork();
      ({ plots } = simulator.engine);
      this.requestFrame();
    });
  }

  readonly subscribe = (listener: (update: Update) => void): (() => void) => {
    this.listeners.add(listener);
    this.sendFrame();
    return () => this.listeners.delete(listener);
  };

  readonly send = (command: Command): void => {
    try {
      this.obey(command);
    } catch (error) {
      const subject = command.type === "loadInputs" ? `${command.name}: ` : "";
      const text = subject + (error instanceof Error ? error.message : error);
      this.emit({ type: "notice", tone: "error", text, ...(command.type === "breakpoints" && { about: "condition" }) });
    }
    this.requestFrame();
  };

  private obey(command: Command): void {
    const { simulator } = this;
    const { api, experiments } = simulator;
    switch (command.type) {
      case "play":
      case "pause":
      case "rush":
      case "reset":
        simulator[command.type]();
        break;
      case "step":
        this.step();
        break;
      case "stepFixed":
        simulator.beginSeek(Math.max(movedBy(simulator.heading, command.direction * this.stepSize), 0));
        break;
      case "seek":
        simulator.beginSeek(command.t);
        break;
      case "speed":
        api.speed = Math.min(Math.max(command.speed, MIN_SPEED), MAX_SPEED);
        break;
      case "pace":
        api.pace = command.pace;
        break;
      case "runOn":
        api.runOn();
        api.play();
        break;
      case "undo":
      case "redo":
        if (!simulator.beginTakingBack(command.type)) this.inform(`There is nothing to ${command.type}.`);
        else
          this.inform(
            `Back at ${formatTime(simulator.heading, api.end)}, with ${counted(api.inputs.length, "input")}.`,
          );
        break;
      case "showError":
        this.showFirstError();
        break;
      case "stepSize":
        this.stepSize = command.ns;
        break;
      case "inject":
        api.inject(command.part, command.port, command.msg, command.payload);
        this.warnAtEnd("Sent");
        break;
      case "push":
        api.push(command.name, command.amount, command.duration);
        this.warnAtEnd("Pushed");
        break;
      case "drag":
        this.drag(command);
        break;
      case "scenery": {
        const scenery = simulator.engine.world.scenery();
        if (scenery) this.emit({ type: "scenery", scenery });
        break;
      }
      case "fault":
        simulator.give(() => simulator.engine.fault(command.fault, command.targets, command.value), "fault");
        this.warnAtEnd("Done");
        break;
      case "breakpoints":
        this.setBreakpoints(command.breakpoints);
        break;
      case "focus":
        this.focus = { ...this.focus, ...command.focus };
        this.plots.setFocus(this.focus);
        break;
      case "loadInputs":
        this.loadInputs(command.name, command.bytes);
        break;
      case "saveInputs":
        this.save("inputs.json", "application/json", simulator.engine.native.inputsFile());
        break;
      case "rerun":
        if (!/^\d+$/.test(command.seed)) throw new Error(`A seed is a whole number, not \`${command.seed}\`.`);
        experiments.rerun(String(readSeed("seed", BigInt(command.seed))), command.set, simulator.heading);
        break;
      case "showCase":
        experiments.showCase(command.row);
        break;
      case "judgeCases":
      case "stopJudging":
      case "pin":
      case "unpin":
        experiments[command.type]();
        break;
      case "explain":
        if (command.subject === null) experiments.dropCauses();
        else experiments.explain(command.subject);
        break;
      default:
        this.plots.obey(command);
    }
  }

  /** A model that waits for a message would leap to its end, where nothing can be sent any more. */
  private step(): void {
    const { end, engine } = this.simulator;
    if (end.isOutOfTime) {
      this.offerToRunOn("The run is at its end.");
    } else if (engine.native.isFinished()) {
      this.inform("The run is at its end.");
    } else if (end.hasScheduled || this.model.hasNetwork) {
      this.stepped = true;
      this.simulator.beginStep();
    } else {
      this.inform(end.isEndless ? "No event is due." : "No event is due before the end of the run.");
    }
  }

  /** A pull needs time to act in, so the run plays, and past its end if need be. A pause that comes meanwhile stays. */
  private drag({ body, at, to, phase }: Extract<Command, { type: "drag" }>): void {
    const { simulator } = this;
    const isOutOfTime = phase !== "release" && simulator.end.isOutOfTime;
    if (isOutOfTime) simulator.end.moveOn(null);
    if (isOutOfTime || (phase === "grab" && !simulator.engine.native.isFinished())) simulator.play();
    if (phase === "hold" && !simulator.playing) return;
    const duration = phase === "release" ? 0 : Math.ceil(PULL_SECONDS * simulator.paceNs * simulator.speed);
    simulator.give(() => simulator.engine.pushBody({ kind: "drag", body, at, to, duration }), "push");
  }

  private loadInputs(name: string, bytes: number[]): void {
    const { api, end } = this.simulator;
    this.simulator.loadInputs(Uint8Array.from(bytes));
    const longer = api.end > this.model.end && !end.isEndless ? ` The run now ends at ${formatDuration(api.end)}.` : "";
    this.inform(`Loaded ${counted(api.inputs.length, "input")} from ${name}.${longer} Press Play to run them.`);
  }

  private warnAtEnd(done: string): void {
    if (this.simulator.end.isOutOfTime) this.offerToRunOn(`${done}, but the run is at its end, so nothing can follow.`);
  }

  private offerToRunOn(text: string): void {
    this.emit({ type: "notice", tone: "info", text, about: "end" });
  }

  private showFirstError(): void {
    const { firstError } = this.simulator.engine.status();
    if (!firstError) return;
    this.simulator.beginSeek(firstError.t);
    const time = formatTime(firstError.t, this.simulator.api.end);
    this.emit({ type: "notice", tone: "error", text: `At ${time}, ${firstError.text}` });
  }

  private setBreakpoints(breakpoints: Breakpoint[]): void {
    const { simulator } = this;
    const conditionsOf = (all: Breakpoint[]): string[] =>
      all.flatMap((one) => (one.kind === "values" ? one.condition : []));
    const before = conditionsOf(simulator.breakpoints);
    simulator.setBreakpoints(breakpoints);
    const held = conditionsOf(breakpoints).find((added) => !before.includes(added) && simulator.engine.holds(added));
    if (held) this.inform(`${held} is true already. The run will pause when it next turns true.`);
  }

  private inform(text: string): void {
    this.emit({ type: "notice", tone: "info", text });
  }

  private save(suffix: string, mediaType: string, text: string): void {
    this.emit({ type: "file", name: `${this.model.system}-${suffix}`, mediaType, text });
  }

  private emit(update: Update): void {
    for (const listener of this.listeners) listener(update);
  }

  /** Many changes in one turn, as from a script's loop, make one frame. */
  private requestFrame(): void {
    if (this.framePending) return;
    this.framePending = true;
    Promise.resolve().then(() => {
      this.framePending = false;
      this.sendFrame();
    });
  }

  private sendFrame(): void {
    const { native, model } = this.simulator.engine;
    if (model !== this.model) {
      this.model = model;
      this.focus = FIRST_FOCUS;
      this.plots.setFocus(this.focus);
      this.stepSize = firstStepSize(model);
      this.emit({ type: "model", model });
    }
    const [now, events] = [native.now(), native.eventCount()];
    const advance = now - this.shown.now;
    const smooth = advance >= 0 && (this.stepped || this.simulator.playing || advance <= this.stepSize);
    const frame = readFrame(this.simulator, this.focus, this.stepSize, smooth ? this.shown.events : events);
    this.shown = { now, events };
    this.stepped = false;
    if (native.lacksRows()) this.simulator.requestFrame();
    this.emit({ type: "frame", frame: { ...frame, ...this.plots.frame() } });
  }
}
