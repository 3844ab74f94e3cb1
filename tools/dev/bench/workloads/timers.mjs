// Timers: machines that each toggle on a period of their own, so that few events share an instant.
import { compare } from "../compare.mjs";
import { archec, system, systemCPeer, total } from "../contenders.mjs";

const toggle = `component Toggle {
  param period: duration = 1ms
  var flips: int64 = 0
  states {
    state Off
    state On { on-enter \`\`\`arche flips += 1 \`\`\` }
    Off -> On on "after period"
    On -> Off on "after period"
  }
}
`;

export function timersModel(size = 10_000) {
  const periods = Array.from({ length: size }, (_, index) => 1000 + ((index * 37) % 9001));
  return toggle + system(periods.map((period, index) => `part t${index}: Toggle { period: ${period}us }`));
}

export default function timers() {
  return compare({
    title: "timers: 10,000 state machines toggle every 1 to 10 ms for 3 s",
    unit: "flips",
    milliseconds: 3000,
    ours: archec("timers", timersModel(), (final) => ({ work: total(final, "flips") })),
    peers: [systemCPeer("timers_systemc.cpp")],
  });
}
