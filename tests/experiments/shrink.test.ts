// Small failures whose fewest causes are known.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { archec, temporaryFolder } from "../support/archec.ts";

const MODEL = `message N { n: int32 }
component Sender {
  var sent: int32
  out tx: data sends N
  in go: data receives N { on-receive \`\`\`arche sent += 1; send tx N { n: n } \`\`\` }
}
component Receiver {
  var got: int32
  var last: int32
  var isMuddled: bool
  var extra: int32
  in rx: data receives N { on-receive \`\`\`arche got += 1; isMuddled = isMuddled or n <= last; last = n; assert n != 99 \`\`\` }
}
system S {
  param loss: float64
  param twice: float64
  part a: Sender
  part b: Receiver
  a.tx -> b.rx { latency: 1ms  jitter: 3ms  loss: loss  duplicate: twice }
}
test-plan TP {
  case DELIVERS { for i in 1..21 { at i * 10ms do send(a.go, N(n=i)) }; at 1s expect b.got == 20 }
  case ONCE { for i in 1..21 { at i * 10ms do send(a.go, N(n=i)) }; invariant in-order: not b.isMuddled }
  case SUM { for i in 1..9 { at i * 1ms do b.extra = i; at i * 1ms do send(a.tx, N(n=90 + i + 1)) }; at 1s expect true }
}`;

function shrink(...flags: string[]) {
  const cwd = temporaryFolder({ "m.arche": MODEL });
  const path = join(cwd, "out.json");
  const { status, stdout, stderr } = archec(["sim", "m.arche", "--json", "--shrink", "out.json", ...flags], { cwd });
  const saved = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
  return { cwd, path, status, stderr, saved, ...JSON.parse(stdout) };
}

test("a case that needs its own messages keeps them, and one loss is left", () => {
  const { saved, shrunk, cwd } = shrink("--case", "DELIVERS", "--set", "loss=0.3");
  expect(saved).toEqual({
    format: 2,
    seed: 1,
    replaces: "faults",
    inputs: [{ t: expect.any(Number), kind: "loss", from: "a.tx", to: "b.rx", message: expect.any(Number) }],
  });
  expect(shrunk.reason).toContain("b.got = 19");
  const { events } = JSON.parse(
    archec(["sim", "m.arche", "--case", "DELIVERS", "--set", "loss=0.3", "--inputs", "out.json", "--json"], { cwd })
      .stdout,
  );
  const crossings = events.filter(({ from }) => from === "a.tx");
  expect(crossings.filter(({ kind }) => kind === "drop").map(({ t }) => t)).toEqual([saved.inputs[0].t]);
  expect(new Set(crossings.flatMap(({ t, arrive }) => (arrive ? arrive - t : [])))).toEqual(new Set([1e6]));
});

test("a duplicate is left with a message for it to befall, and the file replays without the case", () => {
  const { saved, cwd } = shrink("--case", "ONCE", "--set", "twice=0.9");
  expect(saved.inputs.map(({ kind }) => kind).sort()).toEqual(["duplicate", "send"]);
  const { final } = JSON.parse(
    archec(["sim", "m.arche", "--set", "twice=0.9", "--inputs", "out.json", "--json"], { cwd }).stdout,
  );
  expect(final).toMatchObject({ "a.sent": 1, "b.got": 2, "b.isMuddled": true });
});

test("an error is shrunk to the input that causes it", () => {
  const { saved } = shrink("--case", "SUM", "--fault", "1ms crash a", "--fault", "1ms restart a");
  expect(saved.inputs).toEqual([{ t: 8e6, kind: "emit", part: "a", port: "tx", msg: "N", payload: { n: 99 } }]);
});

test("with no failure, no file is written", () => {
  const { status, saved, stderr } = shrink("--case", "DELIVERS");
  expect([status, saved, stderr]).toEqual([0, undefined, expect.stringContaining("nothing to shrink")]);
});

test.each([
  [{ format: 1, inputs: [{ t: 0, kind: "loss", from: "a.tx", to: "b.rx", message: 1 }] }, 'needs "format": 2'],
  [{ format: 2, inputs: [] }, "`replaces` is missing"],
  [{ format: 2, replaces: "all", inputs: [] }, '"chance", "faults" or "actions"'],
  [
    { format: 2, replaces: "chance", inputs: [{ t: 0, kind: "loss", from: "b.rx", to: "a.tx", message: 1 }] },
    "no such link",
  ],
  [{ format: 2, replaces: "chance", inputs: [{ t: 0, kind: "loss", from: "a.tx", to: "b.rx" }] }, "counts from 1"],
  [{ format: 2, replaces: "chance", inputs: [{ t: 0, kind: "block", block: "x" }] }, "`archec run` has those"],
  [{ format: 1, inputs: [{ t: 0, kind: "assign", name: "loss", value: 1 }] }, "is not a var"],
])("%j is refused", (content, text) => {
  const cwd = temporaryFolder({ "m.arche": MODEL });
  writeFileSync(join(cwd, "in.json"), JSON.stringify(content));
  expect(archec(["sim", "m.arche", "--inputs", "in.json"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(text),
  });
});
