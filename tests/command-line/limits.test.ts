// Models past a limit, natively under a memory cap of 2 GB, and in WebAssembly with its smaller stack.
import { describe, expect, test } from "vitest";
import { archec, archecPath, packageArchec, temporaryFolder } from "../support/archec.ts";

const brackets = `${"(".repeat(200_000)}1${")".repeat(200_000)}`;
const withMembers = (members: string) => `component C { ${members} }\nsystem S { part c: C }`;
const inBody = (language: string, code: string) => withMembers(`fn main() \`\`\`${language}\n${code}\n\`\`\``);
const levels = Array.from({ length: 40 }, (_, n) => `component L${n + 1} { part a: L${n}  part b: L${n} }`);

const PAST_A_LIMIT = [
  ["200,000 brackets", `const A = ${brackets}`, "nested more than 200 levels"],
  ["200,000 brackets in Python", inBody("python", `x = ${brackets}`), "nested more than 200 levels"],
  ["200,000 brackets in TypeScript", inBody("ts", `let x = ${brackets}`), "the limits are 200 brackets"],
  ["100,000 nested states", withMembers(`states { ${"state A { ".repeat(1e5)}${"}".repeat(1e5)} }`), "200 levels"],
  ["forty levels of two parts", `component L0 {}\n${levels.join("\n")}\nsystem S { part top: L40 }`, "1000000 parts"],
  ["an array of four billion", withMembers("var a: int32[4000000000]"), "from 1 to 1048576"],
  ["four billion parts", "component C {}\nsystem S { part c[4000000000]: C }", "from 0 to 1000000"],
];

describe.each([
  ["natively", "/bin/sh", ["-c", 'ulimit -v 2097152 && exec "$0" "$@"', archecPath]],
  ["in WebAssembly", packageArchec, []],
])("%s", (_, program, front) => {
  const simulate = (files) => archec([...front, "sim", "main.arche"], { program, cwd: temporaryFolder(files) });

  test.each(PAST_A_LIMIT)("%s: refused, with the place", (_, model, why) => {
    const { status, stderr } = simulate({ "main.arche": model });
    expect(stderr).toMatch(new RegExp(`^main.arche:\\d+:\\d+: error: .*${why}`));
    expect(status).toBe(2);
  });

  test("files that import each other are each read once", () => {
    const { status, stdout } = simulate({
      "main.arche": 'import "other.arche"\nimport "main.arche"\nsystem S { part c: C }',
      "other.arche": 'import "./main.arche"\ncomponent C { states { state Idle } }',
    });
    expect([status, stdout.trim()]).toEqual([0, "0.000 ms c: Idle"]);
  });
});
