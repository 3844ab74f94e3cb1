// The words of memory through which the main thread tells a busy worker of a signal.

export const IS_CATCHING = 0;
export const WAS_INTERRUPTED = 1;

export interface WorkerData {
  args: string[];
  signals: Int32Array;
}
