// Packages that have a plant: their Try it pages, the MuJoCo that those share, and the ones that cannot run in a page.
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { userOf } from "../playground/user.ts";
import { archec, readFolder, temporaryFolder } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";
import { placeOfColour } from "../support/picture.ts";
import { buildSite } from "./build-site.ts";

const open = useBrowser();

test("offline from files, each robot's Try it moves by itself, on one copy of MuJoCo", async () => {
  const site = buildSite();
  const { page, errors } = await open(join(site, "index.html"));
  const robots = { arm: "forearm", "cart-pole": "pole", rover: "rover", "wall-avoider": "robot" };
  expect(await page.locator(".card", { hasText: "MuJoCo" }).count()).toBe(Object.keys(robots).length);
  for (const [name, body] of Object.entries(robots)) {
    await page.getByRole("link", { name: `Try it: examples/${name}`, exact: true }).click();
    await page.waitForFunction("window.archeSim?.now > 1e9", null, { timeout: 90_000 });
    const places = `[archeSim.now, 0].map((time) => (archeSim.seek(time), archeSim.body("${body}").position))`;
    const [moved, first] = await page.evaluate(places);
    expect(Math.hypot(...moved.map((each, axis) => each - first[axis])), name).toBeGreaterThan(0.005);
    expect(statSync(join(site, "p/examples", `${name}.sim.html`)).size).toBeLessThan(800_000);
    await page.getByRole("link", { name: "Arche store" }).click();
  }
  expect(errors).toEqual([]);

  rmSync(join(site, "mujoco.js"));
  await page.getByRole("link", { name: "Try it: examples/arm", exact: true }).click();
  await page.locator(".trace").getByText("MuJoCo is missing; keep mujoco.js with its site").waitFor();
});

test("the site's playground takes MuJoCo for a robot, and for nothing else", async () => {
  const site = buildSite();
  const { page, requests } = await open(join(site, "p/examples/thermostat.html"), {
    viewport: { width: 1440, height: 900 },
  });
  const asked = () => requests.filter((address) => address.includes("mujoco.js")).length;
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await userOf(page).start();
  expect(asked()).toBe(0);
  await page.goto(page.url().replace(/play\.html.*/s, "p/examples/rover.html"));
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await userOf(page).start();
  await placeOfColour(page.locator(".world canvas"), "orange");
  expect([asked(), await page.evaluate('archeSim.seek(1e9), archeSim.get("rover.pilot.state")')]).toEqual([
    1,
    "Straight",
  ]);
});

const robot = (plant: string) => `message M { x: float64 }
sensor Eye { out out: data sends M }
component Brain { in rx: data receives M  states { state On } }
system S { part eye: Eye  part brain: Brain  eye.out -> brain.rx  plant ${plant} { period: 20ms } }`;

test.each([
  ["webots", "", "its plant needs Webots", ""],
  [
    '"w.xml"',
    "gone.stl",
    "its plant lacks a file",
    "packages/ada/bot/w.xml:1:27: Error opening file 'ada/bot/gone.stl'",
  ],
  ['"w.xml"', "../other/own.stl", "its plant lacks a file", "it is outside the package"],
  ['"w.xml"', ".keys/own.stl", "its plant lacks a file", "hidden files are not published"],
])("the plant %s, with the mesh `%s`, gets a reason in place of a Try it", async (plant, mesh, reason, warning) => {
  const cwd = temporaryFolder({
    "packages/ada/bot/main.arche": robot(plant),
    "packages/ada/bot/w.xml": `<mujoco><asset><mesh file="${mesh}"/></asset></mujoco>`,
    "packages/ada/bot/.keys/own.stl": "",
    "packages/ada/other/main.arche": "component C {}",
    "packages/ada/other/own.stl": "",
  });
  const { status, stdout, stderr } = archec(["store", "site", "packages", "--out", "site"], { cwd });
  expect([status, stdout, stderr]).toEqual([0, expect.stringContaining("0 to try"), expect.stringContaining(warning)]);
  expect(readdirSync(join(cwd, "site"))).not.toContain("mujoco.js");
  const pages = readFolder(join(cwd, "site"));
  expect(pages["index.html"]).toContain(`Not in the browser: ${reason}`);
  expect(pages["p/ada/bot.html"]).toContain(`cannot run in your browser: ${reason}`);
  expect(pages["p/ada/bot.sim.html"]).toBeUndefined();
});
