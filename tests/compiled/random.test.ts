// Random models give one result, interpreted and compiled, natively and as WebAssembly. ARCHE_SEEDS widens the search.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { modelOfBodies } from "../languages/python-oracle.ts";
import { randomCollections } from "../languages/random-collections.ts";
import { randomExpressions } from "../languages/random-expressions.ts";
import { randomPlain } from "../languages/random-plain.ts";
import { randomPython } from "../languages/random-python.ts";
import { randomWaits } from "../languages/random-waits.ts";
import { seeds } from "../network/networks.ts";
import { archec, archecPath, packageArchec, temporaryFolder, temporaryModel } from "../support/archec.ts";
import { randomModel } from "../support/random-model.ts";
import { randomPlatform } from "../support/random-platform.ts";
import { randomBodies } from "./random-bodies.ts";
import { randomNetwork } from "./random-networks.ts";

const NODE_OPTIONS = `--import=${new URL("watch-modules.mjs", import.meta.url)}`;

const inModel = (makeBody) => (seed) => modelOfBodies(Array.from({ length: 20 }, (_, i) => makeBody(20 * seed + i)));

const KINDS = [
  ["bodies", 6, randomBodies],
  ["networks", 3, randomNetwork],
  ["machines", 3, (seed) => randomModel(seed).source],
  ["platforms", 1, randomPlatform],
  ["expressions", 1, (seed) => randomExpressions(seed, "arche", 4, 12)],
  ["Python", 1, inModel(randomPython)],
  ["Python's collections", 1, inModel(randomCollections)],
  ["waits", 1, (seed) => randomWaits(seed, "arche")],
  ["TypeScript", 1, (seed) => randomPlain(seed)],
];

test.each(KINDS.flatMap(([kind, usual, make]) => seeds(usual).map((seed) => [kind, seed, make])))(
  "random %s, seed %d",
  (_, seed, make) => {
    const model = temporaryModel(make(seed));
    const env = { NODE_OPTIONS, MODULES_LOG: join(temporaryFolder({ log: "" }), "log") };
    // A machine's reactions are compiled only when no trace is printed.
    for (const flags of [["--json"], ["--json", "--quiet"]]) {
      const expected = archec(["run", model, "--interpret", ...flags]);
      expect(expected.status, expected.stderr).toBeLessThan(2);
      for (const program of [archecPath, packageArchec]) {
        const actual = archec(["run", model, "--compile", ...flags], { program, env });
        expect(actual.stdout.split("\n")).toEqual(expected.stdout.split("\n"));
        expect(actual.stderr).toBe(expected.stderr);
      }
    }
    expect(new Set(readFileSync(env.MODULES_LOG, "utf8").trim().split("\n"))).toEqual(new Set(["made"]));
  },
);
