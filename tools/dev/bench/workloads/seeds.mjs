// Seeds: one test plan under 1,000 seeds, on every core and on one.
import { writeFileSync } from "node:fs";
import { archecPath } from "../../setup/paths.mjs";
import { compare } from "../compare.mjs";
import { benchPath, timed } from "../contenders.mjs";

/** @param {number} milliseconds */
function model(milliseconds) {
  return `component Loop {
  var x: float64
  fn step() \`\`\`arche x += 0.01 * (1 - x + 0.1 * gauss()) \`\`\`
}
system Bench { part loop: Loop }
deployment Timed for Bench { thread control { period: 1ms  step: loop.step } }
test-plan TP {
  case TC {
    within 1s expect loop.x > 0.95
    from 1s to ${milliseconds}ms expect always: abs(loop.x - 1) < 0.1
  }
}
`;
}

/**
 * @param {string} name
 * @param {string[]} flags
 * @returns {import("../compare.mjs").Contender}
 */
function seedsWith(name, flags) {
  const file = benchPath("seeds.arche");
  return {
    name,
    prepare: async () => async (milliseconds) => {
      writeFileSync(file, model(milliseconds));
      const { output, seconds } = await timed(archecPath, ["sim", file, "--seeds", "1..1000", "--json", ...flags]);
      /** @type {{ passed: number, cases: { checks: { values: Record<string, number> }[] }[] }} */
      const { passed, cases } = JSON.parse(output);
      const values = cases.flatMap(({ checks }) => checks.flatMap((check) => Object.values(check.values)));
      return { work: passed, values, seconds };
    },
  };
}

export default function seeds() {
  return compare({
    title: "seeds: a noisy 1 kHz loop for 10 s, checked after every instant, under 1,000 seeds",
    unit: "cases",
    milliseconds: 10_000,
    ours: seedsWith("archec", []),
    peers: [seedsWith("archec --jobs 1", ["--jobs", "1"])],
  });
}
