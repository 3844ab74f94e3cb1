// A small network that is stiff, nonlinear and ringing: the ring modulator of the tests, against its published values.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../setup/paths.mjs";
import { besideOpenModelica } from "../openmodelica.mjs";

/** @param {string} path */
const read = (path) => readFileSync(join(root, path), "utf8");

export default function modulator() {
  /** @type {number[]} */
  const reference = JSON.parse(read("tests/network/ivp/published.json"))["ring-modulator"];
  return besideOpenModelica({
    name: "modulator",
    title: "modulator: the ring modulator for 1 ms (target: 1.5 times OpenModelica)",
    milliseconds: 1,
    model: read("tests/network/ivp/ring-modulator.arche"),
    modelica: read("tools/dev/bench/peers/ring_modulator.mo"),
    probes: reference.map((_, index) => [`problem.y${index + 1}`, `y[${index + 1}]`]),
    reference,
  });
}
