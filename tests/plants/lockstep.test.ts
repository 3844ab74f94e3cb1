// The plant protocol, against a real process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { archec, archecPath, root, temporaryFolder } from "../support/archec.ts";
import { runNatively, usePages } from "../support/page.ts";
import { simulate, tankFolder } from "./support.ts";

const ms = 1_000_000;

function tank(flags: string[], plant = "echo_plant.py", cwd = tankFolder()) {
  const result = simulate(["tank.arche", "--plant", plant, ...flags], { cwd });
  const requests = result.stderr.split("\n").filter((line) => line.startsWith('{"op"'));
  return { ...result, cwd, requests };
}

function levels(events) {
  return events.filter((e) => e.kind === "input" && e.from === "probe.out").map((e) => [e.t / ms, e.payload.v]);
}

function startedProcesses(folder: string): number[] {
  return readFileSync(join(folder, "pids"), "utf8").trim().split(/\s+/).map(Number);
}

/** A process whose parent has gone may stay listed as a zombie. */
function isRunning(pid: number): boolean {
  try {
    return !/^\d+ \(.*\) [ZX]/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

async function expectNoProcessLeft(folder: string) {
  await expect.poll(() => startedProcesses(folder).filter(isRunning), { timeout: 5000 }).toEqual([]);
}

describe("lockstep", () => {
  test("the requests are exactly the protocol's, and a command acts in the step in which it arrives", () => {
    const { requests, events, status } = tank(["--for", "5ms", "--seed", "7", "--keyframe", "full"]);
    expect(requests).toEqual([
      '{"op":"start","format":1,"seed":7,"keyframe":"full"}',
      '{"op":"step","t":0,"until":2000000,"commands":[{"to":"pump.cmd","msg":"LEVEL","payload":{"v":1},"arrive":500000}]}',
      '{"op":"step","t":2000000,"until":4000000,"commands":[{"to":"pump.cmd","msg":"LEVEL","payload":{"v":2},"arrive":2500000}]}',
      '{"op":"stop"}',
    ]);
    expect([status, levels(events)]).toEqual([
      0,
      [
        [0, 0],
        [2, 1],
        [4, 2],
      ],
    ]);
  });

  test("a time past 2^53 ns is a string, in both directions", () => {
    const cwd = temporaryFolder({
      "slow.arche": `message GO {}
        component Control { out cmd: data sends GO  fn main() \`\`\`arche wait 200d; send cmd GO {} \`\`\` }
        component Pump { in cmd: data receives GO }
        system S { part control: Control  part pump: Pump  control.cmd -> pump.cmd }`,
      "slow.py": [
        "import sys",
        "for line in sys.stdin:",
        "    sys.stderr.write(line)",
        `    print('{"period": "15552000000000000", "actuators": ["pump.cmd"]}', flush=True)`,
      ].join("\n"),
    });
    const { stderr } = simulate(["slow.arche", "--plant", "slow.py", "--for", "365d"], { cwd });
    expect(stderr.split("\n").filter((line) => line.includes('"step"'))).toEqual([
      '{"op":"step","t":0,"until":"15552000000000000","commands":[]}',
      '{"op":"step","t":"15552000000000000","until":"31104000000000000","commands":[{"to":"pump.cmd","msg":"GO","payload":{},"arrive":"17280000000000000"}]}',
    ]);
  });

  test.each([
    ["0s", "0s", [0, 1, 2, 3], 0],
    ["1ms", "999999ns", [0, 1, 2, 3], 2 * ms - 1],
    ["1ms", "1ms", [0, 0, 1, 1], 2 * ms],
  ])(
    "latencies of %s and %s count once, and a period's end belongs to the next",
    (sensor, actuator, values, arrive) => {
      const delays = ["--set", `probe.delay=${sensor}`, "--set", `pump.delay=${actuator}`];
      const { events, requests } = tank(["--for", "6ms", ...delays]);
      expect(levels(events).map(([, value]) => value)).toEqual(values);
      expect(requests.flatMap((line) => JSON.parse(line).commands ?? [])[0].arrive).toBe(arrive);
    },
  );

  test("a period that no float holds does not drift, and the last one counts", () => {
    const cwd = temporaryFolder({
      "tank.arche": readFileSync(join(root, "tests/plants/tank.arche"), "utf8").replace("= 4ms", "= 100ms"),
      "echo_plant.py": readFileSync(join(root, "tests/plants/echo_plant.py"), "utf8").replace(
        "2_000_000",
        "100_000_000",
      ),
    });
    const { events } = tank(["--for", "100s"], "echo_plant.py", cwd);
    expect(levels(events)).toEqual(Array.from({ length: 1001 }, (_, period) => [100 * period, period]));
  });

  test("at one time come the model's events, then all the readings, then what they cause, then inputs", () => {
    const { events } = tank(["--for", "4ms", "--send", '4ms control.slow LEVEL {"v":9}']);
    expect(events.filter((e) => e.t === 4 * ms).map((e) => `${e.kind} ${e.from ?? e.text}`)).toEqual([
      "log own event",
      "input probe.out",
      "send probe.out",
      "input probe.slow",
      "send probe.slow",
      "send control.cmd",
      "log slow 2",
      "send you",
      "log slow 9",
    ]);
  });

  test("a part that the plant stands in for runs nothing, and a port keeps to its own period", () => {
    const { events } = tank(["--for", "8ms"]);
    expect(events.filter((e) => e.part === "probe" || e.part === "pump")).toEqual([]);
    expect(events.filter((e) => e.kind === "input" && e.from === "probe.slow").map((e) => e.t / ms)).toEqual([0, 4, 8]);
    expect(tank(["--set", "probe.slowness=3ms"]).stderr).toContain("make it a multiple of the plant");
  });

  test("a series has a row at each reading, and none just before it", () => {
    const args = ["sim", "tank.arche", "--plant", "echo_plant.py", "--for", "4ms", "--csv", "-"];
    const { stdout } = archec([...args, "--watch", "control.seen"], { cwd: tankFolder() });
    expect(stdout.trim().split(/\r?\n/)).toEqual(["t,control.seen", "0,0", "0.002,1", "0.004,2"]);
  });

  test("each case has a fresh plant, and its lines come after the readings", () => {
    const { cases, requests } = tank(["--test", "--jobs", "1"]);
    expect(cases.map((each) => each.reason ?? each.verdict)).toEqual(Array(5).fill("pass"));
    const starts = requests.map((line) => JSON.parse(line)).filter((request) => request.op === "start");
    expect(starts.map((start) => start.keyframe)).toEqual([null, "full", null, null, null]);
  });

  test("a plant may write blank lines, and anything but readings after the stop", () => {
    const { status, events } = tank(["--for", "6ms"], "echo_plant.py takes-leave");
    expect([status, events]).toEqual([0, tank(["--for", "6ms"]).events]);
  });

  test("a file's name is not read by the shell, and ARCHE_PYTHON chooses its Python", () => {
    const cwd = tankFolder();
    const name = "it's a $(plant).py";
    renameSync(join(cwd, "echo_plant.py"), join(cwd, name));
    expect(tank(["--for", "0s"], name, cwd).status).toBe(0);
    const other = simulate(["tank.arche", "--plant", name], { cwd, env: { ARCHE_PYTHON: "/no/python" } });
    expect(other.status).toBe(1);
    expect(other.stderr).toContain("/no/python");
  });
});

describe("a plant that fails", () => {
  test.each([
    ["exits", "exited with status 3"],
    ["crashes", "was killed by signal 9"],
    ["hangs", "stayed silent past the timeout of 2s"],
    ["chatter", "not a JSON object: Loading..."],
    ["truncated", "malformed line"],
    ["misspelt", "did you mean `messages`?"],
    ["unknown-port", "the port `probe.ot` is unknown"],
    ["unlisted-port", "not among the `sensors`"],
    ["wrong-payload", "LEVEL.v must be a whole number"],
    ["reports", "the tank burst"],
  ])("one that %s is explained, with the trace so far and no process left", async (fault, text) => {
    const timeout = fault === "hangs" ? ["--plant-timeout", "2s"] : [];
    const { status, stderr, events, cwd } = tank(timeout, `echo_plant.py ${fault}`);
    expect(stderr).toContain("in the step to 6.000 ms");
    expect(stderr).toContain(text);
    expect([status, levels(events).length]).toEqual([1, 3]);
    await expectNoProcessLeft(cwd);
  });

  test.each([
    ["twice", "10ms", "in the step to 8.000 ms"],
    ["twice", "6ms", "by the end of the run"],
    ["drips", "10ms", "in the step to 8.000 ms"],
    ["floods", "10ms", "in the step to 8.000 ms"],
    // One that is an answer behind, and slow enough never to be seen ahead of a request.
    ["lags", "10ms", "by the end of the run"],
  ])("one that answers unasked (%s, for %s) is found out %s", async (fault, length, when) => {
    const { status, stderr, cwd } = tank(["--for", length], `echo_plant.py ${fault}`);
    expect(stderr).toContain(`${when}, the plant answered twice, or wrote a line unasked`);
    expect(status).toBe(1);
    await expectNoProcessLeft(cwd);
  });

  test("no case passes against one whose last answer comes after the stop", () => {
    const { cases, status } = tank(["--test"], "echo_plant.py lags");
    expect([status, ...cases.map((each) => each.verdict)]).toEqual([1, ...Array(5).fill("error")]);
  });

  test("one that cannot start still gives a whole document", () => {
    const { status, stderr, events } = tank([], "no-such-command");
    expect([status, events]).toEqual([1, []]);
    expect(stderr).toContain("at the start, the plant exited with status 127");
  });

  test("only the cases that it fails in have the verdict error", () => {
    const { cases, status } = tank(["--test"], "echo_plant.py reports");
    expect([status, ...cases.map((each) => each.verdict)]).toEqual([1, "pass", "pass", "error", "pass", "error"]);
  });

  test("one that will not stop is killed", async () => {
    const { status, cwd } = tank(["--for", "0s"], "echo_plant.py lingers");
    expect(status).toBe(0);
    await expectNoProcessLeft(cwd);
  });

  test("Ctrl-C ends a silent plant too", async () => {
    const cwd = tankFolder();
    const child = spawn(archecPath, ["sim", "tank.arche", "--plant", "echo_plant.py hangs"], { cwd, stdio: "ignore" });
    const hasStarted = () => existsSync(join(cwd, "pids")) && startedProcesses(cwd).length === 2;
    await expect.poll(hasStarted).toBe(true);
    child.kill("SIGINT");
    expect((await once(child, "exit"))[0]).toBe(130);
    await expectNoProcessLeft(cwd);
  });
});

describe("a page", () => {
  const open = usePages();
  const model = "tests/plants/tank.arche";
  const plant = ["--plant", "tests/plants/echo_plant.py"];

  test.each([
    ["a plant's run", model, [...plant, "--for", "20ms"]],
    ["a case against a plant", model, [...plant, "--case", "COMMANDS"]],
    ["a case that pushes", "tests/models/plans/windows-see-the-network.arche", ["--case", "A-PULSE-AND-A-VAR"]],
  ])("replays %s exactly, and takes no input", async (_, file, flags) => {
    const native = runNatively(file, flags);
    const { page } = await open(file, flags);
    const replayed = await page.evaluate((names) => {
      const sim = window.archeSim;
      for (const time of [sim.end, sim.end / 2, 0]) sim.seek(time);
      sim.reset();
      sim.seek(sim.end);
      const final = Object.fromEntries(names.map((name) => [name, sim.get(name)]));
      return { end: sim.end, events: sim.trace, final };
    }, Object.keys(native.final));
    expect(replayed).toEqual({ end: native.end, events: native.events, final: native.final });
    expect(await page.getByText("a recording").count()).toBe(1);
    expect(await page.getByRole("tab", { name: /Send|Push/ }).count()).toBe(0);
    const input = file === model ? "archeSim.inject('control', 'slow', 'LEVEL', {})" : "archeSim.push('cart.F', 1)";
    await expect(page.evaluate(input)).rejects.toThrow("takes no inputs");
  });
});
