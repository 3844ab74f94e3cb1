// A pass says what it takes no account of, in every form of the report.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { archec, temporaryFolder } from "../support/archec.ts";

const MODEL = `component A { var n: int32  var last: duration = 2ms
  fn tick() { wcet: 1ms } \`\`\`arche n += 1 \`\`\` }
system S { part a: A }
deployment D for S {
  cpu mcu { parts: [a] }
  bus can { }
  fault stuck { }
  thread t { period: 10ms  step: a.tick }
}
test-plan TP { case TC { at 10ms expect a.n == 1 and a.last > 1ms } }`;

const IGNORED = [
  { at: "m.arche:2:15", text: "the wcet of A.tick: a body takes no time" },
  { at: "m.arche:5:3", text: "the cpu block mcu" },
  { at: "m.arche:6:3", text: "the bus block can" },
  { at: "m.arche:7:3", text: "the fault block stuck" },
].map(({ at, text }) => ({ at, text: `${text}; \`archec run\` simulates it` }));
const LINES = IGNORED.map(({ at, text }) => `    ${at}: not simulated: ${text}\n`).join("");

test("a pass names the wcet, cpu, bus and fault that it ignored", () => {
  const cwd = temporaryFolder({ "m.arche": MODEL });
  const sim = (...flags: string[]) => archec(["sim", "m.arche", ...flags], { cwd });
  const summary = "1 of 1 case(s) passed, 1 of them with something not simulated\n";
  expect(sim("--junit", "r.xml")).toMatchObject({
    status: 0,
    stdout: `Test cases\n✓ TP TC (10.000 ms)\n${LINES}${summary}`,
  });
  expect(readFileSync(join(cwd, "r.xml"), "utf8")).toContain(
    `<system-out>${LINES.replaceAll("\n", "&#10;")}</system-out>`,
  );
  expect(sim("--test", "--quiet").stdout).toBe(`Test cases\n${summary}`);
  expect(sim("--seeds", "1..3").stdout).toContain(`3 of 3 seed(s)\n${LINES}3 of 3`);
  expect(sim("--case", "TC").stderr).toContain(`✓ TP TC (10.000 ms)\n${LINES}`);
  expect(JSON.parse(sim("--test", "--json").stdout).cases).toMatchObject([
    { verdict: "pass", reason: null, notSimulated: IGNORED, checks: [{ values: { "a.last": 2_000_000 } }] },
  ]);
});

test("a flag's name in another Unicode form is explained", () => {
  const cwd = temporaryFolder({ "m.arche": "component A { var caf\u00e9: int32 } system S { part a: A }" });
  for (const flags of [
    ["--watch", "a.cafe\u0301"],
    ["--set", "a.cafe\u0301=1"],
  ]) {
    expect(archec(["sim", "m.arche", ...flags], { cwd }).stderr).toContain("differ only in their Unicode form");
  }
});
