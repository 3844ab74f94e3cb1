// What the views ask for, and the connection that carries it.

import type { FaultKind, Pace, Payload, TraceEvent, Value, Vector } from "../types.ts";
import type { ExperimentCommand } from "./experiments.ts";
import type { Update } from "./frame.ts";
import type { ModelView } from "./model.ts";
import type { PlotCommand, PlotFocus } from "./plots.ts";

export type Breakpoint =
  | { kind: "state"; part: number; state: number }
  /** `part` is the sender or the receiver. -1 stands for any part, or any message. */
  | { kind: "message"; part: number; message: number }
  | { kind: "error" }
  /** Such as `coil.i > 0.5`. It pauses when that turns true. */
  | { kind: "values"; condition: string };

export interface TraceFilter {
  /** -1 for every part. A composite includes the parts inside it. */
  part: number;
  /** Empty for every kind. */
  kinds: TraceEvent["kind"][];
  text: string;
}

/** What is on screen. A frame holds that and no more, whatever the size of the model. */
export interface Focus extends PlotFocus {
  parts: number[];
  overview: boolean;
  machinePart: number;
  inspectedPart: number;
  waits: boolean;
  /** What the names of the listed params must hold. Null lists none. */
  paramFilter: string | null;
  sequence: boolean;
  traceFilter: TraceFilter;
  /** Rows end before this event. Null follows the current time. */
  traceBefore: number | null;
  /** Rows start at this event instead. */
  traceFrom: number | null;
}

export type Command =
  | { type: "play" | "pause" | "rush" | "step" | "reset" | "saveInputs" | "undo" | "redo" }
  /** `runOn` moves the end on and plays. `showError` goes to the first error. */
  | { type: "runOn" | "showError" }
  | { type: "pace"; pace: Pace }
  | { type: "stepFixed"; direction: 1 | -1 }
  | { type: "seek"; t: number }
  | { type: "speed"; speed: number }
  | { type: "stepSize"; ns: number }
  | { type: "inject"; part: string; port: string; msg: string; payload: Payload }
  | { type: "push"; name: string; amount: number; duration: number | null }
  /** `hold` is sent again and again between the other two. */
  | { type: "drag"; body: string; at: Vector; to: Vector; phase: "grab" | "hold" | "release" }
  | { type: "scenery" }
  | { type: "fault"; fault: FaultKind; targets: string[]; value?: Value }
  | PlotCommand
  | ExperimentCommand
  | { type: "breakpoints"; breakpoints: Breakpoint[] }
  | { type: "loadInputs"; name: string; bytes: number[] }
  | { type: "focus"; focus: Partial<Focus> };

/** All that the player needs: the page joins it to a session directly, an editor by messages. */
export interface Connection {
  /** It changes only with an update of the type `model`. */
  readonly model: ModelView;
  send(command: Command): void;
  /** The listener gets the current frame first. The result ends the subscription. */
  subscribe(listener: (update: Update) => void): () => void;
}
