// A physical network: an RC ladder, beside ngspice at the same step, and beside a ladder ten times as long.
import { writeFileSync } from "node:fs";
import { locate, ngspice } from "../../setup/prerequisites.mjs";
import { compare } from "../compare.mjs";
import { archec, benchPath, system, timed } from "../contenders.mjs";

const stepsInAMillisecond = 10;

/** @param {number} stages */
function numbers(stages) {
  return Array.from({ length: stages }, (_, index) => index + 1);
}

/**
 * The work is the number of steps. Stage 5 is too near the source for the ladder's length to matter much.
 * @param {number} stages
 * @param {number} probed
 */
function ladderInArchec(stages, probed) {
  const lines = numbers(stages).map(
    (i) =>
      `part r${i}: Resistor { R: 1000 }  part c${i}: Capacitor { C: 1e-6 }  ` +
      `${i > 1 ? `c${i - 1}` : "src"}.p -- r${i}.p  r${i}.n -- c${i}.p  c${i}.n -- gnd.p`,
  );
  const head = "part src: VoltageSource { V: 1 }  part gnd: Ground  src.n -- gnd.p  solver { step: 100us }";
  const model = `import std.electrical\n${system([head, ...lines])}`;
  return archec(`ladder-${stages}`, model, (final, milliseconds) => ({
    work: milliseconds * stepsInAMillisecond,
    values: [Number(final[`c${probed}.v`])],
  }));
}

/**
 * @param {number} stages
 * @param {number} probed
 * @returns {import("../compare.mjs").Contender}
 */
function ladderInNgspice(stages, probed) {
  const cards = numbers(stages).map((i) => `R${i} n${i - 1} n${i} 1k\nC${i} n${i} 0 1u IC=0`);
  return {
    name: "ngspice",
    needs: ngspice,
    prepare: async () => async (milliseconds) => {
      const file = benchPath("ladder.cir");
      const analysis = [`.save v(n${probed})`, `.tran 100u ${milliseconds}m 0 100u uic`];
      const measure = `.meas tran probed find v(n${probed}) at=${milliseconds / 1000}`;
      writeFileSync(file, ["ladder", "V1 n0 0 1", ...cards, ...analysis, measure, ".end"].join("\n"));
      const { output, seconds } = await timed(locate(ngspice), ["-b", file]);
      return {
        work: milliseconds * stepsInAMillisecond,
        values: [Number(/probed\s*=\s*(\S+)/.exec(output)?.[1])],
        seconds,
      };
    },
  };
}

export default async function ladder() {
  const common = { unit: "steps", milliseconds: 10_000 };
  await compare({
    ...common,
    title: "ladder: 100 RC stages for 10 s, at a step of 100 us (target: 20 times ngspice)",
    ours: ladderInArchec(100, 50),
    peers: [ladderInNgspice(100, 50)],
    tolerance: 1e-5,
  });
  await compare({
    ...common,
    title: "ladder: what ten times the stages cost, loading included (target: 12 times at most)",
    ours: { ...ladderInArchec(100, 5), name: "100 stages" },
    peers: [{ ...ladderInArchec(1000, 5), name: "1,000 stages" }],
    tolerance: 0.03,
  });
}
