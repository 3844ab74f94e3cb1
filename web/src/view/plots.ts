// The plots' share of the commands, the focus and the frame.

import type { ScheduleFrame, TimingTable } from "./platform.ts";

export type PlotCommand =
  /** With `beside`, the value joins that one's plot. With null it leaves a plot that it shares. */
  | { type: "watch"; name: string; beside?: string | null }
  | { type: "unwatch"; name: string }
  | { type: "saveSeries" | "cancelSeries" };

export interface PlotFocus {
  /** Null shows 0 to now. */
  plotRange: [from: number, to: number] | null;
  plotColumns: number;
  /** The time under the pointer. */
  plotCursor: number | null;
  /** Null while no schedule is shown. */
  scheduleLanes: [first: number, count: number] | null;
  showsTiming: boolean;
}

/** One plotted value. Its points are enough to draw it, and too few to read it from. */
export interface PlotFrame {
  name: string;
  /** Values with the same number share a plot. */
  group: number;
  /** The names of the values 0, 1, 2… of a state, an enum, a bool or a string. */
  labels: string[] | null;
  stepped: boolean;
  isBool: boolean;
  isDuration: boolean;
  /** True until a replay has brought back the points that this range lacks. */
  rough: boolean;
  t: number[];
  /** Null where the value is not finite. */
  v: (number | null)[];
  current: string;
  /** The same value in the pinned run. */
  pinned?: Pick<PlotFrame, "t" | "v" | "labels">;
}

export interface PlotReading {
  t: number;
  /** The exact value of each of the frame's plots. Null while a replay is on its way there, and after now. */
  values: string[] | null;
}

export interface PlotsFrame {
  plots: PlotFrame[];
  plotReading: PlotReading | null;
  schedule: ScheduleFrame | null;
  timing: TimingTable[] | null;
  /** Changes when the run is reset, or given a file of inputs. */
  restarts: number;
  /** The share of the series file that is written, while one is being saved. */
  savingSeries: number | null;
}
