// Arithmetic: PID loops at 1 kHz, each on a plant that it integrates in ten substeps.
import { modelInPage, scriptInPage, withBrowser } from "../browser.mjs";
import { compare } from "../compare.mjs";
import { archec, cppPeer, periodicParts } from "../contenders.mjs";

/**
 * @param {string} name
 * @param {string} body With its language.
 */
export function controlWith(name, body) {
  const loop = `component Loop {
  param target: float64 = 1
  var x: float64  var v: float64  var sum: float64
  fn main() \`\`\`${body}
  \`\`\`
}
`;
  return periodicParts(name, loop, 100, (index) => `Loop { target: ${index + 1} }`, ["x", "v", "sum"]);
}

export const controlLoops = controlWith(
  "control",
  `arche
    loop {
      wait 1ms
      let e = target - x
      sum += e * 0.001
      let u = clamp(40 * e + 20 * sum - 8 * v, -500, 500)
      for i in 0..10 { v += (u - 0.5 * v - 2 * x) * 0.0001; x += v * 0.0001 }
    }`,
);

export default async function control() {
  const common = { unit: "periods", milliseconds: 30_000 };
  await compare({
    ...common,
    title: "control: 100 PID loops at 1 kHz for 30 s (target: 2 times the time at most)",
    ours: archec(controlLoops.name, controlLoops.model, controlLoops.read),
    peers: [cppPeer("C++ by hand", "control_floor.cpp")],
  });
  await withBrowser((browser) =>
    compare({
      ...common,
      title: "control: the same in Chromium (target: 1.5 times the time at most)",
      ours: modelInPage(browser, controlLoops),
      peers: [scriptInPage(browser, "control_plain.mjs")],
    }),
  );
}
