// The store as a visitor meets it, in Chromium.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { readFolder, root } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";
import { buildSite } from "./build-site.ts";

const open = useBrowser();

async function serveUnder(prefix: string, site: string): Promise<string> {
  const pages = readFolder(site);
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://site").pathname);
    const page = path.startsWith(prefix) ? pages[path.slice(prefix.length) || "index.html"] : undefined;
    response.writeHead(page ? 200 : 404, { "content-type": "text/html", connection: "close" }).end(page);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}${prefix}`;
}

const shownNames = (page: Page) => page.locator("#packages > li:visible h2").allTextContents();

test.each(["from files", "under a sub-path"])("%s, a visitor finds a package, reads it and plays it", async (where) => {
  const site = buildSite();
  const { page, errors } = await open(join(site, "index.html"), { offline: where === "from files" });
  if (where !== "from files") await page.goto(await serveUnder("/team/store/", site));

  await page.getByRole("searchbox").fill("PEDESTRIAN signalhead");
  expect(await shownNames(page)).toEqual(["examples/traffic-crossing"]);
  await page.getByRole("link", { name: "examples/traffic-crossing", exact: true }).click();
  await page.getByText("carLight: SignalHead").first().getByRole("link").click();
  expect(await page.locator(":target").textContent()).toContain("in command: SHOW");
  await page.locator(":target h3 a").click();
  expect(await page.locator(":target").textContent()).toBe('component SignalHead "Signal head" {\n');
  const source = readFileSync(join(root, "examples/traffic-crossing.arche"), "utf8");
  expect(await page.locator("pre").textContent()).toBe(source.trimEnd());

  await page.getByRole("link", { name: "Try it" }).click();
  expect(page.url()).toMatch(/\/p\/examples\/traffic-crossing\.sim\.html$/);
  await page.waitForFunction("window.archeSim?.trace.some(({ msg, t }) => msg === 'PRESS' && t > 0)", null, {
    timeout: 90_000,
  });

  await page.evaluate("void setTimeout(() => history.go(-4), 100)");
  await page
    .getByRole("status")
    .getByText(/^1 of \d+ packages$/)
    .waitFor();
  expect(await page.getByRole("searchbox").inputValue()).toBe("PEDESTRIAN signalhead");
  expect(errors).toEqual([]);
});

test("a Try it page plays by itself, even a model whose own pace would never move", async () => {
  const slow = `component Clock { states { state Tick\n state Rest\n state Rung
    Tick -> Rest on "after 1ns"\n Rest -> Rung on "after 1s" } }\nsystem S { part clock: Clock }`;
  const { page, errors } = await open(join(buildSite({ "packages/o/n/main.arche": slow }), "p/o/n.sim.html"));
  await page.waitForFunction("window.archeSim?.get('clock.state') === 'Rung'", null, { timeout: 90_000 });
  expect(errors).toEqual([]);
});

test("a package is tried with its platform on, unless only `sim` accepts its blocks", async () => {
  const model = (
    policy,
  ) => `component C { fn step() { wcet: 3ms } \`\`\`arche log "done" \`\`\` }\nsystem S { part c: C }
    deployment D for S { cpu u { parts: [c]  policy: ${policy} }\n thread t { period: 10ms  step: c.step } }`;
  const site = buildSite({ "packages/o/on/main.arche": model("edf"), "packages/o/off/main.arche": model("lottery") });
  for (const [name, time] of Object.entries({ on: 13e6, off: 10e6 })) {
    const { page, errors } = await open(join(site, `p/o/${name}.sim.html`));
    await page.waitForFunction("window.archeSim?.trace.length > 0", null, { timeout: 90_000 });
    expect([await page.evaluate("archeSim.trace[0].t"), errors]).toEqual([time, []]);
  }
});

test("the examples are found by what they are about", async () => {
  const { page } = await open(join(buildSite(), "index.html"));
  const expected = {
    robot: ["arm", "rover", "wall-avoider"],
    pid: ["arm", "cruise-control", "pwm-motor"],
    physics: ["arm", "mass-on-a-spring", "pwm-motor", "thermostat", "two-tanks"],
  };
  for (const [word, names] of Object.entries(expected)) {
    await page.getByRole("searchbox").fill(word);
    expect(await shownNames(page)).toEqual(expect.arrayContaining(names.map((name) => `examples/${name}`)));
    expect(await shownNames(page)).not.toContain("examples/lift");
  }
});

test.each([
  [1440, 900],
  [390, 844],
])("at %i by %i, a Try it page names its package and leads back to it", async (width, height) => {
  const path = join(buildSite(), "p/examples/traffic-crossing.sim.html");
  const { page, errors, requests } = await open(path, { viewport: { width, height } });
  const heading = await page.getByRole("heading", { level: 1 }).boundingBox();
  const link = page.getByRole("link", { name: "examples/traffic-crossing" });
  const bar = await link.boundingBox();
  expect(bar.y + bar.height).toBeLessThanOrEqual(heading.y);
  expect(await page.title()).toMatch(/^examples\/traffic-crossing · ./);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
  if (width > height) expect(await page.evaluate("document.documentElement.scrollHeight")).toBe(height);
  else expect(bar.height).toBe(44);
  expect([errors, requests]).toEqual([[], []]);
  await link.click();
  await page.waitForURL(/traffic-crossing\.html$/);
});

