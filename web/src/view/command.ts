// What the views ask for, and the connection that carries it.

import type { Payload, TraceEvent } from "../types.ts";
import type { Update } from "./frame.ts";
import type { ModelView } from "./model.ts";

export type Breakpoint =
  | { kind: "state"; part: number; state: number }
  /** `part` is the sender or the receiver. -1 stands for any part, or any message. */
  | { kind: "message"; part: number; message: number }
  | { kind: "error" };

export interface TraceFilter {
  /** -1 for every part. A composite includes the parts inside it. */
  part: number;
  /** Empty for every kind. */
  kinds: TraceEvent["kind"][];
  text: string;
}

/** What is on screen. A frame holds that and no more, whatever the size of the model. */
export interface Focus {
  parts: number[];
  overview: boolean;
  machinePart: number;
  inspectedPart: number;
  traceFilter: TraceFilter;
  /** Rows end before this event. Null follows the current time. */
  traceBefore: number | null;
  /** Null shows 0 to now. */
  plotRange: [from: number, to: number] | null;
  plotColumns: number;
}

export type Command =
  | { type: "play" | "pause" | "rush" | "step" | "reset" | "saveInputs" | "saveSeries" }
  | { type: "stepFixed"; direction: 1 | -1 }
  | { type: "seek"; t: number }
  | { type: "speed"; speed: number }
  | { type: "stepSize"; ns: number }
  | { type: "inject"; part: string; port: string; msg: string; payload: Payload }
  | { type: "push"; name: string; amount: number; duration: number | null }
  | { type: "watch" | "unwatch"; name: string }
  | { type: "breakpoints"; breakpoints: Breakpoint[] }
  | { type: "loadInputs"; name: string; bytes: number[] }
  | { type: "focus"; focus: Partial<Focus> };

/** All that the player needs: the page joins it to a session directly, an editor by messages. */
export interface Connection {
  readonly model: ModelView;
  send(command: Command): void;
  /** The listener gets the current frame first. The result ends the subscription. */
  subscribe(listener: (update: Update) => void): () => void;
}
