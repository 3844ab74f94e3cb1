// Runs Python bodies here and in python3.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { archec, archecPath, temporaryModel } from "../support/archec.ts";
import type { NativeResult } from "../support/page.ts";

export const fenced = (body: string): string => `\`\`\`python\n${body}\n\`\`\``;

export function python3(args: string[], input: unknown) {
  const options = { input: JSON.stringify(input), encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  return JSON.parse(execFileSync("python3", ["-W", "ignore", ...args], options));
}

/** What each body prints in python3, then "error" if it raises. */
export const printedByPython = (bodies: string[]): string[][] =>
  python3([join(import.meta.dirname, "oracle.py")], bodies);

/** With a part for each body. */
export function modelOfBodies(bodies: string[]): string {
  const components = bodies.map(
    (body, index) => `component C${index} {
      var n: int64  var u: uint64  var x: float64  var v: int64[3]
      fn bump(k: int64) -> int64 ${fenced("self.n = (self.n + k) % 17\nreturn self.n - 8")}
      fn main() ${fenced(body)}
    }`,
  );
  const parts = bodies.map((_, index) => `part p${index}: C${index}`);
  return `${components.join("\n")}\nsystem S { ${parts.join(" ")} }`;
}

/** The same here, but an integer that outgrows 64 bits ends the lines with "outgrown". */
export function printedHere(bodies: string[], program = archecPath): string[][] {
  const model = temporaryModel(modelOfBodies(bodies));
  const { status, stdout, stderr } = archec(["sim", model, "--json"], { program });
  expect(status, stderr).toBeLessThan(2);
  const { events }: NativeResult = JSON.parse(stdout);
  const logs: string[][] = bodies.map(() => []);
  for (const event of events) {
    const kind = event.kind === "error" && event.text.includes("outgrows 64 bits") ? "outgrown" : event.kind;
    logs[Number(event.part.slice(1))].push(event.kind === "log" ? event.text : kind);
  }
  return logs;
}

export function expectSameAsPython(bodies: string[]): string[][] {
  const logs = printedHere(bodies);
  const expected = printedByPython(bodies);
  for (const [index, body] of bodies.entries()) expect(logs[index], body).toEqual(expected[index]);
  return logs;
}
