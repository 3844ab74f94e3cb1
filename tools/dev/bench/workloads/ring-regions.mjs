// The ring again, with regions and a larger token, to show that the plain ring's speed is no special case.
import { compare } from "../compare.mjs";
import { ringContender, ringModel, ringWithRegions } from "./ring.mjs";

export default async function ringRegions() {
  const [withRegions, plain] = await compare({
    title: "ring-regions: the ring with a second region and a second field (target: 1.4 times the time at most)",
    unit: "deliveries",
    milliseconds: 400,
    ours: ringContender("ring-regions", ringWithRegions()),
    peers: [{ ...ringContender("ring", ringModel()), name: "the plain ring" }],
  });
  console.log(`  ${(Number(withRegions?.seconds) / Number(plain?.seconds)).toFixed(2)} times the time`);
}
