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
    while (this.at(0).time <= end) {
      const delivery = this.pop();
      this.now = delivery.time;
      deliver(delivery);
    }
  }

  /** @param {number} index */
  at(index) {
    return /** @type {Delivery} */ (this.heap[index]);
  }

  /** @param {Delivery} delivery */
  push(delivery) {
    let hole = this.heap.length;
    while (hole > 0 && isBefore(delivery, this.at((hole - 1) >> 1))) {
      this.heap[hole] = this.at((hole - 1) >> 1);
      hole = (hole - 1) >> 1;
    }
    this.heap[hole] = delivery;
  }

  pop() {
    const first = this.at(0);
    const last = /** @type {Delivery} */ (this.heap.pop());
    const size = this.heap.length;
    let hole = 0;
    for (let child = 1; child < size; child = 2 * hole + 1) {
      if (child + 1 < size && isBefore(this.at(child + 1), this.at(child))) child++;
      if (!isBefore(this.at(child), last)) break;
      this.heap[hole] = this.at(child);
      hole = child;
    }
    if (size > 0) this.heap[hole] = last;
    return first;
  }
}
