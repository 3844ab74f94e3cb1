// The waits of one task, earliest first, and in the order of their making where they tie. It is a binary heap.

export interface Alarm {
  due: number;
  /** What rounding took from `due`, which happens past 2^53 ns. Without it a loop of waits would drift. */
  rest: number;
  order: number;
  /** Its place in the heap; or -1. */
  at: number;
  fire(): void;
}

/** An alarm that settles a promise. */
export interface Timer extends Alarm {
  readonly promise: Promise<void>;
}

// QuickJS is slow to make a closure, so one executor serves every timer.
let latestResolve: () => void;
const keepResolve = (resolve: () => void): void => {
  latestResolve = resolve;
};

export function makeTimer(): Timer {
  return { promise: new Promise<void>(keepResolve), due: 0, rest: 0, order: 0, at: -1, fire: latestResolve };
}

function isBefore(one: Alarm, other: Alarm): boolean {
  return one.due < other.due || (one.due === other.due && one.order < other.order);
}

export class Timers {
  /** The first is the next to be due. */
  readonly heap: Alarm[] = [];
  private made = 0;

  /** The timer must not be in the heap. */
  set(timer: Alarm, now: number, delay: number): void {
    const due = now + delay;
    timer.due = due;
    timer.rest = delay - (due - now) || 0;
    timer.order = this.made++;
    timer.at = 0;
    if (this.heap.length === 0) this.heap[0] = timer;
    else this.settle(timer, this.heap.length);
  }

  add(timer: Alarm): void {
    if (timer.at < 0) this.settle(timer, this.heap.length);
  }

  remove(timer: Alarm): void {
    if (timer.at < 0) return;
    const last = this.heap.pop() as Alarm;
    if (last !== timer) this.settle(last, timer.at);
    timer.at = -1;
  }

  fire(timer: Alarm): void {
    // Mostly it is the only one.
    if (timer.at === 0 && this.heap.length === 1) {
      this.heap.pop();
      timer.at = -1;
    } else {
      this.remove(timer);
    }
    timer.fire();
  }

  /** Puts it in the gap at `start`, or as far above or below as the order needs. */
  private settle(timer: Alarm, start: number): void {
    const { heap } = this;
    let gap = start;
    while (gap > 0 && isBefore(timer, heap[(gap - 1) >> 1] as Alarm)) gap = this.fill(gap, (gap - 1) >> 1);
    for (let child = 2 * gap + 1; child < heap.length; child = 2 * gap + 1) {
      if (child + 1 < heap.length && isBefore(heap[child + 1] as Alarm, heap[child] as Alarm)) child++;
      if (!isBefore(heap[child] as Alarm, timer)) break;
      gap = this.fill(gap, child);
    }
    heap[gap] = timer;
    timer.at = gap;
  }

  /** Gives the new gap. */
  private fill(gap: number, from: number): number {
    const moved = this.heap[from] as Alarm;
    this.heap[gap] = moved;
    moved.at = gap;
    return from;
  }
}
