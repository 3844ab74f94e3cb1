// The words of memory through which the main thread tells a busy worker of a signal.

export const IS_CATCHING = 0;
export const WAS_INTERRUPTED = 1;

/** What the worker tells the main thread, which removes the files that are unfinished when the process ends. */
export interface Temporary {
  path: string;
  isUnfinished: boolean;
}

export interface WorkerData {
  args: string[];
  signals: Int32Array;
}
