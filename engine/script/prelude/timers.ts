// The waits of one task, earliest first, and in the order of their making where they tie. It is a binary heap.

export class Timer {
  /** Its place in the heap; or -1. */
  at = -1;
  fire!: () => void;
  readonly promise = new Promise<void>((resolve) => {
    this.fire = resolve;
  });

  constructor(
    readonly due: number,
    readonly order: number,
  ) {}
}

function isBefore(one: Timer, other: Timer): boolean {
  return one.due < other.due || (one.due === other.due && one.order < other.order);
}

export class Timers {
  private readonly heap: Timer[] = [];
  private made = 0;

  get next(): Timer | undefined {
    return this.heap[0];
  }

  start(due: number): Timer {
    const timer = new Timer(due, this.made++);
    this.add(timer);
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
    this.remove(timer);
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
