// What the views show at one moment. Plain data that survives JSON.

import type { TraceEvent } from "../types.ts";
import type { Breakpoint } from "./command.ts";
import type { Endpoint } from "./model.ts";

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

export interface InspectorFrame {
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
}

export interface TraceFrame {
  rows: TraceRow[];
  /** Events up to now. Rows from this index on lie ahead of now. */
  count: number;
  /** Whether rows that pass the filter are kept before the first row. */
  earlier: boolean;
  /** The time of the oldest event kept, when older ones are not. */
  keptFrom: number | null;
}

export interface PlotFrame {
  name: string;
  /** The names of the values 0, 1, 2… of a state, an enum, a bool or a string. */
  labels: string[] | null;
  stepped: boolean;
  isDuration: boolean;
  t: number[];
  /** Null where the value is not finite. */
  v: (number | null)[];
  current: string;
}

export interface Frame {
  now: number;
  /** How far the run has been. */
  reached: number;
  /** True once nothing is left to play: at the end, or after an error that ends the run. */
  finished: boolean;
  playing: boolean;
  /** Playing as fast as the machine allows. */
  rushing: boolean;
  /** Playing, but slower than asked. */
  lagging: boolean;
  speed: number;
  stepSize: number;
  /** Changes when time jumps or the future is dropped. */
  epoch: number;
  pausedBy: Breakpoint | null;
  breakpoints: Breakpoint[];
  parts: PartFrame[];
  /** For a model too large to label: each part's first active leaf state, or -1. */
  overview: number[];
  machine: MachineFrame | null;
  inspector: InspectorFrame | null;
  flights: Flight[];
  trace: TraceFrame;
  plots: PlotFrame[];
}

export type Update =
  | { type: "frame"; frame: Frame }
  | { type: "file"; name: string; mediaType: string; text: string }
  | { type: "notice"; tone: "info" | "error"; text: string };
