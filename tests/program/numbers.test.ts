import { expect, test } from "vitest";
import { archecOutput, temporaryModel } from "../support/archec.ts";
import { Random } from "../support/random.ts";

function samples(): number[] {
  const random = new Random(1);
  const anyBits = (): number => {
    const words = Uint32Array.from([0, 0], () => random.integer(0, 2 ** 32 - 1));
    return new Float64Array(words.buffer)[0] as number;
  };
  const nearPowersOfTen = Array.from({ length: 60 }, (_, i) => Number(`1e${i - 30}`)).flatMap((power) => [
    power,
    power * (1 + Number.EPSILON),
    power * (1 - Number.EPSILON),
    -power * random.integer(1, 9999),
    power * random.next(),
  ]);
  const edges = [0, Number.MIN_VALUE, Number.MAX_VALUE, 2 ** 53, 2 ** 53 + 2, 2 ** 63, 2 ** 64, 2 ** -1022, 5e-7];
  return [...edges, ...nearPowersOfTen, ...random.several(5000, 5000, anyBits)].filter(Number.isFinite);
}

test("numbers are read exactly, and print as JavaScript prints them in logs and in JSON", () => {
  const numbers = samples();
  const model = temporaryModel(`component C {
    var all: float64[${numbers.length}] = [${numbers.map((number) => number.toExponential(20))}]
    fn main() \`\`\`arche for i in 0..len(all) { log "{all[i]}" } \`\`\`
  }
  system S { part c: C }`);
  const output = archecOutput(["sim", model, "--json"]);
  expect(JSON.parse(output).events.map((event: { text: string }) => event.text)).toEqual(numbers.map(String));
  expect(output.includes(`"c.all":${JSON.stringify(numbers)}`)).toBe(true);
});
