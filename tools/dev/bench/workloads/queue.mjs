// A queue with several servers, from the parts of `std.queueing`. The two programs draw different numbers, so their mean
// and 99th percentile of the time in the system need only be close.
import { compare } from "../compare.mjs";
import { archec, system, systemCPeer } from "../contenders.mjs";

const model = `import std.queueing
${system([
  "part source: Source { gap: 1ms  limit: 3_000_000 }",
  "part queue: Queue",
  "part pool: Pool { servers: 8  service: 6400us }",
  "part sink: Sink",
  "source.tx -> queue.rx",
  "queue.tx -> pool.rx",
  "pool.tx -> sink.rx",
])}`;

export default function queue() {
  /** @param {Record<string, unknown>} final */
  const read = (final) => ({
    work: Number(final["sink.delay.count"]),
    values: ["mean", "p99"].map((figure) => Math.log(Number(final[`sink.delay.${figure}`]))),
  });
  return compare({
    title: "queue: 3 million jobs through an M/M/8 queue at a load of 0.8, with four statistics",
    unit: "jobs",
    milliseconds: 3_100_000,
    tolerance: 0.03,
    ours: archec("queue", model, read),
    peers: [systemCPeer("queue_systemc.cpp")],
  });
}
