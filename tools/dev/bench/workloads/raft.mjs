// A thousand ten-second runs of the Raft example: with and without its invariants, and through the npm package.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { archecPath, buildFolder, root } from "../../setup/paths.mjs";
import { compare } from "../compare.mjs";
import { benchPath, timed } from "../contenders.mjs";

const SEEDS = 1000;
const example = readFileSync(join(root, "examples", "raft.arche"), "utf8");
const withoutInvariants = example.replace(/^ {2}invariant .*(\n {4,}.*)*/gm, "");

/**
 * @param {{ passed: number, cases: { checks: { invariant?: string, t: number }[] }[] }} report
 * @returns {import("../compare.mjs").Result} With the time at which each run first commits.
 */
function resultOf({ passed, cases }) {
  return {
    work: passed,
    values: cases.flatMap(({ checks }) => checks.flatMap(({ invariant, t }) => (invariant ? [] : t))),
  };
}

/**
 * @param {string} name
 * @param {string} model
 * @returns {import("../compare.mjs").Contender}
 */
function native(name, model) {
  const file = benchPath(`raft-${model.length}.arche`);
  writeFileSync(file, model);
  return {
    name,
    prepare: async () => async () => {
      const { output, seconds } = await timed(archecPath, [
        "test",
        file,
        "--seeds",
        `1..${SEEDS}`,
        "--jobs",
        "1",
        "--json",
      ]);
      return { ...resultOf(JSON.parse(output)), seconds };
    },
  };
}

/** @type {import("../compare.mjs").Contender} */
const inPackage = {
  name: "the npm package, a call for each seed",
  async prepare() {
    const { compile } = await import(pathToFileURL(join(buildFolder, "package", "index.js")).href);
    const model = await compile(example, { platform: true });
    return async () => {
      const cases = Array.from({ length: SEEDS }, (_, at) => model.test({ seed: at + 1 }).cases[0]);
      return resultOf({ passed: cases.filter(({ verdict }) => verdict === "pass").length, cases });
    };
  },
};

export default function raft() {
  return compare({
    title:
      "raft: five nodes for 10 s under 1,000 seeds, on one core. Targets: 0.5 or more without invariants, 3 at most for the package",
    unit: "runs",
    milliseconds: 10_000,
    ours: native("archec", example),
    peers: [native("archec, without the invariants", withoutInvariants), inPackage],
  });
}
