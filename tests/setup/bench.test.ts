import { afterEach, beforeEach, expect, test, vi } from "vitest";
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
