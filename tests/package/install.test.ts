// What a user gets who installs, in a folder that is outside the checkout.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { environment } from "../../tools/dev/setup/environments.mjs";
import { npmProgram } from "../../tools/dev/setup/npm.mjs";
import { archecOutput, root, temporaryFolder } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";
import { runNatively } from "../support/page.ts";

const MODEL = join(root, "examples", "bottling-typescript.arche");
const openFile = useBrowser();

function run(cwd: string, program: string, ...args: string[]): string {
  // Under `npm test`, these would tell npm that the project is still the checkout.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => name !== "npm_config_local_prefix"));
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8", maxBuffer: 2 ** 28 });
  expect(status, `${program} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

function install(folder: string, what: string, ...flags: string[]): void {
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  copyFileSync(MODEL, join(folder, "model.arche"));
  run(folder, "npm", "install", "--no-audit", "--no-fund", ...flags, what);
}

function expectMainJob(folder: string): void {
  const native = archecOutput(["sim", "model.arche", "--json"], { cwd: folder });
  expect(run(folder, "npx", "--no", "archec", "sim", "model.arche", "--json")).toBe(native);
  const script = `
    import { readFileSync } from "node:fs";
    import { load } from "arche-sim";
    const sim = await load(readFileSync("model.arche"));
    sim.seek(sim.end);
    console.log(JSON.stringify(sim.trace));`;
  writeFileSync(join(folder, "run.js"), script);
  expect(JSON.parse(run(folder, process.execPath, "run.js"))).toEqual(JSON.parse(native).events);
}

let project = "";
beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), "arche project-"));
  const packed = run(root, "npm", "pack", "--ignore-scripts", "--pack-destination", project);
  install(project, `./${packed.trim().split("\n").at(-1)}`, "--offline");
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

test("from the tarball, the command and `load` run a model", () => expectMainJob(project));

test("from the tarball, MuJoCo runs under the command, and in Chromium once bundled", async () => {
  const arm = join("node_modules", "arche-sim", "examples", "arm", "main.arche");
  expect(run(project, "npx", "--no", "archec", "sim", arm, "--mujoco", "--test")).toContain("4 of 4 case(s) passed");
  const contents = `
    import { load } from "arche-sim";
    const mjcf = '<mujoco><worldbody><body name="b"><freejoint/><geom size="1"/></body></worldbody></mujoco>';
    window.result = load('component C {} system S { part c: C  plant "w.xml" {} }', { mujoco: true, readFile: () => mjcf })
      .then((sim) => (sim.seek(1e9), sim.body("b").position[2]));`;
  const folder = temporaryFolder({ "index.html": '<script src="app.js"></script>' });
  await build({ stdin: { contents, resolveDir: project }, bundle: true, outfile: join(folder, "app.js") });
  const { page } = await openFile(join(folder, "index.html"));
  expect(await page.evaluate("window.result")).toBeCloseTo(-9.81 / 2, 1);
});

test("its types need nothing else, and catch a wrong call", () => {
  const use = `
    import { type ArcheSim, check, load, type LongTime } from "arche-sim";
    const sim: ArcheSim = await load("", { seed: 1 });
    export const line: number | undefined = (await check("")).diagnostics[0]?.start.line;
    const long: ArcheSim<LongTime> = await load("", { duration: "365d" });
    for (const { t } of long.trace) long.seek(t);
    // @ts-expect-error
    sim.seek("1s");`;
  writeFileSync(join(project, "use.ts"), use);
  run(project, npmProgram("tsc"), "--noEmit", "--strict", "--module", "nodenext", "--lib", "es2022", "use.ts");
});

test("bundled by esbuild with no settings, it runs in Chromium with no eval and no request", async () => {
  const contents = `
    import { check, load } from "arche-sim";
    window.result = load(${JSON.stringify(readFileSync(MODEL, "utf8"))}).then(async (sim) => {
      sim.seek(sim.end);
      const deep = await check("const X = " + "(".repeat(50000));
      return { trace: sim.trace, refusal: deep.diagnostics[0].message };
    });`;
  const policy = "default-src 'none'; script-src file: 'wasm-unsafe-eval'";
  const folder = temporaryFolder({
    "index.html": `<meta http-equiv="Content-Security-Policy" content="${policy}"><script src="app.js"></script>`,
  });
  const outfile = join(folder, "app.js");
  const { warnings } = await build({ stdin: { contents, resolveDir: project }, bundle: true, minify: true, outfile });
  const { page, errors, requests } = await openFile(join(folder, "index.html"));
  expect(await page.evaluate("window.result")).toEqual({
    trace: runNatively(MODEL).events,
    refusal: expect.stringContaining("nested more than 200"),
  });
  expect([warnings, errors, requests]).toEqual([[], [], [pathToFileURL(outfile).href]]);
});

// npm builds the last commit afresh, which takes minutes.
test.runIf(process.env.ARCHE_TEST_GIT_INSTALL)("from a git URL, the same", { timeout: 1_800_000 }, () => {
  const folder = temporaryFolder();
  install(folder, `git+${pathToFileURL(root)}#${run(root, "git", "rev-parse", "HEAD").trim()}`);
  expectMainJob(folder);
});

test("cmake --install gives an archec that knows nothing of the checkout", async () => {
  const prefix = temporaryFolder({ "packages/me/line/main.arche": readFileSync(MODEL) });
  const variant = process.env.ARCHEC ? join(process.env.ARCHEC, "..", "..") : join(root, "build", "native");
  run(prefix, join(await environment("build"), "bin", "cmake"), "--install", variant, "--prefix", prefix);
  const installed = join(prefix, "bin", "archec");
  expect(run(prefix, installed, "store", "site", "packages", "--out", "site")).toContain("1 to try");
  expect(readFileSync(installed).includes(root)).toBe(false);
});
