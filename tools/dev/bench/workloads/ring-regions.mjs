// The ring again, with regions and a larger token, to show that the plain ring's speed is no special case.
import { compare } from "../compare.mjs";
import { systemCPeer } from "../contenders.mjs";
import { ringContender, ringModel, ringWithRegions } from "./ring.mjs";

export default function ringRegions() {
  return compare({
    title: "ring-regions: the ring with a second region and a second field (target: 2.2 times SystemC)",
    unit: "deliveries",
    milliseconds: 400,
    ours: ringContender("ring-regions", ringWithRegions()),
    peers: [systemCPeer("ring_systemc.cpp"), { ...ringContender("ring", ringModel()), name: "the plain ring" }],
  });
}
