// Messages: two-state machines pass tokens round a ring.
import { compare } from "../compare.mjs";
import { archec, cppPeer, nodePeer, system, systemCPeer, total } from "../contenders.mjs";

const step = "on TOKEN do ```arche seen += 1; send tx TOKEN { hops: hops + 1 } ```";
const parity = `state Even
    state Odd
    Even -> Odd ${step}
    Odd -> Even ${step}`;

/**
 * @param {string} fields Of the token.
 * @param {string} states
 */
function node(fields, states) {
  return `message TOKEN { ${fields} }
component Node {
  param first: bool = false
  in rx: data receives TOKEN
  out tx: data sends TOKEN
  var seen: int64 = 0
  fn main() \`\`\`arche if first { send tx TOKEN } \`\`\`
  states {
    ${states}
  }
}
`;
}

/** @param {number} size */
function ringSystem(size) {
  const indices = Array.from({ length: size }, (_, index) => index);
  const parts = indices.map((index) => `part n${index}: Node { first: ${index % 10 === 0} }`);
  const links = indices.map((index) => `n${index}.tx -> n${(index + 1) % size}.rx { latency: ${1 + (index % 7)}us }`);
  return system([...parts, ...links]);
}

export function ringModel(size = 1000) {
  return node("hops: int64", parity) + ringSystem(size);
}

/** The same deliveries, with a second field in the token and a second region in the machine. */
export function ringWithRegions() {
  const regions = `parallel state Both { state Lamp { state Dark } state Parity { ${parity} } }`;
  return node("hops: int64, weight: float64", regions) + ringSystem(1000);
}

/** @param {import("../contenders.mjs").FinalValues} final */
export function countDeliveries(final) {
  return { work: total(final, "seen") };
}

/**
 * @param {string} name
 * @param {string} model
 */
export function ringContender(name, model) {
  return archec(name, model, countDeliveries);
}

export default function ring() {
  return compare({
    title: "ring: 1,000 state machines pass 100 tokens for 400 ms (target: 3 times SystemC)",
    unit: "deliveries",
    milliseconds: 400,
    ours: ringContender("ring", ringModel()),
    peers: [
      systemCPeer("ring_systemc.cpp"),
      nodePeer("JavaScript by hand", "ring_generators.mjs"),
      { ...nodePeer("XState (10 ms)", "ring_xstate.mjs"), milliseconds: 10 },
      cppPeer("C++ by hand", "ring_floor.cpp"),
    ],
  });
}
