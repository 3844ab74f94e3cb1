// What the views show at one moment. Plain data that survives JSON.

import type { Pace, TraceEvent } from "../types.ts";
import type { Breakpoint } from "./command.ts";
import type { ExperimentFrame } from "./experiments.ts";
import type { Endpoint, ModelView } from "./model.ts";
import type { FaultsFrame } from "./platform.ts";
import type { PlotsFrame } from "./plots.ts";
import type { Scenery, WorldFrame } from "./world.ts";

export interface PartFrame {
  part: number;
  /** Empty without a machine. */
  state: string;
  /** The texts of the values that `boxValues` picks. */
  values: string[];
}

export interface MachineFrame {
  part: number;
  active: number[];
  last: number[];
  counts: number[];
}

export interface ListFrame {
  name: string;
  length: number;
  capacity: number;
  /** The texts of the oldest few. */
  elements: string[];
}

/** Of a statistic. Its bars are `width` wide from `low` on, and there are none while it has no values. */
export interface Histogram {
  name: string;
  isOverTime: boolean;
  isDuration: boolean;
  low: number;
  high: number;
  width: number;
  weights: number[];
}

export interface Collections {
  lists: ListFrame[];
  histograms: Histogram[];
}

export interface WaitingBody {
  /** `main`, or which job it is. */
  body: string;
  /** It goes on at the first of these. */
  awaited: string[];
  /** Its locks. */
  held: string[];
  deadline: number | null;
  /** Where it has stopped, as `file:line:column`. */
  at: string;
}

export interface WaitsFrame {
  parts: { part: number; bodies: WaitingBody[]; deferred: string[] }[];
  /** The parts that are left out. */
  more: number;
}

export interface InspectorFrame extends Collections {
  part: number;
  /** One text for each of the component's values. */
  values: string[];
}

/** A message on its way, or one that has just been sent. */
export interface Flight {
  index: number;
  /** Null when a person sent it. */
  from: Endpoint | null;
  to: Endpoint;
  msg: string;
  t: number;
  arrive: number;
  lost: boolean;
  /** Sent since the frame before, so a view may stretch a journey too short to see. */
  fresh: boolean;
}

export interface TraceRow {
  /** The event's place in the whole run, from 0. */
  index: number;
  t: number;
  kind: TraceEvent["kind"];
  /** The line of the text trace, less its time. */
  text: string;
  /** Why a message was ignored. */
  why?: string;
  /** Its part, or a message's sender. -1 is the user, or the system itself. */
  part: number;
  /** The message, the new state or the fault. */
  label?: string;
  /** The state before. */
  was?: string | null;
  /** The part that a message is for, and when it gets there. */
  to?: number;
  arrive?: number;
  /** Of a drop: a fault stopped it, and not the link. */
  metFault?: boolean;
  /** Of a fault, joined by ", ". */
  targets?: string;
}

export interface TraceFrame {
  rows: TraceRow[];
  /** Events up to now. Rows from this index on lie ahead of now. */
  count: number;
  /** How many of those pass the filter. */
  matches: number;
  /** Whether any that passes comes before the first row. */
  earlier: boolean;
  /** How many that pass come after the last row, in all that has run. */
  later: number;
  /** From 0 to 1 while the run is being searched. Rows and numbers are then those found so far. */
  progress: number | null;
  /** Always null, since every event can be reached. It stays for hosts that read it. */
  keptFrom: number | null;
}

export type ErrorRow = Pick<TraceRow, "index" | "t" | "text">;

/** Of all that has run, so going back changes none of it. */
export interface RunStatus {
  errorCount: number;
  firstError: ErrorRow | null;
  /** The error that ended the run. */
  fatalError: ErrorRow | null;
  /** For the scrubber's marks: of many close together, the first. */
  errorTimes: number[];
  inputTimes: number[];
  /** The steps, rejections and events up to now, as a line. Empty when no value moves between events. */
  solver: string;
}

/** Inputs that the run no longer has, and what took them. */
export interface Drop {
  /** Tells one drop from the next. */
  serial: number;
  cause: "reset" | "send" | "push" | "fault" | "assign" | "load" | "undo" | "redo";
  count: number;
}

export interface Frame extends PlotsFrame {
  now: number;
  /** How far the run has been. */
  reached: number;
  /** Where it ends at present. Running on moves that. */
  end: number;
  /** True when the end keeps moving on by itself, so that there is none to show. */
  endless: boolean;
  /** True once nothing is left to play: at the end, or after an error that ends the run. */
  finished: boolean;
  playing: boolean;
  /** Playing as fast as the machine allows. */
  rushing: boolean;
  /** Playing, but slower than asked. */
  lagging: boolean;
  speed: number;
  /** The chosen pace, and the nanoseconds that one second of it shows at 1×. */
  pace: { name: Pace; ns: number };
  stepSize: number;
  /** Changes when time jumps or the future is dropped. */
  epoch: number;
  status: RunStatus;
  /** The latest, while it can be taken back. */
  drop: Drop | null;
  pausedBy: Breakpoint | null;
  breakpoints: Breakpoint[];
  parts: PartFrame[];
  /** For a model too large to label: each part's first active leaf state, or -1. */
  overview: number[];
  machine: MachineFrame | null;
  inspector: InspectorFrame | null;
  waits: WaitsFrame | null;
  faults: FaultsFrame;
  flights: Flight[];
  trace: TraceFrame;
  /** The present state of each part in the sequence diagram. */
  lifelines: Record<number, string>;
  experiment: ExperimentFrame;
  world: WorldFrame | null;
}

export type Update =
  | { type: "frame"; frame: Frame }
  /** Another run is shown, such as a test case's, and the views must start afresh. */
  | { type: "model"; model: ModelView }
  /** The answer to the command of that name. It has typed arrays, so it survives a message port, but not JSON. */
  | { type: "scenery"; scenery: Scenery }
  | { type: "file"; name: string; mediaType: string; text: string }
  /** A notice about the end offers to run on. One about a condition belongs beside its field. */
  | { type: "notice"; tone: "info" | "error"; text: string; about?: "end" | "condition" };
