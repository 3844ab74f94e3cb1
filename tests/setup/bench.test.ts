import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { digitsNeeded, relativeError } from "../../tools/dev/bench/accuracy.mjs";
import { type Contender, compare, type Result } from "../../tools/dev/bench/compare.mjs";

let printed: string[];
beforeEach(() => {
  printed = [];
  vi.spyOn(console, "log").mockImplementation((line) => printed.push(line));
});
afterEach(() => vi.restoreAllMocks());

/** Does a million units of work a millisecond, and says that its runs took these times. */
function contender(name: string, times: number[], changes: Partial<Result> = {}): Contender {
  const runner = async (span: number) => ({ work: span * 1e6, values: [0.5], seconds: times.shift(), ...changes });
  return { name, prepare: async () => runner };
}

function against(peer: Contender, tolerance = 0) {
  const ours = contender("ours", [], { seconds: 2 });
  return compare({ title: "test", unit: "steps", milliseconds: 10, ours, peers: [peer], tolerance });
}

test("a ratio is of median rates", async () => {
  await against(contender("peer", [100, 4, 5, 3, 6]));
  expect(printed.at(-1)?.trim().split(/ +/)).toEqual(["peer", "10,000,000", "5.00", "2.00", "2.50"]);
});

test("a slow peer is checked and rated on its shorter run", async () => {
  const rows = await against({ ...contender("peer", [4, 4, 4, 4, 4]), milliseconds: 1 });
  expect(rows.map(({ rate }) => rate)).toEqual([5e6, 0.25e6]);
});

test.each([
  [{ work: 7 }, "7 steps against 10000000"],
  [{ values: [0.6] }, "value 0 is 0.6 against 0.5"],
  [{ values: [Number.NaN] }, "value 0 is NaN against 0.5"],
  [{ values: [] }, "0 values against 1"],
])("a peer whose result has %o fails the comparison", async (changes, difference) => {
  await expect(against(contender("peer", [], changes), 0.01)).rejects.toThrow(
    `peer disagrees with ours: ${difference}`,
  );
});

test("a missing peer is named with its install command, and left out", async () => {
  const needs = { name: "Peer 2", find: () => undefined, install: () => "get peer" };
  expect(await against({ ...contender("peer", []), needs })).toHaveLength(1);
  expect(printed).toContain("peer is left out: cannot find Peer 2. Install it with:\n  get peer");
});

test("an error is the largest share of a value's own reference, and a missing value has none", () => {
  expect(relativeError([101, -0.75], [100, -0.5])).toBe(0.5);
  expect(relativeError([100], [100, -0.5])).toBeNaN();
});

test.each([
  ["tighter than the default", { 6: 9, 6.5: Number.NaN, 7: 1, 7.5: 0 }, 7],
  ["looser than the default", { 4: 9, 4.5: 1, 5: 0, 5.5: 0, 6: 0 }, 4.5],
  ["not one that is met by luck", { 5: 0, 5.5: 9, 6: 0 }, 6],
])("the tolerance that matches a peer's error is the loosest: %s", async (_, errors, digits) => {
  expect(await digitsNeeded(async (each) => errors[each], 1)).toBe(digits);
});

test("a peer's error that no tolerance matches fails the comparison", async () => {
  await expect(digitsNeeded(async () => 2, 1)).rejects.toThrow("no tolerance down to 1e-11 gives an error of 1");
});
