// The plots' work between frames, on a clock that makes every slice of it slow.
import { expect, test } from "vitest";
import { Session } from "../../web/src/index.ts";
import type { Frame, Update } from "../../web/src/view/index.ts";
import { archecOutput, temporaryModel } from "../support/archec.ts";
import { pageModel } from "../support/page.ts";
import { loadSimulator } from "../support/simulator.ts";

const MS = 1e6;

async function start(model: string, flags: string[]) {
  const [simulator, clock] = await loadSimulator(model, flags);
  const session = new Session(simulator);
  const seen = { frame: null as Frame, others: [] as Update[] };
  session.subscribe((update) => {
    if (update.type === "frame") seen.frame = update.frame;
    else seen.others.push(update);
  });
  clock.drift = 100;
  async function framesUntil(isDone: () => unknown): Promise<void> {
    await Promise.resolve();
    for (let frames = 0; !isDone(); frames++) {
      if (frames > 5000) throw new Error("the work never ended");
      clock.frame(16);
      await Promise.resolve();
    }
  }
  return { sim: simulator.api, send: session.send, seen, framesUntil };
}

test("a reading has no values until its replay arrives, and is then exact", async () => {
  const { sim, send, seen, framesUntil } = await start(pageModel("busy"), ["--watch", "source.count"]);
  sim.seek(400 * MS);
  let waits = 0;
  for (const t of [123_456_789, 124_900_000, 7 * MS, 399 * MS]) {
    send({ type: "focus", focus: { plotCursor: t } });
    await Promise.resolve();
    if (seen.frame.plotReading.values === null) waits++;
    await framesUntil(() => seen.frame.plotReading.values);
    expect(seen.frame.plotReading).toEqual({ t, values: [String(Math.floor(t / 1000))] });
  }
  expect(waits).toBeGreaterThan(0);
  expect(sim.now).toBe(400 * MS);
});

test("a reading follows a new input", async () => {
  const { sim, send, seen, framesUntil } = await start(pageModel("door"), ["--watch", "door.openings"]);
  sim.seek(900 * MS);
  send({ type: "focus", focus: { plotCursor: 800 * MS } });
  await framesUntil(() => seen.frame.plotReading.values);
  expect(seen.frame.plotReading.values).toEqual(["0"]);
  sim.seek(100 * MS);
  sim.inject("door", "panel", "OPEN", { code: 1234 });
  sim.seek(900 * MS);
  await framesUntil(() => seen.frame.plotReading.values);
  expect(seen.frame.plotReading.values).toEqual(["1"]);
});

test("a zoomed line is marked as rough until its points are back", async () => {
  const { sim, send, seen, framesUntil } = await start(pageModel("busy"), ["--watch", "source.count"]);
  sim.seek(400 * MS);
  send({ type: "focus", focus: { plotRange: [100 * MS, 100 * MS + 9000] } });
  await Promise.resolve();
  expect(seen.frame.plots[0].rough).toBe(true);
  await framesUntil(() => !seen.frame.plots[0].rough);
  expect(seen.frame.plots[0].v[0]).toBe(100_000);
});

test("a file that takes many frames holds the run as it was when it was asked for", async () => {
  const flags = ["--watch", "source.count", "--for", "20ms"];
  const { sim, send, seen, framesUntil } = await start(pageModel("busy"), flags);
  sim.seek(20 * MS);
  send({ type: "saveSeries" });
  await framesUntil(() => seen.frame.savingSeries > 0.2);
  sim.reset();
  sim.unwatch("source.count");
  await framesUntil(() => seen.frame.savingSeries === null);
  const text = archecOutput(["sim", pageModel("busy"), ...flags, "--csv", "-"]);
  expect(seen.others.at(-1)).toMatchObject({ type: "file", text });
});

test("a file that is too large is refused with a cure", async () => {
  const model = temporaryModel(`component Wordy {
      var text: string = "${"a".repeat(50_000)}"
      var count: int32
      fn main() \`\`\`arche loop { wait 1ms; count += 1 } \`\`\`
    }
    system S { part p: Wordy }`);
  const { sim, send, seen, framesUntil } = await start(model, ["--watch", "p.text,p.count", "--for", "5s"]);
  sim.seek(5000 * MS);
  send({ type: "saveSeries" });
  await framesUntil(() => seen.frame.savingSeries === null);
  expect(seen.others.map(({ type }) => type)).toEqual(["notice", "notice"]);
  expect(seen.others[1].text).toMatch(/pass 200 MB after 3\.99\d s\. Go back to that time/);
});
