// Times several programs on the same work, checks that their results agree, and prints rates and ratios.
import { Failure } from "../setup/commands.mjs";
import { describeMissing } from "../setup/prerequisites.mjs";

/**
 * @typedef {object} Result
 * @property {number} work How many units were done.
 * @property {number[]} [values] What else must agree.
 * @property {number} [seconds] The time to count, if it is not the whole run's.
 *
 * @typedef {(milliseconds: number) => Promise<Result>} Runner Simulates that much time.
 *
 * @typedef {object} Contender
 * @property {string} name
 * @property {() => Promise<Runner>} prepare Compiles or writes what it needs. This is not timed.
 * @property {import("../setup/prerequisites.mjs").Prerequisite} [needs]
 * @property {number} [milliseconds] A shorter run, for one that is too slow for the whole.
 *
 * @typedef {object} Comparison
 * @property {string} title
 * @property {string} unit
 * @property {number} milliseconds The simulated time.
 * @property {Contender} ours
 * @property {Contender[]} peers
 * @property {number} [tolerance] By how much the values may differ. By default, not at all.
 * @property {number} [rounds] An odd number. A very short run needs more than the usual, or one busy spell decides it.
 *
 * @typedef {{ name: string, work: number, seconds: number, rate: number }} Row
 */

export const usualRounds = 5;

/**
 * @param {Comparison} comparison
 * @returns {Promise<Row[]>} Ours comes first.
 */
export async function compare({ title, unit, milliseconds, ours, peers, tolerance = 0, rounds = usualRounds }) {
  console.log(`\n${title}`);
  const reference = await ours.prepare();
  const expected = await reference(milliseconds);
  const entries = [];
  for (const contender of [ours, ...peers.filter(isAvailable)]) {
    const span = contender.milliseconds ?? milliseconds;
    entries.push({
      name: contender.name,
      span,
      runner: contender === ours ? reference : await contender.prepare(),
      expected: span === milliseconds ? expected : await reference(span),
      times: /** @type {number[]} */ ([]),
    });
  }

  // They take turns, so that a busy spell on the machine slows them alike.
  for (let round = 0; round < rounds; round++) {
    for (const entry of entries) {
      const start = performance.now();
      const result = await entry.runner(entry.span);
      entry.times.push(result.seconds ?? (performance.now() - start) / 1000);
      const difference = firstDifference(result, entry.expected, unit, tolerance);
      if (difference) throw new Failure(`${entry.name} disagrees with ${ours.name}: ${difference}`);
    }
  }

  const rows = entries.map(({ name, expected: { work }, times }) => {
    const seconds = median(times);
    return { name, work, seconds, rate: work / seconds };
  });
  printTable(rows, unit, ours.name, rounds);
  return rows;
}

/** @param {Contender} peer */
function isAvailable({ name, needs }) {
  if (!needs || needs.find()) return true;
  console.log(`${name} is left out: ${describeMissing(needs.name, needs.install())}`);
  return false;
}

/**
 * @param {Result} actual
 * @param {Result} expected
 * @param {string} unit
 * @param {number} tolerance
 */
function firstDifference({ work, values = [] }, { work: expectedWork, values: expected = [] }, unit, tolerance) {
  if (work !== expectedWork) return `${work} ${unit} against ${expectedWork}`;
  if (values.length !== expected.length) return `${values.length} values against ${expected.length}`;
  // Written so that a NaN differs.
  const index = values.findIndex((value, at) => !(Math.abs(value - Number(expected[at])) <= tolerance));
  return index < 0 ? undefined : `value ${index} is ${values[index]} against ${expected[index]}`;
}

/** @param {number[]} numbers An odd count of them. */
export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[(numbers.length - 1) / 2] ?? Number.NaN;
}

/**
 * @param {Row[]} rows
 * @param {string} unit
 * @param {string} ourName
 * @param {number} rounds
 */
function printTable(rows, unit, ourName, rounds) {
  const ourRate = Number(rows[0]?.rate);
  const figure = new Intl.NumberFormat("en", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
  const header = ["", unit, `seconds (median of ${rounds})`, "millions a second", `${ourName} / this`];
  const body = rows.map(({ name, work, seconds, rate }) => [
    name,
    work.toLocaleString("en"),
    ...[seconds, rate / 1e6, ourRate / rate].map(figure.format),
  ]);
  const table = [header, ...body];
  const widths = header.map((_, column) => Math.max(...table.map((cells) => cells[column]?.length ?? 0)));
  for (const cells of table) {
    const padded = widths.map((width, column) => cells[column]?.[column === 0 ? "padEnd" : "padStart"](width));
    console.log(`  ${padded.join("   ")}`);
  }
}
