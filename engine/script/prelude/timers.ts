// The waits of one task, earliest first, and in the order of their making where they tie. It is a binary heap.

export interface Timer {
  readonly due: number;
  /** What rounding took from `due`, which happens past 2^53 ns. Without it a loop of waits would drift. */
  readonly rest: number;
  readonly order: number;
  readonly promise: Promise<void>;
  fire(): void;
  /** Its place in the heap; or -1. */
  at: number;
}

// QuickJS is slow to make a closure, so one executor serves every timer.
let latestResolve: () => void;
const keepResolve = (resolve: () => void): void => {
  latestResolve = resolve;
};

function isBefore(one: Timer, other: Timer): boolean {
  return one.due < other.due || (one.due === other.due && one.order < other.order);
}

export class Timers {
  /** The first is the next to be due. */
  readonly heap: Timer[] = [];
  private made = 0;

  start(now: number, delay: number): Timer {
    const due = now + delay;
    const rest = delay - (due - now) || 0;
    const timer = {
      due,
      rest,
      order: this.made++,
      promise: new Promise<void>(keepResolve),
      fire: latestResolve,
      at: 0,
    };
    if (this.heap.length === 0) this.heap[0] = timer;
    else this.settle(timer, this.heap.length);
    return timer;
  }

  add(timer: Timer): void {
    if (timer.at < 0) this.settle(timer, this.heap.length);
  }

  remove(timer: Timer): void {
    if (timer.at < 0) return;
    const last = this.heap.pop() as Timer;
    if (last !== timer) this.settle(last, timer.at);
    timer.at = -1;
  }

  fire(timer: Timer): void {
    // Mostly it is the only one.
    if (timer.at === 0 && this.heap.length === 1) {
      this.heap.length = 0;
      timer.at = -1;
    } else {
      this.remove(timer);
    }
    timer.fire();
  }

  /** Puts it in the gap at `start`, or as far above or below as the order needs. */
  private settle(timer: Timer, start: number): void {
    const { heap } = this;
    let gap = start;
    while (gap > 0 && isBefore(timer, heap[(gap - 1) >> 1] as Timer)) gap = this.fill(gap, (gap - 1) >> 1);
    for (let child = 2 * gap + 1; child < heap.length; child = 2 * gap + 1) {
      if (child + 1 < heap.length && isBefore(heap[child + 1] as Timer, heap[child] as Timer)) child++;
      if (!isBefore(heap[child] as Timer, timer)) break;
      gap = this.fill(gap, child);
    }
    heap[gap] = timer;
    timer.at = gap;
  }

  /** Gives the new gap. */
  private fill(gap: number, from: number): number {
    const moved = this.heap[from] as Timer;
    this.heap[gap] = moved;
    moved.at = gap;
    return from;
  }
}
