// Times a network beside the program that OpenModelica compiles from the same equations, at that program's accuracy.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure, findProgram } from "../setup/commands.mjs";
import { runOmc } from "../setup/modelica.mjs";
import { digitsNeeded, relativeError, toleranceOf, usualDigits } from "./accuracy.mjs";
import { compare } from "./compare.mjs";
import { archec, benchPath, timed } from "./contenders.mjs";

/**
 * @typedef {import("./compare.mjs").Contender} Contender
 *
 * @typedef {object} Problem
 * @property {string} name
 * @property {string} title
 * @property {number} milliseconds
 * @property {string} model
 * @property {string} modelica A model called `Bench`.
 * @property {[ours: string, theirs: string][]} probes The final values that are compared.
 * @property {number} [rounds]
 * @property {number[]} [reference] What they should be. By default, OpenModelica's at a very tight tolerance.
 */

/** Its default comes first. Any of them may be the fastest. */
const methods = ["dassl", "ida", "cvode"];

/**
 * @param {Problem} problem
 * @returns {Promise<(method: string, digits: number) => Contender>}
 */
async function compile({ name, modelica, probes }) {
  const folder = benchPath(`${name}-openmodelica`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const [script, program] = [join(folder, "build.mos"), join(folder, "Bench")];
  writeFileSync(join(folder, "Bench.mo"), modelica);
  writeFileSync(
    script,
    `setCFlags(getCFlags() + " -O2"); loadFile("Bench.mo");
buildModel(Bench, outputFormat = "empty"); getErrorString();`,
  );
  const log = await runOmc(folder, script);
  if (!findProgram(program)) throw new Failure(`omc could not build ${name}\n${log}`);

  const names = probes.map(([, theirs]) => theirs);
  return (method, digits) => ({
    name: `OpenModelica's ${method} at ${toleranceOf(digits)}`,
    prepare: async () => async (milliseconds) => {
      // Output points cost it time, but cvode gives up when it takes many steps between two.
      const intervals = method === "cvode" ? 1000 : 1;
      const span = [`-stopTime=${milliseconds / 1000}`, `-stepSize=${milliseconds / 1000 / intervals}`];
      const flags = [
        `-inputPath=${folder}`,
        `-s=${method}`,
        `-tolerance=${toleranceOf(digits)}`,
        "-noemit",
        `-output=${names}`,
      ];
      // Starting the threads of its BLAS takes longer than they save.
      const { output, seconds } = await timed(program, [...span, ...flags], { OPENBLAS_NUM_THREADS: "1" });
      // After a failure it still prints its values, for the time that it reached.
      if (!output.includes("simulation finished successfully")) throw new Failure(`${method} gave up\n${output}`);
      const printed = new Map(
        [...output.matchAll(/([\w[\]]+)=([^,\s]+)/g)].map(([, key, value]) => [key, Number(value)]),
      );
      return { work: milliseconds, values: names.map((key) => printed.get(key) ?? Number.NaN), seconds };
    },
  });
}

/** @param {Problem} problem */
export async function besideOpenModelica(problem) {
  const { name, title, milliseconds, model, probes, rounds } = problem;
  const theirs = await compile(problem);
  /** @param {number} digits */
  const ours = (digits) => ({
    ...archec(name, model, (final) => ({ work: milliseconds, values: probes.map(([key]) => Number(final[key])) }), {
      flags: ["--set", `solver.tolerance=${toleranceOf(digits)}`],
    }),
    name: `archec at ${toleranceOf(digits)}`,
  });
  /** @param {Contender} contender */
  const valuesOf = async ({ prepare }) => (await (await prepare())(milliseconds)).values ?? [];
  const reference = problem.reference ?? (await valuesOf(theirs("dassl", 12)));
  /** @type {Map<string, number>} */
  const errors = new Map();
  /** @param {Contender} contender */
  const errorOf = async (contender) => {
    const error = errors.get(contender.name) ?? relativeError(await valuesOf(contender), reference);
    errors.set(contender.name, error);
    return error;
  };

  const pairs = [];
  for (const peer of methods.map((method) => theirs(method, usualDigits))) {
    pairs.push({ peer, digits: await digitsNeeded((each) => errorOf(ours(each)), await errorOf(peer)) });
  }
  const otherDigits = new Set(pairs.map(({ digits }) => digits).filter((digits) => digits !== usualDigits));
  const peers = [...[...otherDigits].map(ours), ...pairs.map(({ peer }) => peer)];
  // The errors below say how well they agree. This only catches a peer that solves another problem.
  const tolerance = 0.05 * Math.max(...reference.map(Math.abs));
  const rows = await compare({
    title,
    unit: "simulated ms",
    milliseconds,
    ours: ours(usualDigits),
    peers,
    tolerance,
    rounds,
  });

  /** @param {Contender} contender */
  const secondsOf = (contender) => Number(rows.find((row) => row.name === contender.name)?.seconds);
  /** @param {Contender} contender */
  const describe = async (contender) => `${contender.name} (error ${(await errorOf(contender)).toExponential(1)})`;
  for (const { peer, digits } of pairs) {
    const ratio = secondsOf(peer) / secondsOf(ours(digits));
    console.log(`  ${await describe(ours(digits))} is ${ratio.toFixed(2)} times as fast as ${await describe(peer)}`);
  }
}
