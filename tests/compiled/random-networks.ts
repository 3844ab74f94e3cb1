// Seeded networks whose equations use every kind of step, with rows of like ones that become vectors.
import { Random } from "../support/random.ts";

function term(random: Random, depth: number): string {
  if (depth === 0) return random.pick(["x", "y", "z", "u", "time", "0.7"]);
  const next = (): string => term(random, random.integer(0, depth - 1));
  return random.pick([
    () => `(${random.several(2, 7, () => `${random.pick(["", "-", "2.5 * "])}${next()}`).join(" + ")})`,
    () => `(${next()} * ${next()})`,
    () => `(${next()} / (2 + sin(${next()})))`,
    () => `${random.pick(["sin", "cos", "atan", "tanh", "abs"])}(${next()})`,
    () => `${random.pick(["min", "max"])}(${next()}, ${next()})`,
    () => `${random.pick(["sqrt", "ln", "log10"])}(2 + cos(${next()}))`,
    () => `pow(2 + sin(${next()}), 1.5) * exp(-tanh(${next()}))`,
    () => `${random.pick(["floor", "ceil", "round"])}(2.3 * time + 0.1)`,
    () => `(if time % 0.3 < 0.1 then ${next()} else ${next()})`,
    () => `Curve(${next()})`,
  ])();
}

function ladder(random: Random, name: string): string {
  const isUniform = random.chance(0.5);
  const stages = random.several(3, 45, (i) => {
    const [r, c] = [`${name}r${i}`, `${name}c${i}`];
    const before = i === 0 ? "source" : `${name}c${i - 1}`;
    return `part ${r}: Resistor { R: ${isUniform ? 1000 : random.integer(500, 2000)} }  part ${c}: Capacitor { C: 1e-4 }
${before}.p -- ${r}.p  ${r}.n -- ${c}.p  ${c}.n -- ground.p`;
  });
  return stages.join("\n");
}

export function randomNetwork(seed: number): string {
  const random = new Random(seed);
  const cells = random.integer(5, 40);
  return `import std.electrical
table Curve { x: [-2, 0, 1, 3]  y: [1, -1, 0.5, 2] }
component Tangle {
param gain = 1.0
quantity x: float64 = 0.5  quantity y: float64 = -1  quantity z: float64 = 0.1  quantity u: float64
quantity row: float64[${cells}]
var turns: int32
equations {
u * u * u + 2 * u = x + gain * y
${["x", "y", "z"].map((name) => `der(${name}) = gain * tanh(${term(random, 3)}) - ${name} + cos(5 * time)`).join("\n")}
der(row[0]) = x - row[0]
for i in 1..${cells} { der(row[i]) = row[i - 1] - row[i] + gain * row[i] * row[i - 1] / 9 - x }
}
states {
state Low
state High
Low -> High when [x > 0.3] do \`\`\`arche turns += 1 \`\`\`
High -> Low when [x < 0.1]
}
}
system S {
part one: Tangle  part other: Tangle { gain: 0.8 }
part source: VoltageSource { V: 5 }  part ground: Ground  source.n -- ground.p
${ladder(random, "a")}
${ladder(random, "b")}
${random.chance(0.5) ? "solver { step: 2ms }" : ""}
}
simulation { duration: 1s }\n`;
}
