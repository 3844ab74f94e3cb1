// Messages: two-state machines pass tokens round a ring.
import { compare } from "../compare.mjs";
import { archec, cppPeer, nodePeer, system, systemCPeer, total } from "../contenders.mjs";

const node = `message TOKEN { hops: int64 }
component Node {
  param first: bool = false
  in rx: data receives TOKEN
  out tx: data sends TOKEN
  var seen: int64 = 0
  fn main() \`\`\`arche if first { send tx TOKEN } \`\`\`
  states {
    state Even
    state Odd
    Even -> Odd on TOKEN do \`\`\`arche seen += 1; send tx TOKEN { hops: hops + 1 } \`\`\`
    Odd -> Even on TOKEN do \`\`\`arche seen += 1; send tx TOKEN { hops: hops + 1 } \`\`\`
  }
}
`;

export function ringModel(size = 1000) {
  const indices = Array.from({ length: size }, (_, index) => index);
  const parts = indices.map((index) => `part n${index}: Node { first: ${index % 10 === 0} }`);
  const links = indices.map((index) => `n${index}.tx -> n${(index + 1) % size}.rx { latency: ${1 + (index % 7)}us }`);
  return node + system([...parts, ...links]);
}

export default function ring() {
  return compare({
    title: "ring: 1,000 state machines pass 100 tokens for 400 ms",
    unit: "deliveries",
    milliseconds: 400,
    ours: archec("ring", ringModel(), (final) => ({ work: total(final, "seen") })),
    peers: [
      systemCPeer("ring_systemc.cpp"),
      nodePeer("JavaScript by hand", "ring_generators.mjs"),
      { ...nodePeer("XState (10 ms)", "ring_xstate.mjs"), milliseconds: 10 },
      cppPeer("C++ by hand", "ring_floor.cpp"),
    ],
  });
}
