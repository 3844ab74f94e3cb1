// What the JSON trace says of causes, and coverage as LCOV.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { archecOutput, temporaryFolder } from "../support/archec.ts";

const MODEL = `message GO {}
component A {
  var n: int32
  in rx: data receives GO
  out tx: data sends GO
  states {
    state One
    pseudo choice Which
    state Two
    state Three { on-enter \`\`\`arche send tx GO {}; n = 1 \`\`\` }
    state Four { on-enter \`\`\`arche goto Five \`\`\` }
    state Five
    state Never
    One -> Which on GO
    Which -> Never [n > 0]
    Which -> Two
    Two -> Three on "after 1s"
    Three -> Four when [n == 1]
  }
}
system S { part a: A  a.tx -> a.rx { latency: 1ms } }`;

const flags = ["sim", "m.arche", "--send", "1s a.rx GO", "--send", "3s a.rx GO", "--json"];

test("a state event has its trigger, and an ignored message its sender", () => {
  const { events } = JSON.parse(archecOutput(flags, { cwd: temporaryFolder({ "m.arche": MODEL }) }));
  const ofKind = (wanted: string) => events.filter(({ kind }) => kind === wanted);
  expect(ofKind("state").map(({ to, trigger }) => [to, trigger])).toEqual([
    ["One", null],
    ["Two", "GO"],
    ["Three", "after 1s"],
    ["Four", "when [n == 1]"],
    ["Five", "goto"],
  ]);
  expect(ofKind("ignored").map(({ from }) => from)).toEqual(["a.tx", "you"]);
});

test("LCOV has a line for each state and transition, counted over the seeds", () => {
  const cwd = temporaryFolder({ "m.arche": MODEL });
  const { coverage } = JSON.parse(archecOutput([...flags, "--seeds", "1..3", "--lcov", "out.info"], { cwd }));
  expect(coverage).toEqual({
    states: { reached: 5, all: 6 },
    transitions: { reached: 4, all: 5 },
    unreached: [
      { kind: "state", name: "Never, in A", at: "m.arche:13:11" },
      { kind: "transition", name: "Which → Never [n > 0], in A", at: "m.arche:15:5" },
    ],
  });
  const lines = readFileSync(join(cwd, "out.info"), "utf8").trimEnd().split("\n");
  const counts = [7, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18].map(
    (line) => `DA:${line},${[13, 15].includes(line) ? 0 : 3}`,
  );
  expect(lines.filter((line) => !line.startsWith("BRDA:"))).toEqual([
    "TN:",
    "SF:m.arche",
    "BRF:11",
    "BRH:9",
    ...counts,
    "LF:11",
    "LH:9",
    "end_of_record",
  ]);
});
