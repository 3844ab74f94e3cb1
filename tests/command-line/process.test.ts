// archec among signals, pipes, terminals and full disks.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { archec, archecPath, temporaryFolder } from "../support/archec.ts";

const model = join(import.meta.dirname, "counter.arche");
const forHours = ["sim", model, "--set", "counter.period=1ns", "--for", "1h"];
const quoted = (words: string[]): string => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");

function start(command: string, args: string[]) {
  const child = spawn(command, args, { env: { ...process.env, TERM: "xterm", NO_COLOR: "" } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].on("data", (chunk) => {
      seen[name] += chunk;
    });
  }
  return { child, seen, status: once(child, "close").then(([status]) => status) };
}

const startOnTerminal = (args: string[]) =>
  start("script", ["-qec", `exec ${quoted([archecPath, ...args])}`, "/dev/null"]);

test("the trace streams, and Ctrl-C ends it as a whole JSON document", async () => {
  const { child, seen, status } = start(archecPath, [...forHours, "--json"]);
  // The document's head comes before the run has begun.
  while (!seen.stdout.includes('"kind"')) await once(child.stdout, "data");
  child.kill("SIGINT");
  expect(await status).toBe(130);
  const { end, events, final } = JSON.parse(seen.stdout);
  expect(events.length).toBe(1 + final["counter.ticks"]);
  expect(end).toBe(events.at(-1).t);
  expect(seen.stderr).toMatch(/^archec: interrupted at [\d.]+ ms\n$/);
});

test("a closed pipe ends the run quietly", async () => {
  const { child, seen, status } = start(archecPath, forHours);
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await status).toBe(0);
  expect(seen.stderr).toBe("");
});

test("a long run shows its progress on a terminal, and wipes it at the end", async () => {
  const { child, seen, status } = startOnTerminal([...forHours, "--quiet"]);
  await expect.poll(() => seen.stdout, { timeout: 60_000 }).toMatch(/\r0% [\d.]+ m?s of 3600.000 s/);
  child.stdin.write("\x03");
  expect(await status).toBe(130);
  expect(seen.stdout).toContain("\r\x1b[Karchec: interrupted");
});

test("diagnostics have colour on a terminal only", async () => {
  const args = ["sim", model, "--system", "Absent"];
  const { seen, status } = startOnTerminal(args);
  expect(await status).toBe(2);
  expect(seen.stdout).toContain("\x1b[1;31merror:");
  expect(archec(args).stderr).not.toContain("\x1b");
});

test("output that cannot be written is an error", () => {
  const { status, stderr } = spawnSync("sh", ["-c", `${quoted([archecPath, "sim", model])} >/dev/full`]);
  expect([status, `${stderr}`]).toEqual([1, expect.stringContaining("No space left")]);
});

test("a failed write leaves the old file as it was, and nothing beside it", () => {
  const cwd = temporaryFolder({ "out.csv": "old" });
  const command = quoted([archecPath, "sim", model, "--quiet", "--every", "1ms", "--csv", "out.csv"]);
  const { status, stderr } = spawnSync("sh", ["-c", `ulimit -f 1; ${command}`], { cwd });
  expect([status, `${stderr}`]).toEqual([2, expect.stringContaining("cannot write out.csv")]);
  expect(readdirSync(cwd)).toEqual(["out.csv"]);
  expect(readFileSync(join(cwd, "out.csv"), "utf8")).toBe("old");
});

test("a write goes through a symbolic link, and names a missing folder", () => {
  const cwd = temporaryFolder({ "real.csv": "old" });
  symlinkSync("real.csv", join(cwd, "link.csv"));
  expect(archec(["sim", model, "--csv", "link.csv"], { cwd }).status).toBe(0);
  expect(readlinkSync(join(cwd, "link.csv"))).toBe("real.csv");
  expect(statSync(join(cwd, "real.csv")).size).toBeGreaterThan(100);
  expect(archec(["sim", model, "--csv", "absent/out.csv"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("its folder does not exist"),
  });
});

test("a model's text cannot drive the terminal or forge a line of the trace", () => {
  const source = 'component C { fn main() ```arche log "a\\nb\\u001b[2J\\u009b" ``` } system S { part c: C }';
  const { stdout } = archec(["sim", "m.arche"], { cwd: temporaryFolder({ "m.arche": source }) });
  expect(stdout.trim()).toBe("0.000 ms c: log a\\nb\\u001b[2J\\u009b");
});
