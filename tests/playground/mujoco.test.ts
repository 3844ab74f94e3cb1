// A model with a plant in the playground.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { bench, files } from "../plants/bench.ts";
import { archecOutput, temporaryFolder } from "../support/archec.ts";
import { placeOfColour } from "../support/picture.ts";
import { usePlaygrounds, writePlayground } from "./user.ts";

const open = usePlaygrounds();
const MODEL = bench({
  plant: 'period: 10ms  probe.out.x <- "speed"  motor.cmd.f -> "thrust"',
});
const SPEED = 'archeSim.get("probe.out.x")';

test("an edit to the MJCF runs it again; a slip there is marked; and its mesh is kept whole", async () => {
  const cwd = temporaryFolder({ ...files, "bench.arche": MODEL });
  const user = await open(writePlayground(["bench.arche", "--mujoco"], cwd));
  const { page } = user;
  const written = archecOutput(["sim", "bench.arche", "--mujoco", "--html", "-"], { cwd });
  expect((await user.download("Export", "sim.html")).bytes.equals(Buffer.from(written))).toBe(true);

  await page.evaluate('archeSim.inject("motor", "cmd", "FORCE", { f: 1 }), archeSim.seek(1e9)');
  expect(await page.evaluate(SPEED)).toBeCloseTo(1, 9);
  await user.button("world/more/bodies.xml").click();
  await user.goAfter('mass="1', files["world/more/bodies.xml"]);
  await page.keyboard.insertText('0" rgba="0 1 0 1');
  await user.settled();
  expect(await page.evaluate(SPEED)).toBeCloseTo(0.1, 9);
  await placeOfColour(page.locator(".world canvas"), "green");

  await page.keyboard.insertText(" 1");
  await page.getByText("Old run.").waitFor();
  await page.getByText("attribute 'rgba' has too much data").waitFor();
  expect(await page.locator(".cm-lint-marker-error").count()).toBe(1);
  await page.keyboard.press("Backspace");
  await user.settled();

  const saved = unzipSync((await user.download("File", "Save all files")).bytes);
  expect(Buffer.from(saved["world/meshes/wedge.obj"])).toEqual(readFileSync(join(cwd, "world/meshes/wedge.obj")));
  const exported = join(cwd, "sim.html");
  writeFileSync(exported, (await user.download("Export", "sim.html")).bytes);
  const alone = await page.context().newPage();
  await alone.goto(pathToFileURL(exported).href);
  await alone.waitForFunction("window.archeSim");
  expect(await alone.evaluate(`archeSim.seek(1e9), ${SPEED}`)).toBeCloseTo(0.1, 9);
});

test("a folder with a mesh opens, and runs only in a playground that was asked for MuJoCo", async () => {
  const folder = temporaryFolder({ ...files, "bench.arche": MODEL });
  const [plain, asked] = [writePlayground(), writePlayground(["--mujoco"])];
  expect(statSync(plain).size).toBeLessThan(2_500_000);
  const readings = [];
  for (const path of [plain, asked]) {
    const user = await open(path);
    await user.pick("Open a folder", folder);
    await user.button("world/meshes/wedge.obj").waitFor();
    await user.settled();
    readings.push(await user.page.evaluate("archeSim.seek(1e8), archeSim.trace.length > 0"));
  }
  expect(readings).toEqual([false, true]);
});
