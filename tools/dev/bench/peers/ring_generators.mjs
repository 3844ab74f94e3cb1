// The ring in plain JavaScript: a table of transitions, with bodies as generators so that they could wait.
import { nodeCount, RingQueue } from "./ring_queue.mjs";

/** @typedef {{ index: number, seen: number, state: "Even" | "Odd" }} RingNode */

const queue = new RingQueue();

/**
 * @param {RingNode} node
 * @param {import("./ring_queue.mjs").Token} token
 */
// biome-ignore lint/correctness/useYield: every body is a generator, whether or not it waits
function* action(node, token) {
  node.seen += 1;
  queue.pass(node.index, { hops: token.hops + 1 });
}

const transitions = /** @type {const} */ ({
  Even: { TOKEN: { to: "Odd", action } },
  Odd: { TOKEN: { to: "Even", action } },
});

/** @type {RingNode[]} */
const nodes = Array.from({ length: nodeCount }, (_, index) => ({ index, seen: 0, state: "Even" }));

queue.runFor(Number(process.argv[2]), (delivery) => {
  const node = /** @type {RingNode} */ (nodes[delivery.node]);
  const transition = transitions[node.state][delivery.message];
  transition.action(node, delivery.payload).next();
  node.state = transition.to;
});
console.log(nodes.reduce((total, node) => total + node.seen, 0));
