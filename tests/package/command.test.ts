// The package's archec against the native one, above all where they meet the system: files, pipes and signals.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { copyExamples } from "../../tools/dev/store/examples.mjs";
import { archec, archecPath, packageArchec, readFolder, root, temporaryFolder } from "../support/archec.ts";

function inFreshFolder(program: string, args: string[]) {
  const cwd = temporaryFolder({
    "é ü.arche": 'import "link/../rig.arche"',
    "deep/rig.arche": "const = 1",
    "deep/er/x": "",
  });
  symlinkSync("deep/er", join(cwd, "link"));
  cpSync(join(root, "examples"), cwd, { recursive: true });
  cpSync(join(root, "tests/models/plans"), join(cwd, "plans"), { recursive: true });
  copyExamples(join(cwd, "packages"));
  return { ...archec(args, { cwd, program }), files: readFolder(cwd) };
}

test.each([
  [0, "sim traffic-crossing.arche"],
  [0, "sim bottling-typescript.arche --json --html sim.html --vcd run.vcd"],
  [0, "sim mass-on-a-spring.arche --for 1s --csv - --every 100ms"],
  [1, "sim plans/windows.arche --test --seeds 1..3 --junit report.xml"],
  [0, "store site packages --out site/deeper"],
  [0, "gen arm/main.arche --target mujoco"],
  [2, "check é_ü.arche"],
  [2, "sim lift"],
  [2, "sim lift.arche --html lift.arche"],
  [2, "sim lift.arche --html absent/sim.html"],
])("with status %i, archec %s prints and writes the same", (status, command) => {
  const args = command.split(" ").map((word) => word.replace("_", " "));
  const native = inFreshFolder(archecPath, args);
  expect(native.status, native.stderr).toBe(status);
  expect(inFreshFolder(packageArchec, args)).toEqual(native);
});

test("it reads a pipe, and writes to one", () => {
  const script = 'cat examples/lift.arche | "$0" sim /dev/stdin --quiet --csv /dev/fd/3 3>&1 | cat';
  const [wasm, native] = [packageArchec, archecPath].map(
    (program) => spawnSync("sh", ["-c", script, program], { cwd: root, encoding: "utf8" }).stdout,
  );
  expect(native).toMatch(/^t,/);
  expect(wasm).toBe(native);
});

test("--plant is refused, with the cure", () => {
  const { status, stderr } = archec(["sim", "examples/lift.arche", "--plant", "p.py"], { program: packageArchec });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/--plant: .*cannot start a plant.*native archec/)]);
});

function startLongRun(flags: string[]) {
  const cwd = temporaryFolder();
  const model = join(root, "tests/command-line/counter.arche");
  const child = spawn(packageArchec, ["sim", model, "--for", "1000h", ...flags], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  const seen = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].on("data", (chunk) => {
      seen[stream] += chunk;
    });
  }
  return { child, cwd, seen, ended: once(child, "close") };
}

test("Ctrl-C leaves a whole document, and no half-written file", async () => {
  const { child, cwd, seen, ended } = startLongRun(["--json", "--csv", "run.csv"]);
  // The document's head may arrive alone, before the run has any event.
  while (!/"events":\s*\[\s*\{/.test(seen.stdout)) await once(child.stdout, "data");
  child.kill("SIGINT");
  expect(await ended).toEqual([130, null]);
  expect(JSON.parse(seen.stdout).events.length).toBeGreaterThan(0);
  expect(readdirSync(cwd)).toEqual([]);
});

test("a closed pipe ends the run quietly", async () => {
  const { child, seen, ended } = startLongRun([]);
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect([await ended, seen.stderr]).toEqual([[0, null], ""]);
});
