// The ring's links and virtual clock for the JavaScript peers: a binary heap of deliveries.

/**
 * @typedef {{ hops: number }} Token
 * @typedef {{ time: number, sequence: number, node: number, message: "TOKEN", payload: Token }} Delivery
 */

export const nodeCount = 1000;

/**
 * @param {Delivery} a
 * @param {Delivery} b
 */
function isBefore(a, b) {
  return a.time < b.time || (a.time === b.time && a.sequence < b.sequence);
}

export class RingQueue {
  /** @type {Delivery[]} */
  heap = [];
  now = 0;
  sequence = 0;

  /** Every tenth node starts with a token. */
  constructor() {
    for (let node = 0; node < nodeCount; node += 10) this.pass(node, { hops: 0 });
  }

  /**
   * @param {number} from
   * @param {Token} payload
   */
  pass(from, payload) {
    const time = this.now + 1 + (from % 7);
    this.push({ time, sequence: this.sequence++, node: (from + 1) % nodeCount, message: "TOKEN", payload });
  }

  /**
   * @param {number} milliseconds
   * @param {(delivery: Delivery) => void} deliver
   */
  runFor(milliseconds, deliver) {
    const end = milliseconds * 1000;
    for (let delivery = this.pop(); delivery.time <= end; delivery = this.pop()) {
      this.now = delivery.time;
      deliver(delivery);
    }
  }

  /** @param {Delivery} delivery */
  push(delivery) {
    const heap = this.heap;
    let hole = heap.length;
    while (hole > 0) {
      const above = (hole - 1) >> 1;
      const parent = /** @type {Delivery} */ (heap[above]);
      if (!isBefore(delivery, parent)) break;
      heap[hole] = parent;
      hole = above;
    }
    heap[hole] = delivery;
  }

  pop() {
    const heap = this.heap;
    const first = /** @type {Delivery} */ (heap[0]);
    const last = /** @type {Delivery} */ (heap.pop());
    const size = heap.length;
    let hole = 0;
    for (let below = 1; below < size; below = 2 * hole + 1) {
      let child = /** @type {Delivery} */ (heap[below]);
      if (below + 1 < size && isBefore(/** @type {Delivery} */ (heap[below + 1]), child)) {
        child = /** @type {Delivery} */ (heap[++below]);
      }
      if (!isBefore(child, last)) break;
      heap[hole] = child;
      hole = below;
    }
    if (size > 0) heap[hole] = last;
    return first;
  }
}
