// What the views know of CPUs, buses and faults. engine/views/platform_view.cpp writes it.

export interface LaneView {
  kind: "core" | "thread" | "bus";
  name: string;
}

export interface PlatformView {
  /** The model has execution times, CPUs, buses or the like, and this run simulates them. */
  isOn: boolean;
  /** It has them, and this run leaves them out. */
  isLeftOut: boolean;
  /** Of the schedule. */
  lanes: LaneView[];
  buses: string[];
  /** Names such as `scan.worst`. */
  measures: string[];
}

export interface FaultsFrame {
  crashed: number[];
  frozen: number[];
  /** The links that drop their messages, and those of them that were cut one by one. */
  severed: number[];
  cutAlone: number[];
}

/** In the order of the engine's Status and LaneMark. */
export const STATUSES = ["idle", "running", "preempted", "blocked", "waiting", "switching"] as const;
export const MARKS = ["release", "miss", "skip"] as const;

/**
 * One stretch of one status, if `spent` is all of its time. Stretches too short to see are merged, and then give a
 * block for each status that they had. `occupant` is -1 for none, or several.
 */
export type Block = [from: number, to: number, status: number, spent: number, occupant: number];

export interface LaneFrame {
  blocks: Block[];
  marks: [t: number, mark: number][];
}

export interface ScheduleFrame {
  firstLane: number;
  lanes: LaneFrame[];
  /** The jobs and frames that the blocks of cores and buses name. */
  occupants: string[];
  /** The lanes go this far. While `rough`, a replay has yet to bring them up to now. */
  covered: number;
  rough: boolean;
}

export interface TimingTable {
  /** The first has the headings. */
  rows: string[][];
  leftOut: number;
}
