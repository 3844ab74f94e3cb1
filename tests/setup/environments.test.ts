import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/archec.ts";
import { machineWith, runNode } from "./scripts.ts";

// A conda client that logs each call, takes a moment, and can break off halfway.
const client = `
const fs = require("node:fs");
const prefix = process.argv[process.argv.indexOf("--prefix") + 1];
fs.appendFileSync(process.env.ARCHE_CACHE_DIR + "/calls", process.argv.slice(2).join(" ") + "\\n");
fs.mkdirSync(prefix + "/conda-meta", { recursive: true });
if (process.env.BREAK_OFF) {
  fs.writeFileSync(prefix + "/half-written", "");
  console.error("the download broke off");
  if (process.env.BREAK_OFF === "kill") process.kill(process.ppid, "SIGKILL");
  process.exit(1);
}
setTimeout(() => {}, 300);
`;

function install(env: NodeJS.ProcessEnv) {
  const script = `
    import { main } from "./tools/dev/setup/commands.mjs";
    import { environment } from "./tools/dev/setup/environments.mjs";
    await main(async () => void process.stdout.write(await environment("lint")));`;
  return runNode(["--input-type=module", "--eval", script], env);
}

function calls(machine: { ARCHE_CACHE_DIR: string }) {
  return readFileSync(join(machine.ARCHE_CACHE_DIR, "calls"), "utf8").trimEnd().split("\n");
}

test("commands that start together install an environment once, from conda-forge alone", async () => {
  const machine = machineWith({ mamba: client });
  const outcomes = await Promise.all([install(machine), install(machine), install(machine)]);
  expect(outcomes.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(new Set(outcomes.map(({ stdout }) => stdout)).size).toBe(1);
  expect(calls(machine)).toEqual([expect.stringMatching(/--override-channels --channel conda-forge .*ruff=/)]);
});

test("an installed environment needs no conda client", async () => {
  const machine = machineWith({ conda: client });
  const first = await install(machine);
  expect(await install({ ...machine, PATH: "" })).toEqual({ status: 0, stdout: first.stdout, stderr: "" });
});

test("a failed install shows the client's words", async () => {
  const { status, stderr } = await install({ ...machineWith({ micromamba: client }), BREAK_OFF: "fail" });
  expect(status).toBe(1);
  expect(stderr).toContain("error: micromamba exited with status 1\nthe download broke off");
});

test.each(["fail", "kill"])("an install that was cut short (%s) is made again from nothing", async (how) => {
  const machine = machineWith({ micromamba: client });
  await install({ ...machine, BREAK_OFF: how });
  const { status, stdout: folder } = await install(machine);
  expect(status).toBe(0);
  expect(calls(machine)).toHaveLength(2);
  expect(existsSync(join(folder, "half-written"))).toBe(false);
});

test("every package of every environment is pinned", () => {
  const folder = join(root, "tools/dev/setup/environments");
  const lines = readdirSync(folder).flatMap((file) => readFileSync(join(folder, file), "utf8").split("\n"));
  const packages = lines.filter((line) => line && !line.startsWith("#"));
  expect(packages).toContain("emscripten=3.1.58");
  expect(packages.filter((line) => !/^[\w.-]+=\d/.test(line))).toEqual([]);
});
