// Stepping an imported FMU, beside FMPy. The FMU is small, so nearly all of the time is the importer's.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pythonWithFmpy, runOmc } from "../../setup/modelica.mjs";
import { root } from "../../setup/paths.mjs";
import { compare } from "../compare.mjs";
import { archec, benchPath, peerPath, system, timed } from "../contenders.mjs";

export default async function fmu() {
  const folder = benchPath("pasteuriser");
  cpSync(join(root, "examples", "pasteuriser"), folder, { recursive: true });
  await runOmc(folder, "build.mos");
  const python = await pythonWithFmpy();

  for (const count of [1, 4]) {
    // A controller gives the input, and has a condition on the output, so both pass through the network at each step.
    const model = `fmu Vat { file: "pasteuriser/Vat.fmu"  step: 1ms }
component Guard {
  in T: signal
  out heat: signal
  var share = 0.01
  equations { heat = share }
  states { state On  state Off { on-enter \`\`\`arche share = 0 \`\`\` }  On -> Off when [T > 90] }
}
${system([`part vat[${count}]: Vat  part guard[${count}]: Guard`, `for i in 0..${count} { guard[i].heat -> vat[i].heat  vat[i].T -> guard[i].T }`])}`;
    /** @type {(final: Record<string, unknown>, steps: number) => import("../compare.mjs").Result} */
    const read = (final, steps) => ({
      work: count * steps,
      values: Array.from({ length: count }, (_, index) => Number(final[`vat[${index}].T`])),
    });
    /** @type {(name: string, way: string) => import("../compare.mjs").Contender} */
    const peer = (name, way) => ({
      name,
      prepare: async () => async (steps) => {
        const args = [peerPath("fmpy_loop.py"), way, join(folder, "Vat.fmu"), String(count), String(steps)];
        const [seconds, ...values] = (await timed(python, args)).output.trim().split(" ").map(Number);
        return { work: count * steps, values, seconds };
      },
    });
    await compare({
      title: `fmu: ${count} of OpenModelica's, in steps of 1 ms`,
      unit: "steps",
      milliseconds: 250_000,
      ours: archec(`fmu-${count}`, model, read, { command: "run" }),
      peers: [peer("FMPy's simulate_fmu", "simulate"), peer("FMPy, in a loop by hand", "hand")],
    });
  }
}
