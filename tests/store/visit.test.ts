// The store as a visitor meets it, in Chromium.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { copyExamples } from "../../tools/store/examples.mjs";
import { archecOutput, readFolder, root, temporaryFolder } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";

const open = useBrowser();

function buildSite(files: Record<string, string> = {}): string {
  const folder = temporaryFolder(files);
  if (Object.keys(files).length === 0) copyExamples(join(folder, "packages"));
  archecOutput(["store", "site", "packages", "--out", "site"], { cwd: folder });
  return join(folder, "site");
}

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
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.waitForFunction("archeSim.trace.some(({ msg, t }) => msg === 'PRESS' && t > 0)", null, {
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
  await page.getByRole("button", { name: "theme" }).click();
  await page.reload();
  expect(await shownBackground()).not.toBe(background);
});
