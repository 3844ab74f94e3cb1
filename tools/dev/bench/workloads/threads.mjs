// Threads: CPUs at a load of 0.7, whose threads preempt each other at periods that seldom meet.
import { compare } from "../compare.mjs";
import { archec, system, systemCPeer, total } from "../contenders.mjs";

const cpus = Array.from({ length: 10 }, (_, cpu) => cpu);
const threads = cpus.flatMap((cpu) =>
  Array.from({ length: 20 }, (_, rank) => {
    const period = 1000 + 37 * cpu + 53 * rank * rank + 211 * rank;
    return { cpu, rank, name: `${cpu}_${rank}`, period, wcet: Math.floor((period * 35) / 1000) };
  }),
);

const model = `component Task {
  var steps: int64 = 0
  fn step() \`\`\`arche steps += 1 \`\`\`
}
${system(threads.map(({ name }) => `part p${name}: Task`))}
deployment Board for Bench {
${cpus.map((cpu) => `  cpu c${cpu} { parts: [${threads.flatMap((thread) => (thread.cpu === cpu ? `p${thread.name}` : []))}] }`).join("\n")}
${threads.map(({ name, rank, period, wcet }) => `  thread t${name} { period: ${period}us  offset: 0s  wcet: ${wcet}us  priority: ${-rank}  step: p${name}.step }`).join("\n")}
}
`;

export default function preemption() {
  /** @param {Record<string, unknown>} final */
  const read = (final) => ({
    work: total(final, "steps"),
    values: threads.map(({ name }) => Number(final[`t${name}.worst`])),
  });
  return compare({
    title: "threads: 20 preempting threads on each of 10 CPUs for 100 s",
    unit: "jobs",
    milliseconds: 100_000,
    ours: archec("threads", model, read, { command: "run" }),
    peers: [systemCPeer("threads_systemc.cpp")],
  });
}