test("names, descriptions and source stay text, and odd names stay reachable", async () => {
  const markup = `</title></script><img src=x onerror="window.broken=1"><b>'&amp;`;
  const [owner, name] = ['javascript:<i>"é #', "<img src=x>?a=%41&'"];
  const about = { title: markup, description: markup, version: markup, license: markup, keywords: [markup] };
  const title = JSON.stringify(markup);
  const source = `// ${markup}\ncomponent C ${title} { param p ${title}: string = ${title}\n states { state A } }
system S { part c ${title}: C }`;
  const folder = `packages/${owner}/${name}`;
  const site = buildSite({ [`${folder}/main.arche`]: source, [`${folder}/arche.json`]: JSON.stringify(about) });
  const { page, errors } = await open(join(site, "index.html"));
  const expectInert = async () => {
    expect(await page.locator("main p").allTextContents()).toContain(markup);
    expect([await page.locator("img, b, i").count(), await page.evaluate("window.broken")]).toEqual([0, undefined]);
  };

  await page.getByRole("searchbox").fill("<u>none");
  expect(await page.getByRole("status").textContent()).toBe("No package matches “<u>none”.");
  await page.getByRole("searchbox").fill('"E #');
  expect(await shownNames(page)).toEqual([`${owner}/${name}`]);
  await expectInert();
  await page.locator("h2 a").click();
  expect(await page.title()).toBe(`${owner}/${name} · Arche store`);
  expect(await page.locator("pre").textContent()).toBe(source);
  await expectInert();
  await page.getByRole("link", { name: "Try it" }).click();
  await page.waitForFunction("window.archeSim?.get('c.state') === 'A'");
  await page.getByRole("link", { name: `${owner}/${name}` }).click();
  await page.locator("pre").waitFor();
  await expectInert();
  expect(errors).toEqual([]);
});

test.each([
  ["light", 1280, "rgb(238, 240, 244)"],
  ["dark", 320, "rgb(12, 15, 21)"],
])("in the %s theme at %i px, the pages fit and axe-core finds nothing", async (colorScheme, width, background) => {
  const site = buildSite();
  const { page } = await open(join(site, "index.html"), { colorScheme, viewport: { width, height: 800 } });
  const shownBackground = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  for (const next of ["examples/thermostat", "Arche store"]) {
    expect([await page.evaluate("document.documentElement.scrollWidth"), await shownBackground()]).toEqual([
      width,
      background,
    ]);
    await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
    const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    await page.getByRole("link", { name: next, exact: true }).click();
    await page.waitForLoadState();
  }
});

// It is served, since on a busy machine Chromium cuts about one file in a hundred off from its storage as it loads.
test("the theme that a visitor chooses outlasts a reload", async () => {
  const site = buildSite();
  const { page } = await open(join(site, "index.html"), { colorScheme: "dark", offline: false });
  await page.goto(await serveUnder("/", site));
  await page.getByRole("button", { name: "theme" }).click();
  await page.reload();
  expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe("rgb(238, 240, 244)");
});

test.each(["from files", "under a sub-path"])(
  "%s, a visitor edits a package, and starts a new model",
  async (where) => {
    const site = buildSite({
      "packages/ada/motors/main.arche": "component Motor { var turns: int32  fn main() ```arche turns = 7 ``` }",
      "packages/bo/cart/main.arche":
        '// </script> µ\nimport "../../ada/motors/main.arche"\nsystem Cart { part m: Motor }',
      "packages/bo/huge/main.arche": `// ${"x".repeat(1e6)}`,
    });
    const { page, errors } = await open(join(site, "index.html"), { offline: where === "from files" });
    if (where !== "from files") await page.goto(await serveUnder("/team/store/", site));
    const home = page.url();
    const follow = async (...names: string[]) => {
      await page.goto(home);
      for (const name of names) await page.getByRole("link", { name, exact: true }).click();
    };
    const opened = async () => {
      await page.waitForFunction("window.archeEditor");
      return page.evaluate("archeEditor.run().then(({ ok }) => [ok, Object.keys(archeEditor.files)])");
    };
    for (const way of [
      ["bo/cart", "Edit"],
      ["Try it: bo/cart", "Edit"],
    ]) {
      await follow(...way);
      expect(await opened()).toEqual([true, ["bo/cart/main.arche", "ada/motors/main.arche"]]);
      expect(await page.evaluate('[archeSim.get("m.turns"), archeEditor.text.split("\\n")[0]]')).toEqual([
        7,
        "// </script> µ",
      ]);
    }
    await follow("ada/motors", "Edit");
    expect(await opened()).toEqual([false, ["main.arche"]]);
    await follow("bo/huge");
    await page.getByText("too large to open by a link").waitFor();

    await follow("New model");
    expect(await opened()).toEqual([true, ["main.arche"]]);
    await page.getByRole("link", { name: "Arche store" }).click();
    await page.getByRole("searchbox").waitFor();
    expect(errors).toEqual([]);
  },
);
