// Growth: models that are large in one dimension each, at two sizes. A cost that grows faster than the model shows here
// long before a user meets it.
import { writeFileSync } from "node:fs";
import { Failure } from "../../setup/commands.mjs";
import { benchPath } from "../contenders.mjs";
import { footprint } from "../footprint.mjs";

const MOST_GROWTH = 15;

/**
 * @param {number} count
 * @param {(index: number) => string} write
 */
const each = (count, write, separator = "\n") =>
  Array.from({ length: count }, (_, index) => write(index)).join(separator);
/** @param {string} code */
export const body = (code, language = "arche") => `\`\`\`${language}\n${code}\n\`\`\``;
/** @param {string} members */
const onePart = (members) => `component Unit {\n${members}\n}\nsystem Bench { part unit: Unit }\n`;
/** @param {string} cases */
const counterWith = (cases) =>
  `${onePart(`param step: int32 = 1\nvar count: int32\nfn main() ${body("loop { count += step; wait 1ms }")}`)}
test-plan Plan {\n${cases}\n}`;

/** @typedef {Record<string, { size: number, flags?: string[], model: (size: number) => string }>} Dimensions */

/**
 * `size` is the smaller one. For machines, ten times it is near the limit on states or on nesting.
 * @type {Dimensions}
 */
const dimensions = {
  regions: {
    size: 600,
    model: (size) => `message TICK {}
component Clock { out tx: data sends TICK  fn main() ${body("loop { send tx TICK; wait 10ms }")} }
component Panel { in rx: data receives TICK  states { parallel state Lamps {
${each(size, (i) => `state Lamp${i} { state Off${i} state On${i}  Off${i} -> On${i} on TICK  On${i} -> Off${i} on TICK }`)}
} } }
system Bench { part clock: Clock  part panel: Panel  clock.tx -> panel.rx }`,
  },
  stateswhen: {
    size: 1900,
    model: (size) =>
      onePart(`var phase: int32
fn main() ${body(`loop { phase = (phase + 1) % ${size}; wait 100us }`)}
states {\n${each(size, (i) => `state At${i}  At${i} -> At${(i + 1) % size} when [phase == ${(i + 1) % size}]`)}\n}`),
  },
  depth: {
    size: 19,
    model: (size) => {
      /** @param {string} side */
      const nest = (side) => `${each(size, (i) => `state ${side}${i} {`, " ")} state ${side}Leaf ${"} ".repeat(size)}`;
      return onePart(`states {\n${nest("Left")}\n${nest("Right")}
LeftLeaf -> RightLeaf on "after 100us"\nRightLeaf -> LeftLeaf on "after 100us"\n}`);
    },
  },
  namesakes: {
    size: 490,
    model: (size) =>
      onePart(`states {
${each(size, (i) => `state Mode${i} { pseudo deep-history Back state Idle state Busy  Idle -> Busy on "after 100us" }`)}
${each(size, (i) => `Mode${i}.Busy -> Mode${(i + 1) % size}.Back on "after 100us"`)}\n}`),
  },
  pylocals: {
    size: 2000,
    model: (size) => {
      const lines = each(size, (i) => `v${i + 1} = v${i} + 1\nif v${i + 1} > 5:\n    self.count += 1`);
      return onePart(`var count: int64\nfn main() ${body(`v0 = 1\n${lines}`, "python")}`);
    },
  },
  enums: {
    size: 5000,
    model: (size) => `enum Code { ${each(size, (i) => `C${i}`, ", ")} }
${onePart(`var code: Code\nfn main() ${body(each(size, (i) => `code = Code.C${i}`))}`)}`,
  },
  fields: {
    size: 5000,
    model: (size) => `message WIDE { ${each(size, (i) => `f${i}: int32`, ", ")} }
${onePart(`out tx: data sends WIDE\nfn main() ${body(`send tx WIDE { ${each(size, (i) => `f${i}: ${i}`, ", ")} }`)}`)}`,
  },
  cases: {
    size: 2000,
    flags: ["--test"],
    model: (size) => counterWith(each(size, (i) => `case Case${i} { at 10ms expect unit.count > 0 }`)),
  },
  casesset: {
    size: 2000,
    flags: ["--test"],
    model: (size) =>
      counterWith(each(size, (i) => `case Case${i} { set unit.step = ${i + 1}\nat 10ms expect unit.count > 0 }`)),
  },
};

export default function growth() {
  return measureGrowth("growth: what ten times the size costs", dimensions);
}

/**
 * @param {string} title
 * @param {Dimensions} models
 */
export async function measureGrowth(title, models) {
  console.log(`\n${title} (target: ${MOST_GROWTH} times at most)`);
  const missed = [];
  for (const [name, { size, flags = ["--quiet"], model }] of Object.entries(models)) {
    /** @param {number} count */
    const cost = (count) => {
      const file = benchPath(`${name}-${count}.arche`);
      writeFileSync(file, model(count));
      return footprint(["sim", file, ...flags], benchPath("growth.txt"));
    };
    const small = await cost(size);
    const large = await cost(10 * size);
    const [time, memory] = [large.seconds / small.seconds, large.megabytes / small.megabytes];
    console.log(
      `  ${name.padEnd(10)} ${String(10 * size).padStart(6)} in ${large.seconds.toFixed(3)} s and ` +
        `${large.megabytes.toFixed(0)} MB: ${time.toFixed(1)} times the time, ${memory.toFixed(1)} times the memory`,
    );
    if (Math.max(time, memory) > MOST_GROWTH) missed.push(name);
  }
  if (missed.length > 0) throw new Failure(`these grow too fast: ${missed.join(", ")}`);
}
