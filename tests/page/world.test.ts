// Robots in the page, offline from a file: they move, obey, can be pushed and scrubbed, and are drawn.
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { environment } from "../../tools/dev/setup/environments.mjs";
import { bench, files } from "../plants/bench.ts";
import { simulate } from "../plants/support.ts";
import { archecOutput, packageArchec, root, temporaryFolder } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";
import { usePages, writePage } from "../support/page.ts";
import { placeOfColour } from "../support/picture.ts";

const openModel = usePages();
const openFile = useBrowser();
const ARM = "examples/arm/main.arche";
const canvasOf = (page: Page) => page.locator(".world canvas");
const forearmIn = (page: Page) => placeOfColour(canvasOf(page), "orange");

test("the arm reaches its poses, obeys a message, and gives the same bits after scrubbing and under Node", async () => {
  const { page } = await openModel(ARM, ["--mujoco", "--for", "4s"]);
  const pose = () => page.evaluate('["state", "q1", "q2"].map((name) => archeSim.get("controller." + name))');
  const whole = () => page.evaluate('JSON.stringify([archeSim.trace, archeSim.body("forearm")])');
  await page.evaluate("archeSim.seek(2e9)");
  expect(await pose()).toEqual(["Holding", expect.closeTo(0.8, 1.5), expect.closeTo(-0.5, 1.5)]);
  const raised = await forearmIn(page);
  await page.evaluate(
    'archeSim.inject("controller", "orders", "GO", { shoulder: -0.4, elbow: 0.9 }), archeSim.seek(4e9)',
  );
  expect(await pose()).toEqual(["Holding", expect.closeTo(-0.4, 1.5), expect.closeTo(0.9, 1.5)]);
  await expect.poll(async () => (await forearmIn(page)).y).toBeGreaterThan(raised.y + 30);

  expect(await page.locator(".diagram").textContent()).not.toContain(".output");

  const first = await whole();
  for (const time of [0.7e9, 3.1e9, 0, 4e9]) await page.evaluate(`archeSim.seek(${time})`);
  expect(await whole()).toBe(first);
  const send = ["--send", '2s controller.orders GO {"shoulder":-0.4,"elbow":0.9}'];
  const { events } = simulate([ARM, "--mujoco", "--for", "4s", ...send], { program: packageArchec });
  expect(JSON.parse(first)[0]).toEqual(events);
});

test("dragging a body pulls it, as inputs that replay; dragging elsewhere turns the view", async () => {
  const { page } = await openModel(ARM, ["--mujoco", "--for", "2s"]);
  const height = () => page.evaluate('archeSim.body("forearm").position[2]');
  await page.evaluate("archeSim.seek(2e9)");
  const [before, held] = [await height(), await forearmIn(page)];
  await page.mouse.click(held.x, held.y);
  expect(await page.evaluate("archeSim.inputs")).toEqual([]);

  // The run is paused at its end, and goes on for the pull.
  await page.mouse.down();
  await page.mouse.move(held.x, held.y + 200, { steps: 4 });
  await expect.poll(height).toBeLessThan(before - 0.02);
  await page.mouse.up();
  await page.evaluate("archeSim.pause(), archeSim.stepBy(1e8)");
  const { inputs, now, trace } = await page.evaluate("({ ...archeSim })");
  expect([inputs[0], inputs.at(-1)]).toMatchObject([{ kind: "drag", body: "forearm", t: 2e9 }, { duration: 0 }]);
  const saved = join(temporaryFolder({ "inputs.json": JSON.stringify(inputs) }), "inputs.json");
  const flags = ["--mujoco", "--for", `${now}ns`, "--inputs", saved];
  expect(simulate([ARM, ...flags], { program: packageArchec }).events.slice(-trace.length)).toEqual(trace);

  await page.getByRole("button", { name: /^Reset/ }).click();
  await page.evaluate("archeSim.seek(2e9)");
  expect(await height()).toBe(before);
  const { x, y } = await canvasOf(page).boundingBox();
  await page.mouse.move(x + 20, y + 60);
  await page.mouse.down();
  await page.mouse.move(x + 220, y + 60, { steps: 4 });
  await page.mouse.up();
  await expect.poll(async () => Math.abs((await forearmIn(page)).x - held.x)).toBeGreaterThan(30);
  const { count } = await forearmIn(page);
  await page.mouse.wheel(0, 600);
  await expect.poll(async () => (await forearmIn(page)).count).toBeLessThan(count * 0.8);
  expect(await page.evaluate("archeSim.inputs")).toEqual([]);
});

