// `std.queueing` and the statistics against Erlang's formulas for the M/M/c queue.
import { expect, test } from "vitest";
import { archecOutput, temporaryModel } from "../support/archec.ts";

/** Each service takes a second on average, so the offered load is also the arrivals in a second. */
function erlang(servers: number, offered: number) {
  let blocked = 1;
  for (let k = 1; k <= servers; k++) blocked = (offered * blocked) / (k + offered * blocked);
  const waits = blocked / (1 - (offered / servers) * (1 - blocked));
  const spare = servers - offered;
  return { meanWait: waits / spare, waitP99: Math.log(waits / 0.01) / spare };
}

test.each([
  [1, 0.5],
  [3, 2.1],
  [8, 6],
])("%i servers with an offered load of %f", (servers, offered) => {
  const model = temporaryModel(`import std.queueing
    system S {
      part source: Source { gap: s(1.0 / ${offered}) }
      part queue: Queue
      part pool: Pool { servers: ${servers} }
      part sink: Sink
      source.tx -> queue.rx  queue.tx -> pool.rx  pool.tx -> sink.rx
    }`);
  const { final } = JSON.parse(
    archecOutput(["sim", model, "--for", `${Math.round(3e6 / offered)}s`, "--quiet", "--json"]),
  );
  const { meanWait, waitP99 } = erlang(servers, offered);
  const expectNear = (name: string, value: number, share: number): void =>
    expect(Math.abs(final[name] / value - 1), name).toBeLessThan(share);
  expectNear("queue.delay.mean", meanWait * 1e9, 0.025);
  expectNear("queue.delay.p99", waitP99 * 1e9, 0.035);
  expectNear("sink.delay.mean", (meanWait + 1) * 1e9, 0.01);
  // Little's law, for the queue and for the servers.
  expectNear("queue.length.mean", offered * meanWait, 0.025);
  expectNear("pool.dispatcher.busy.mean", offered, 0.005);
  expect(final["queue.refused"]).toBe(0);
});
