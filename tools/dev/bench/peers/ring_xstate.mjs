// The ring on XState actors.
import { assign, createActor, setup } from "xstate";
import { nodeCount, RingQueue } from "./ring_queue.mjs";

const queue = new RingQueue();

const machine = setup({
  types: {
    context: /** @type {{ index: number, seen: number }} */ ({}),
    events: /** @type {{ type: "TOKEN", hops: number }} */ ({}),
    input: /** @type {number} */ (0),
  },
  actions: {
    count: assign({ seen: ({ context }) => context.seen + 1 }),
    pass: ({ context, event }) => queue.pass(context.index, { hops: event.hops + 1 }),
  },
}).createMachine({
  context: ({ input }) => ({ index: input, seen: 0 }),
  initial: "Even",
  states: {
    Even: { on: { TOKEN: { target: "Odd", actions: ["count", "pass"] } } },
    Odd: { on: { TOKEN: { target: "Even", actions: ["count", "pass"] } } },
  },
});

const actors = Array.from({ length: nodeCount }, (_, index) => createActor(machine, { input: index }).start());

queue.runFor(Number(process.argv[2]), ({ node, message, payload }) => {
  actors[node]?.send({ type: message, hops: payload.hops });
});
console.log(actors.reduce((total, actor) => total + actor.getSnapshot().context.seen, 0));
