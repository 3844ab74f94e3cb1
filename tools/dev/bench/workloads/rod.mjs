// A large stiff network: a metre of copper, whose one end is heated in cycles and whose other is insulated.
import { system } from "../contenders.mjs";
import { besideOpenModelica } from "../openmodelica.mjs";

const cells = 400;
// Of one cell, with a section of a square centimetre.
const capacity = 345 / cells;
const conductance = 0.04 * cells;
// The end is at swing * (1 + sin(pace * time)).
const swing = 50;
const pace = 0.01;
const seconds = 10_000;
const probed = [10, 40, 100, 400];

const model = `import std.thermal
component End { port p: HeatPort  equations { p.T = ${swing} * (1 + sin(${pace} * time)) } }
${system([
  "part end: End",
  `part cell[${cells}]: HeatCapacitor { C: ${capacity} }`,
  `part link[${cells}]: Conductor { G: ${conductance} }`,
  "end.p -- link[0].a",
  `for i in 0..${cells} { link[i].b -- cell[i].p }`,
  `for i in 1..${cells} { cell[i - 1].p -- link[i].a }`,
])}`;

const modelica = `model Bench
  constant Real rate = ${conductance / capacity};
  Real T[${cells}](each start = 0, each fixed = true);
equation
  der(T[1]) = rate * (${swing} * (1 + sin(${pace} * time)) - 2 * T[1] + T[2]);
  for i in 2:${cells - 1} loop
    der(T[i]) = rate * (T[i - 1] - 2 * T[i] + T[i + 1]);
  end for;
  der(T[${cells}]) = rate * (T[${cells - 1}] - T[${cells}]);
end Bench;
`;

/**
 * The exact temperature at the end of the run, as a sum over the modes of the cells.
 * @param {number} cell From 1.
 */
function exact(cell) {
  const rate = conductance / capacity;
  let sum = 0;
  for (let mode = 0; mode < cells; mode++) {
    const angle = ((2 * mode + 1) * Math.PI) / (2 * cells + 1);
    const decay = 4 * rate * Math.sin(angle / 2) ** 2;
    const left = Math.exp(-decay * seconds);
    const fromStep = (1 - left) / decay;
    const fromSine =
      (decay * Math.sin(pace * seconds) + pace * (left - Math.cos(pace * seconds))) / (decay ** 2 + pace ** 2);
    sum += Math.sin(angle) * Math.sin(cell * angle) * (fromStep + fromSine);
  }
  return (4 * swing * rate * sum) / (2 * cells + 1);
}

export default function rod() {
  return besideOpenModelica({
    name: "rod",
    title: `rod: heat along ${cells} cells for ${seconds.toLocaleString("en")} s (target: ahead of OpenModelica)`,
    milliseconds: seconds * 1000,
    model,
    modelica,
    probes: probed.map((cell) => [`cell[${cell - 1}].T`, `T[${cell}]`]),
    reference: probed.map(exact),
    rounds: 25,
  });
}
