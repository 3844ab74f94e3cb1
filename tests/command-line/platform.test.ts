// The files of `archec run`: a Perfetto trace, a VCD with threads, and inputs with faults.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { archec, archecOutput, packageArchec, temporaryFolder } from "../support/archec.ts";

const MODEL = `message M { n: uint8 }
component A {
  out tx: data sends M
  fn quick() { wcet: 1ms } \`\`\`arche send tx M { n: 7 } \`\`\`
  fn slow() { wcet: 4ms } \`\`\`arche log "a \\"quoted\\" <word>" \`\`\`
}
component B {
  in rx: data receives M
  states { state Off  state On
    Off -> On on M }
}
system S { part a: A  part b: B
  a.tx -> b.rx }
deployment D for S {
  cpu mcu { parts: [a] }
  thread fast { period: 4ms  offset: 2ms  step: a.quick  priority: 1 }
  thread lazy { period: 20ms  offset: 0s  deadline: 4500us  step: a.slow }
  bus wire { kind: spi  bitrate: 3M  parts: [a, b] }
}`;

function written(flag, flags = [], program = undefined) {
  const cwd = temporaryFolder({ "m.arche": MODEL });
  archecOutput(["run", "m.arche", "--for", "6500us", ...flags, flag, "out"], { cwd, program });
  return readFileSync(join(cwd, "out"), "utf8");
}

/** Each track's events, by the names that the file gives its process and its thread. */
function tracksOf(text) {
  const events = JSON.parse(text).traceEvents;
  const nameOf = (kind, { pid, tid }) =>
    events.find((meta) => meta.name === kind && meta.pid === pid && (kind === "process_name" || meta.tid === tid)).args
      .name;
  const tracks = {};
  for (const event of events.filter(({ ph }) => ph !== "M").sort((a, b) => a.ts - b.ts)) {
    const track = `${nameOf("process_name", event)}/${nameOf("thread_name", event)}`;
    tracks[track] = [
      ...(tracks[track] ?? []),
      `${event.ph} ${event.ts}${event.ph === "X" ? `+${event.dur}` : ""} ${event.name}`,
    ];
  }
  return tracks;
}

test("--perfetto has the jobs, frames, states and messages, in microseconds", () => {
  expect(tracksOf(written("--perfetto"))).toEqual({
    "Cores/mcu": ["X 0+2000 lazy", "X 2000+1000 fast", "X 3000+2000 lazy", "X 6000+500 fast"],
    "Threads/fast": ["i 2000 release", "X 2000+1000 running", "i 6000 release", "X 6000+500 running"],
    "Threads/lazy": [
      "i 0 release",
      "X 0+2000 running",
      "X 2000+1000 preempted",
      "X 3000+2000 running",
      "i 4500 missed deadline",
    ],
    "Buses/wire": ["X 3000+2.667 a M"],
    "States/b": ["X 0+3002.667 Off", "X 3002.667+3497.333 On"],
    "Parts/a": ["X 3000+0 M", "s 3000 M", 'i 5000 a: log a "quoted" <word>'],
    "Parts/b": ["X 3002.667+0 M", "f 3002.667 M"],
  });
});

test("a crash ends its jobs and states in the Perfetto file", () => {
  const tracks = tracksOf(written("--perfetto", ["--fault", "1ms crash a b"]));
  expect([tracks["Cores/mcu"], tracks["States/b"]]).toEqual([["X 0+1000 lazy"], ["X 0+1000 Off"]]);
});

test("the npm package's command writes the same files", () => {
  for (const flag of ["--perfetto", "--vcd", "--csv"]) expect(written(flag, [], packageArchec)).toBe(written(flag));
});

test("--vcd has what each thread does", () => {
  const vcd = written("--vcd");
  const code = /\$scope module lazy \$end\s+\$var \S+ \d+ (\S+) status/.exec(vcd)[1];
  let time = 0;
  const changes = vcd.split("\n").flatMap((line) => {
    if (line.startsWith("#")) time = Number(line.slice(1));
    return line.startsWith("s") && line.endsWith(` ${code}`) ? [`${time / 1e6} ${line.slice(1).split(" ")[0]}`] : [];
  });
  expect(changes).toEqual(["0 running", "2 preempted", "3 running", "5 idle"]);
});

test("faults in a file of inputs do what the flags do, and a wrong one is refused with its place", () => {
  const inputs = [
    { t: 1_000_000, kind: "fault", fault: "freeze", targets: ["a"] },
    { t: "2500us", kind: "fault", fault: "resume", targets: ["a"] },
    { t: 3_000_000, kind: "fault", fault: "cut", targets: ["wire"] },
  ];
  const wrong = [inputs[0], { ...inputs[1], targets: ["c"] }];
  const cwd = temporaryFolder({
    "m.arche": MODEL,
    "in.json": JSON.stringify(inputs),
    "wrong.json": JSON.stringify(wrong),
  });
  const run = (...flags) => archec(["run", "m.arche", "--for", "20ms", ...flags], { cwd });
  const flagged = run("--fault", "1ms freeze a", "--fault", "2500us resume a", "--fault", "3ms cut wire");
  expect(flagged.stdout).toContain("the way is cut");
  expect(run("--inputs", "in.json")).toEqual(flagged);
  expect(run("--inputs", "wrong.json")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/wrong.json.*2.*no part `c`/),
  });
});
