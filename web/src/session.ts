// Joins a simulator to views: commands come in, and frames go out.

import { inputsFile, seriesFile } from "./files.ts";
import { readFrame } from "./frames.ts";
import type { Simulator } from "./simulator.ts";
import {
  type Command,
  type Connection,
  type Focus,
  MAX_SPEED,
  MIN_SPEED,
  type ModelView,
  type Update,
} from "./view/index.ts";

const FIRST_FOCUS: Focus = {
  parts: [],
  overview: false,
  machinePart: -1,
  inspectedPart: -1,
  traceFilter: { part: -1, kinds: [], text: "" },
  traceBefore: null,
  plotRange: null,
  plotColumns: 600,
};

/** What 1× shows in a second, but fine enough that the run takes at least twenty steps. */
function firstStepSize({ pace, end }: ModelView): number {
  const longest = Math.max(end / 20, 1);
  return pace.ns <= longest ? pace.ns : 10 ** Math.floor(Math.log10(longest));
}

export class Session implements Connection {
  readonly model: ModelView;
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
    for (const name of this.model.defaultPlots) simulator.engine.watch(name);
    this.shown.events = simulator.engine.native.eventCount();
    simulator.onChange(() => this.requestFrame());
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
      this.emit({ type: "notice", tone: "error", text: subject + (error instanceof Error ? error.message : error) });
    }
    this.requestFrame();
  };

  private obey(command: Command): void {
    const { simulator } = this;
    const { api, engine } = simulator;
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
        simulator.beginSeek(Math.max(simulator.heading + command.direction * this.stepSize, 0));
        break;
      case "seek":
        simulator.beginSeek(command.t);
        break;
      case "speed":
        api.speed = Math.min(Math.max(command.speed, MIN_SPEED), MAX_SPEED);
        break;
      case "stepSize":
        this.stepSize = command.ns;
        break;
      case "inject":
        api.inject(command.part, command.port, command.msg, command.payload);
        break;
      case "push":
        api.push(command.name, command.amount, command.duration);
        break;
      case "watch":
      case "unwatch":
        api[command.type](command.name);
        break;
      case "breakpoints":
        simulator.setBreakpoints(command.breakpoints);
        break;
      case "focus":
        this.focus = { ...this.focus, ...command.focus };
        simulator.setCloseUp(this.focus.plotRange);
        break;
      case "loadInputs":
        simulator.loadInputs(Uint8Array.from(command.bytes));
        this.inform(`Loaded ${count(api.inputs.length, "input")} from ${command.name}. Press Play to run them.`);
        break;
      case "saveInputs":
        this.save("inputs.json", "application/json", inputsFile(api.inputs));
        break;
      case "saveSeries":
        if (engine.watches().length === 0) this.inform("Add a plot first: the file holds what is plotted.");
        else this.save("series.csv", "text/csv", seriesFile(engine.series()));
        break;
    }
  }

  /** A model that waits for a message would leap to its end, where nothing can be sent any more. */
  private step(): void {
    const { native } = this.simulator.engine;
    if (native.hasScheduled() || this.model.hasNetwork) {
      this.stepped = true;
      this.simulator.beginStep();
    } else {
      this.inform(native.isFinished() ? "The run is at its end." : "No event is due before the end of the run.");
    }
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
    const { native } = this.simulator.engine;
    const [now, events] = [native.now(), native.eventCount()];
    const advance = now - this.shown.now;
    const smooth = advance >= 0 && (this.stepped || this.simulator.playing || advance <= this.stepSize);
    const frame = readFrame(this.simulator, this.focus, this.stepSize, smooth ? this.shown.events : events);
    this.shown = { now, events };
    this.stepped = false;
    this.emit({ type: "frame", frame });
  }
}

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
