// The example's three planted bugs, each from a failing seed to its cause.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { archec, temporaryFolder } from "../support/archec.ts";

const RAFT = "examples/raft.arche";

function report(...flags: string[]) {
  return JSON.parse(archec(["test", RAFT, "--json", ...flags]).stdout);
}

const broken = ({ checks }) => checks.filter(({ ok }) => !ok).map(({ invariant }) => invariant);

test("the sound Raft passes 10,000 seeds, and reaches every state and transition", () => {
  const { status, stdout } = archec(["test", RAFT, "--seeds", "1..10000", "--quiet"]);
  expect([status, stdout]).toEqual([0, expect.stringContaining("10000 of 10000 case(s) passed")]);
  expect(report("--seeds", "1..5", "--coverage").coverage.unreached).toEqual([]);
});

/** Each says, from the steps alone, whether one of them is where the bug acts. */
const FAULTY_STEPS: Record<string, (steps: string[]) => boolean> = {
  ForgetsVote: (steps) => steps.some((text) => /starts.*votedFor \d → -1/.test(text)),
  // A vote, by a node whose log is not empty, for the candidate that then leads.
  TrustsAnyLog: (steps) => {
    const leader = /^node\[(\d)\].*Candidate → Beating/.exec(steps.at(-1))?.[1];
    return steps.some((text) => new RegExp(`gets ASK.*votedFor \\S+ → ${leader}.*read .*entries`).test(text));
  },
  // A leader commits on the word of one follower.
  CommitsEarly: (steps) => steps.some((text) => /gets ACK.*; commit \d+ → \d+/.test(text)),
};

describe.each(Object.keys(FAULTY_STEPS))("%s", (bug) => {
  const planted = ["--set", `bug=${bug}`];

  test("1,000 seeds find it, and --why shows the faulty step within 30 lines", () => {
    const { failed, why } = report(...planted, "--seeds", "1..1000", "--why");
    expect(failed).toBeGreaterThan(0);
    expect(FAULTY_STEPS[bug](why.steps.map(({ text }) => text))).toBe(true);
    const { stdout } = archec(["test", RAFT, ...planted, "--seeds", "1..1000", "--why", "--quiet"]);
    expect(stdout.slice(stdout.indexOf("Why ")).trimEnd().split("\n").length).toBeLessThanOrEqual(30);
  });

  test("the shrunk run fails the same check, and passes it without any one entry", () => {
    const file = join(temporaryFolder(), "shrunk.json");
    const { cases, shrunk } = report(...planted, "--seeds", "1..1000", "--shrink", file);
    const original = cases.find(({ verdict }) => verdict !== "pass");
    const check = original.checks.filter(({ ok }) => !ok).sort((a, b) => a.t - b.t)[0].invariant;
    const saved = JSON.parse(readFileSync(file, "utf8"));
    expect(shrunk).toMatchObject({ minimal: true, left: saved.inputs.length });
    expect(shrunk.left).toBeLessThan(shrunk.before / 4);

    const replay = (inputs: unknown[]) => {
      writeFileSync(file, JSON.stringify({ ...saved, inputs }));
      return report(...planted, "--inputs", file).cases[0];
    };
    expect(replay(saved.inputs).seed).toBe(original.seed);
    expect(broken(replay(saved.inputs))).toContain(check);
    for (const at of saved.inputs.keys())
      expect(broken(replay(saved.inputs.toSpliced(at, 1))), `${at}`).not.toContain(check);
  });
});