test("Rays shows and hides the range finders' rays, and Follow keeps a body in the middle", async () => {
  const { page } = await openModel("examples/rover/main.arche", ["--mujoco", "--system", "InMujoco"]);
  const press = (name: string) => page.locator(".world").getByRole("button", { name }).click();
  const rover = () => placeOfColour(canvasOf(page), "orange");
  const start = await rover();
  const withRays = await canvasOf(page).screenshot();
  const looksAsAtFirst = async () => (await canvasOf(page).screenshot()).equals(withRays);
  await press("Rays");
  await expect.poll(looksAsAtFirst).toBe(false);
  await press("Rays");
  await expect.poll(looksAsAtFirst).toBe(true);

  const distance = () => rover().then(({ x, y }) => Math.hypot(x - start.x, y - start.y));
  await page.evaluate("archeSim.seek(3e9)");
  await expect.poll(distance).toBeGreaterThan(40);
  await press("Follow");
  await expect.poll(distance).toBeLessThan(15);
});

test("a keyframe starts it, and a pause condition on a reading stops it", async () => {
  const { page } = await openModel(ARM, ["--mujoco", "--keyframe", "hanging"]);
  expect(await page.evaluate('archeSim.get("encoders.joints.q1")')).toBeCloseTo(-1.5, 2);
  await page.getByRole("tab", { name: "Pause when" }).click();
  await page.locator(".controls input[type=text]:visible").fill("encoders.joints.q1 > 0");
  await page.keyboard.press("Enter");
  await page.evaluate("archeSim.play()");
  await page.getByText("Paused because").waitFor();
  const angles = 'Array.from([0, -1], (ns) => (archeSim.stepBy(ns), archeSim.get("encoders.joints.q1") > 0))';
  expect(await page.evaluate(angles)).toEqual([true, false]);
});

test("a replay of Python's MuJoCo shows where the robot was", async () => {
  const [model, cwd] = [join(root, ARM), temporaryFolder()];
  const env = { ARCHE_PYTHON: join(await environment("mujoco"), "bin", "python3") };
  archecOutput(["gen", model, "--target", "mujoco"], { cwd });
  const flags = ["--plant", "out/mujoco/plant_bridge.py", "--case", "TC-ARM-STEP", "--html", "sim.html"];
  archecOutput(["sim", model, ...flags], { cwd, env });
  const { page, errors } = await openFile(join(cwd, "sim.html"), { viewport: { width: 1440, height: 900 } });
  await page.waitForFunction("window.archeSim");
  const heightAt = (time: number) => page.evaluate(`archeSim.seek(${time}), archeSim.body("forearm").position[2]`);
  expect(await heightAt(4e9)).toBeCloseTo(0.8 + 0.3 * Math.sin(-0.4), 2);
  const lowered = await forearmIn(page);
  expect(await heightAt(2e9)).toBeCloseTo(0.8 + 0.3 * Math.sin(0.8), 2);
  await expect.poll(async () => (await forearmIn(page)).y).toBeLessThan(lowered.y - 30);
  await expect(page.evaluate('archeSim.pushBody("forearm", [1, 0, 0])')).rejects.toThrow("takes no inputs");
  expect(errors).toEqual([]);
});

test("without WebGL the panel says so, and the run goes on", async () => {
  const { page, errors } = await openFile(writePage(ARM, ["--mujoco"]));
  await page.addInitScript(`{ const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind.startsWith("webgl") ? null : getContext.call(this, kind, ...rest);
    } }`);
  await page.reload();
  await page.locator(".world").getByText("This browser has no WebGL 2").waitFor();
  expect(await page.evaluate('archeSim.seek(2e9), archeSim.get("controller.state")')).toBe("Holding");
  expect(errors).toEqual([]);
});

test.each([
  ['probe.out.x <- "speed"', ['type="ball"', 'type="bal"'], "bodies.xml:4: XML Error: invalid keyword: 'bal'"],
  ['probe.out.x <- "<b>sped"', ["", ""], 'bench.arche:7:29: bench.xml has no sensor "<b>sped"'],
])("a plant that cannot start (%s, %j) leaves a whole page that says why", async (plant, [old, changed], text) => {
  const bodies = files["world/more/bodies.xml"].replace(old, changed);
  const folder = temporaryFolder({ ...files, "world/more/bodies.xml": bodies, "bench.arche": bench({ plant }) });
  const { page } = await openModel(join(folder, "bench.arche"), ["--mujoco"]);
  await page.locator(".trace").getByText(text).waitFor();
  await page.locator(".diagram").getByText("motor", { exact: true }).waitFor();
  await page.getByRole("button", { name: /^Reset/ }).click();
  expect(await page.evaluate("archeSim.seek(1e9), [archeSim.now, archeSim.trace.length]")).toEqual([0, 1]);
});

test.each([
  ["light", 1440],
  ["dark", 360],
])("in the %s theme at %i px, the page fits and is accessible", async (colorScheme, width) => {
  const { page } = await openModel(ARM, ["--mujoco"], { colorScheme, viewport: { width, height: 800 } });
  await forearmIn(page);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate("axe.run('.world', { resultTypes: ['violations'] })");
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
});

test("only a page that is asked to carries MuJoCo", () => {
  const [plain, live] = [[], ["--mujoco"]].map((flags) => statSync(writePage(ARM, flags)).size);
  expect(plain).toBeLessThan(700_000);
  expect(live).toBeLessThan(4_500_000);
});
