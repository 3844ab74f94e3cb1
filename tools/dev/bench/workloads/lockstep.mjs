// Lockstep: one reading and one command in each period, with a plant that does nothing else.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { archecPath, root } from "../../setup/paths.mjs";
import { compare } from "../compare.mjs";
import { benchPath, cppPeer, system, timed } from "../contenders.mjs";

const plant = join(root, "tools", "dev", "bench", "peers", "trivial_plant.py");

const model = `message LEVEL { v: int32 }
sensor Probe { out out: data sends LEVEL }
actuator Pump { in cmd: data receives LEVEL }
component Control {
  var seen: int32
  in level: data receives LEVEL { handler LEVEL -> step }
  out cmd: data sends LEVEL
  fn step(v: int32) \`\`\`arche
    seen = v
    send cmd LEVEL { v: v + 1 }
  \`\`\`
}
${system(["part probe: Probe", "part control: Control", "part pump: Pump", "probe.out -> control.level", "control.cmd -> pump.cmd"])}`;

/** @type {import("../compare.mjs").Contender} */
const ours = {
  name: "archec",
  async prepare() {
    const file = benchPath("lockstep.arche");
    writeFileSync(file, model);
    return async (milliseconds) => {
      const args = ["sim", file, "--plant", plant, "--for", `${milliseconds}ms`, "--quiet", "--json"];
      const { output, seconds } = await timed(archecPath, args);
      return { work: JSON.parse(output).final["control.seen"], seconds };
    };
  },
};

export default function lockstep() {
  return compare({
    title: "lockstep: 50,000 periods with a trivial plant in Python",
    unit: "periods",
    milliseconds: 50_000,
    ours,
    peers: [cppPeer("bare pipes", "pipe_floor.cpp", ["-std=c++20", `-DPLANT=${JSON.stringify(plant)}`])],
  });
}
