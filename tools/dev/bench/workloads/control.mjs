// Arithmetic: PID loops at 1 kHz, each on a plant that it integrates in ten substeps.
import { join } from "node:path";
import { buildFolder } from "../../setup/paths.mjs";
import { compare } from "../compare.mjs";
import { archec, cppPeer, nodePeer, system } from "../contenders.mjs";

const loop = `component Loop {
  param target: float64 = 1
  var x: float64  var v: float64  var sum: float64
  fn main() \`\`\`arche
    loop {
      wait 1ms
      let e = target - x
      sum += e * 0.001
      let u = clamp(40 * e + 20 * sum - 8 * v, -500, 500)
      for i in 0..10 { v += (u - 0.5 * v - 2 * x) * 0.0001; x += v * 0.0001 }
    }
  \`\`\`
}
`;

const parts = Array.from({ length: 100 }, (_, index) => `c${index}`);

function controlModel() {
  return loop + system(parts.map((part, index) => `part ${part}: Loop { target: ${index + 1} }`));
}

/**
 * The model counts nothing, but one period more or fewer would change the values, which must agree to the bit.
 * @param {import("../contenders.mjs").FinalValues} final
 * @param {number} milliseconds
 */
function read(final, milliseconds) {
  const values = parts.flatMap((part) => ["x", "v", "sum"].map((name) => Number(final[`${part}.${name}`])));
  return { work: parts.length * milliseconds, values };
}

export default async function control() {
  const common = { unit: "periods", milliseconds: 30_000 };
  await compare({
    ...common,
    title: "control: 100 PID loops at 1 kHz for 30 s (target: a fifth of C++)",
    ours: archec("control", controlModel(), read),
    peers: [cppPeer("C++ by hand", "control_floor.cpp")],
  });
  const inWebAssembly = archec("control", controlModel(), read, { program: join(buildFolder, "package", "archec.js") });
  await compare({
    ...common,
    title: "control: the same in Node, with the npm package's archec",
    ours: { ...inWebAssembly, name: "WebAssembly" },
    peers: [nodePeer("JavaScript by hand", "control_plain.mjs")],
  });
}
