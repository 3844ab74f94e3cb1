// A seeded model in which jobs, `main`s, threads, frames and faults get in each other's way. Its times are multiples of
// 50 µs, so that many things happen at one instant.
import { Random } from "./random.ts";

export function randomPlatform(seed: number): string {
  const random = new Random(seed);
  const us = (least = 0): number => least + 50 * random.integer(0, 6);
  const wcet = (): string => random.pick(["", `{ wcet: ${us(50)}us }`, "{ wcet: 50us..300us }"]);
  const step = random.pick([
    `arche n += 1; consume ${us()}us; send tx P; if n % 3 == 0 { wait ${us()}us }; if n % 5 == 0 { goto B }`,
    `ts await consume(us(${us()})); send(self.tx, P({})); if (++self.n % 3 === 0) await wait(us(${us()}));`,
    `python\n    self.n += 1\n    await consume(us(${us()}))\n    send(self.tx, P())\n`,
  ]);
  const parts = random.integer(2, 5);
  const cores = random.integer(1, 3);
  const policy = random.pick(["priority", "priority  slice: 100us", "edf", "edf  slice: 100us", "cooperative"]);
  const threads = random.several(1, 7, (i) => {
    const extra = random.pick(["", "deadline: 700us", `cpu: c  core: ${random.integer(0, cores - 1)}`]);
    const timing = `period: ${500 * random.integer(1, 6)}us  offset: ${us()}us  priority: ${random.integer(0, 3)}`;
    return `thread t${i} { ${timing}  step: p[${random.integer(0, parts - 1)}].step  ${extra} }`;
  });
  const faults = random.several(1, 3, (i) => {
    const when = random.pick(["every: 3ms", `at: ${50 * random.integer(0, 200)}us`]);
    const what = random.pick(["crash: any p", "crash: p[0]", "freeze: any p", "partition: any p", "cut: p[0].tx"]);
    return `fault f${i} { ${when}  for: ${50 * random.integer(1, 30)}us  ${what} }`;
  });
  return `message P { n: uint8 }
message Q {}
component N {
  in rx: data receives P sends Q { priority: ${random.integer(0, 3)}  handler P -> answer }
  out tx: data sends P receives Q
  var n: int32
  persistent var boots: int32
  quantity x: float64
  equations { der(x) = 300 }
  fn main() \`\`\`arche boots += 1; loop { consume ${us()}us; wait ${us(400)}us; if rand() < 0.2 { goto A } } \`\`\`
  fn answer() ${wcet()} \`\`\`arche reply Q \`\`\`
  fn step() ${wcet()} \`\`\`${step} \`\`\`
  states {
    state A { on-enter \`\`\`arche consume ${us()}us \`\`\` }
    state B
    A -> B on Q
    B -> A on "after ${us(100)}us"
    B -> A when [x > 1] do \`\`\`arche x = 0 \`\`\`
  }
}
system S {
  part p[${parts}]: N
  for i in 0..${parts} { p[i].tx -> p[(i + 1) % ${parts}].rx { latency: ${us()}us  duplicate: 0.1 } }
}
deployment D for S {
  cpu c { parts: [${random.several(1, parts, (i) => `p[${i}]`)}]  cores: ${cores}  policy: ${policy}  switch: ${random.pick([0, 50])}us }
  ${random.chance(0.7) ? `bus b { kind: ${random.pick(["uart", "spi", "i2c"])}  bitrate: 1M  parts: [p] }` : ""}
  ${[...threads, ...faults].join("\n  ")}
}
`;
}
