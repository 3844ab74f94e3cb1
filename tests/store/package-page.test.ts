// What a package's page says is its own, what it imports, and the files that it offers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import type { Locator, Page } from "playwright-core";
import { expect, test } from "vitest";
import { archec, archecOutput, readFolder, root, temporaryFolder } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";
import { buildSite } from "./build-site.ts";

const open = useBrowser();

const LAMPS = `message DIM "Sets the level" { to: Level[2], share: float64 { unit: "%" } }
enum Level { Low, High }
record Pose { x: float64 }
connector Pipe { potential p  flow q }
component Lamp { in rx: data receives DIM
  states { state Off
    state On
    Off -> On on "after 1s" } }
system Showroom "A room of lamps" { part lamp: Lamp }
`;
const IMPORT = 'import "../../ada/lamps/main.arche"\n';

async function download(page: Page, control: Locator): Promise<Buffer> {
  const [saved] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFileSync(await saved.path());
}

const offered = (page: Page) => page.locator("#files a").allTextContents();
const cardNames = (page: Page) => page.locator(".card h3").allTextContents();

test("a library takes nothing from the packages that it imports, and links to them", async () => {
  const site = buildSite({
    "packages/ada/lamps/main.arche": LAMPS,
    "packages/bo/shades/main.arche": `${IMPORT}component Shade { part lamp: Lamp }`,
    "packages/cy/kit/main.arche": 'import "../../bo/shades/main.arche"',
  });
  const { page } = await open(join(site, "index.html"));
  expect(await page.getByRole("link", { name: "Try it" }).count()).toBe(1);
  expect(await page.getByText("A room of lamps").count()).toBe(1);

  await page.getByRole("link", { name: "cy/kit" }).click();
  await page.getByRole("link", { name: "ada/lamps", exact: true }).waitFor();
  await page.getByRole("link", { name: "bo/shades", exact: true }).click();
  await page.waitForURL(/shades\.html$/);
  expect(await cardNames(page)).toEqual(["Shade component"]);
  await page.getByRole("link", { name: "Lamp", exact: true }).click();
  expect(await page.locator(":target").textContent()).toMatch(/^component Lamp/);
  await page.getByRole("link", { name: "ada/lamps", exact: true }).click();
  await page.getByRole("link", { name: "Try it: ada/lamps" }).waitFor();
});

test.each([
  ["its own system, though the import deploys another", "system Desk { part lamp: Lamp }", "Desk"],
  ["a system in another of its own files", 'import "parts/desk.arche"', "Desk"],
  ["an imported system that it deploys", "deployment Mine for Showroom {}", "Showroom"],
  ["nothing, when its own system does nothing", "component Box {}\nsystem Shelf { part box: Box }", undefined],
])("a package that imports a system offers %s", (_, source, system) => {
  const site = buildSite({
    "packages/ada/lamps/main.arche": `${LAMPS}active deployment Shop for Showroom {}`,
    "packages/bo/desk/main.arche": IMPORT + source,
    "packages/bo/desk/parts/desk.arche": "system Desk { part lamp: Lamp }",
  });
  const pages = readFolder(site);
  expect(pages["p/bo/desk.sim.html"]?.match(/<title>bo\/desk · (.*)</)?.[1]).toBe(
    system === "Showroom" ? "A room of lamps" : system,
  );
  expect(pages["p/bo/desk.html"].match(/Runs <code>(\w+)/)?.[1]).toBe(system);
  expect(pages["p/bo/desk.html"]).not.toContain("lead title");
});

test("an imported package that is left out is named, with no link", () => {
  const cwd = temporaryFolder({
    "packages/ada/lamps/main.arche": LAMPS,
    "packages/ada/lamps/arche.json": "{",
    "packages/bo/shades/main.arche": IMPORT,
  });
  expect(archec(["store", "site", "packages", "--out", "site"], { cwd }).status).toBe(1);
  expect(readFolder(cwd)["site/p/bo/shades.html"]).toContain(">Imports ada/lamps</p>");
});

