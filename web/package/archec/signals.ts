// The words of memory through which the main thread tells a busy worker of a signal, or of its server.

export const IS_CATCHING = 0;
export const WAS_INTERRUPTED = 1;
/** That the server listens on: 0 until it is known, and -1 when it cannot. */
export const PORT = 2;
export const WORD_COUNT = 3;

export type ServerOrder =
  { type: "listen"; port: number } | { type: "publish"; path: string; mediaType: string; text: string };

/** What the worker tells the main thread, which removes the files that are unfinished when the process ends. */
export interface Temporary {
  path: string;
  isUnfinished: boolean;
}

export interface WorkerData {
  args: string[];
  signals: Int32Array;
}
