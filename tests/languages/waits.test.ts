// Waiting means the same in all three languages, also on a shared core, under crashes and freezes, and in a deadlock.
import { expect, test } from "vitest";
import { archec, temporaryModel } from "../support/archec.ts";
import { LANGUAGES, type Language, randomWaits } from "./random-waits.ts";

const SEEDS = Number(process.env.ARCHE_SEEDS ?? 20);

function traceOf(command: string, seed: number, language: Language): string[] {
  const { status, stdout, stderr } = archec([command, temporaryModel(randomWaits(seed, language)), "--for", "100ms"]);
  expect(status, stderr).toBeLessThan(2);
  // Places differ between the languages, and so does which body gives the note on `consume`.
  return stdout
    .split("\n")
    .flatMap((line) => (line.includes(": note: ") ? [] : line.replace(/ \([^(]*\.arche:.*/, "")));
}

test.each(["sim", "run"])("random systems give one trace under `%s`", (command) => {
  let all = "";
  for (let seed = 1; seed <= SEEDS; seed++) {
    const [first = [], ...others] = LANGUAGES.map((language) => traceOf(command, seed, language));
    for (const [index, other] of others.entries())
      expect(other, `seed ${seed} in ${LANGUAGES[index + 1]}`).toEqual(first);
    all += first.join("\n");
  }
  for (const sign of ["its call is over", "deferred X", "deadlock", " late", " none"]) expect(all).toContain(sign);
});