test("messages and types have cards, which ports and fields lead to", async () => {
  const { page } = await open(join(buildSite({ "packages/ada/lamps/main.arche": LAMPS }), "p/ada/lamps.html"));
  expect((await cardNames(page)).slice(2)).toEqual(["DIM message", "Pose record", "Level enum", "Pipe connector"]);
  await page.getByText("in rx: DIM").getByRole("link").click();
  expect(await page.locator(":target dd").allTextContents()).toEqual(["to: Level[2]", 'share: float64 unit "%"']);
  await page.locator(":target").getByRole("link", { name: "Level" }).click();
  expect(await page.locator(":target dd").allTextContents()).toEqual(["Low, High"]);
});

test("every file that a package needs can be had, byte for byte, alone or as a zip that compiles", async () => {
  const needed = {
    "bo/é app/main.arche": '\ufeffimport "parts/a.arche"\r\n',
    "bo/é app/parts/a.arche": 'import "../../../ada/rig/main.arche"',
    "ada/rig/main.arche": 'system Rig { plant "world/rig.xml" { period: 1ms } }',
    "ada/rig/world/rig.xml": `<mujoco><!-- it's not <include file="old.xml"/> -->
      <include file = 'inner/arm.xml'/><compiler meshdir="../meshes"/></mujoco>`,
    "ada/rig/world/inner/arm.xml": '<mujoco><include file="rig.xml"/><asset><mesh file="hand.stl"/></asset></mujoco>',
    "ada/rig/meshes/hand.stl": Buffer.from(Array.from({ length: 1000 }, (_, index) => index % 256)),
    "ada/rig/plant.py": "",
  };
  const all = { ...needed, "ada/rig/arche.json": '{ "files": ["plant.py"] }', "ada/rig/notes.txt": "private" };
  const site = buildSite(Object.fromEntries(Object.entries(all).map(([path, bytes]) => [`packages/${path}`, bytes])));
  const { page, errors } = await open(join(site, "p/bo/é app.html"));
  expect(await page.locator("#files code").allTextContents()).toEqual(Object.keys(needed));

  const archive = unzipSync(await download(page, page.getByRole("button", { name: "Download all" })));
  expect(Object.keys(archive)).toEqual(Object.keys(needed));
  for (const [path, bytes] of Object.entries(needed)) {
    expect(Buffer.from(archive[path])).toEqual(Buffer.from(bytes));
    expect(await download(page, page.getByRole("link", { name: path }))).toEqual(Buffer.from(bytes));
  }
  archecOutput(["check", "bo/é app/main.arche"], { cwd: temporaryFolder(archive) });
  expect(errors).toEqual([]);
});

test("the robots' pages offer their worlds", async () => {
  const site = buildSite();
  const { page } = await open(join(site, "p/examples/rover.html"));
  const files = ["main.arche", "manifest.json", "worlds/rover.wbt", "rover.xml"];
  expect(await offered(page)).toEqual(files.map((name) => `examples/rover/${name}`));
  const { page: other } = await open(join(site, "p/examples/wall-avoider.html"));
  expect(await download(other, other.getByRole("link", { name: "robot.xml" }))).toEqual(
    readFileSync(join(root, "examples/wall-avoider/robot.xml")),
  );
});

test.each([
  ["absent.xml", "there is no such file"],
  ["../../../private.xml", "it leads outside the packages folder"],
  ["../../.hidden/private.xml", "hidden files are not published"],
])("a plant's file %s is marked as missing", (name, reason) => {
  const cwd = temporaryFolder({
    "packages/o/n/main.arche": `system Rig { plant "${name}" { period: 1ms } }`,
    "packages/.hidden/private.xml": "SECRET",
    "private.xml": "SECRET",
  });
  const { status, stderr } = archec(["store", "site", "packages", "--out", "site"], { cwd });
  expect([status, stderr]).toEqual([0, expect.stringContaining(`warning: o/n cannot offer this file: ${reason}`)]);
  const page = readFolder(cwd)["site/p/o/n.html"];
  expect(page).toContain(`Missing: ${reason}`);
  expect(page).not.toContain(btoa("SECRET"));
});
