// What the tests of generated networks share.
import { archecOutput, temporaryModel } from "../support/archec.ts";

/** It has no resistance and no leak. `s` is its current when it conducts, and its voltage when it blocks. */
export const idealDiode = `component IdealDiode {
  port p: Pin  port n: Pin
  quantity s: float64
  equations { p.i + n.i = 0; p.v - n.v = if s < 0 then s else 0; p.i = if s < 0 then 0 else s }
}`;

/** From 1 to `usual`, or to ARCHE_SEEDS for a wider search. */
export function seeds(usual) {
  return Array.from({ length: Number(process.env.ARCHE_SEEDS || usual) }, (_, index) => index + 1);
}

/** Every decade is as likely. Three digits keep a failing model readable. */
export function between(random, low, high) {
  return Number((low * (high / low) ** random.next()).toPrecision(3));
}

/** Runs a system with these members, and gives a row for each time with a column for each name. */
export function samples(preamble, members, names, length, every) {
  const model = temporaryModel(`${preamble}\nsystem S {\n${members.join("\n")}\n}\n`);
  const csv = archecOutput(["sim", model, "--for", length, "--every", every, "--watch", names.join(","), "--csv", "-"]);
  const [, ...rows] = csv.trim().split("\n");
  return rows.map((row) => row.split(",").slice(1).map(Number));
}
