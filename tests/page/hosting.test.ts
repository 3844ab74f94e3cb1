// The page as a document: what it carries, where it can be shown, and who can use it.
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ringModel } from "../../tools/dev/bench/workloads/ring.mjs";
import { temporaryFolder, temporaryModel } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";
import { examples, pageModel, runNatively, usePages, writePage } from "../support/page.ts";

const open = usePages();
const openFile = useBrowser();
const PHONE = { viewport: { width: 360, height: 740 } };

test("titles, logs and payloads that hold markup show as text", async () => {
  const { page } = await open(pageModel("markup"));
  await page.evaluate("archeSim.seek(1e9); archeSim.watch('writer.last')");
  const title = "</title><script>window.broken = 1</script><!--program-->";
  expect([await page.title(), await page.locator("h1").allTextContents()]).toEqual([title, [title]]);
  expect(await page.evaluate("archeSim.trace")).toEqual(runNatively(pageModel("markup")).events);
  await page.getByRole("button", { name: "1 not simulated" }).click();
  const shown = await page.locator("#player").textContent();
  for (const text of [
    "<b>bold</b> <!--setup--> $&",
    "<h1>heading</h1>",
    "<u>guard</u>",
    "<i>unit</i>",
    "<b>never</b>",
    "<img src=x",
  ]) {
    expect(shown).toContain(text);
  }
  expect(await page.locator("img, b:not(.row-text > b), i, u, #player script").count()).toBe(0);
  expect(await page.evaluate("window.broken")).toBeUndefined();
});

test("archesim-ready comes once archeSim is set", async () => {
  const { page } = await open(pageModel("door"));
  await page.addInitScript("addEventListener('archesim-ready', () => { window.seen = archeSim.trace.length })");
  await page.reload();
  expect(await (await page.waitForFunction("window.seen")).jsonValue()).toBe(2);
});

test("it runs in a sandboxed frame", async () => {
  const text = readFileSync(writePage(pageModel("door")), "utf8")
    .replaceAll("&", "&amp;")
    .replaceAll('"', "&quot;");
  const host = `<meta charset="utf-8"><iframe sandbox="allow-scripts" width="800" height="500" srcdoc="${text}"></iframe>`;
  const { page, errors } = await openFile(join(temporaryFolder({ "host.html": host }), "host.html"));
  const frame = page.frameLocator("iframe");
  await frame.getByRole("button", { name: "Use the dark theme" }).click();
  await frame.getByRole("button", { name: "Step to the next event" }).click();
  expect([await frame.getByRole("timer").textContent(), errors]).toEqual(["250.000 ms", []]);
});

test("a page that was frozen goes on from where it was", async () => {
  const { page } = await open(pageModel("door"));
  // With the main thread held, no frame comes for a second, as in a hidden tab.
  const advance = await page.evaluate(async () => {
    archeSim.play();
    const start = performance.now();
    while (performance.now() - start < 1000);
    await new Promise(requestAnimationFrame);
    return archeSim.now;
  });
  expect(advance).toBe(10e6);
  await page.waitForFunction("archeSim.now > 10e6");
});

test("a page is at most 700 KB, even with 1,000 parts", () => {
  expect(statSync(writePage(temporaryModel(ringModel()))).size).toBeLessThanOrEqual(700_000);
});

test.each([...examples.map((model) => [model, [360]]), [pageModel("door"), [360, 700, 1000, 1100]]])(
  "%s fits the widths %j",
  async (model, widths) => {
    const { page } = await open(model, [], PHONE);
    await page.evaluate("archeSim.seek(archeSim.end / 3)");
    const sticksOut = () =>
      [...document.querySelectorAll("button, input, select, .speed span, .panel, .part, .state")]
        .filter((element) => element.getBoundingClientRect().right > innerWidth)
        .map((element) => element.outerHTML.slice(0, 80));
    for (const width of widths) {
      await page.setViewportSize({ width, height: 740 });
      await expect.poll(() => page.evaluate(sticksOut)).toEqual([]);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
    }
  },
);

test.each([
  ["light", {}],
  ["dark", PHONE],
])("axe-core finds nothing in the %s theme", async (colorScheme, size) => {
  const sends = ["--send", "1ms door.panel SHUT {}", "--send", "2ms door.service SETUP {}"];
  const { page } = await open(pageModel("door"), sends, { colorScheme, ...size });
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  await page.evaluate("archeSim.seek(2e9); archeSim.seek(8e8)");
  const openings = [
    () => page.getByLabel("To port").selectOption("service"),
    () =>
      page
        .getByRole("tab", { name: "Values" })
        .click()
        .then(() => page.getByLabel("Add a plot").click()),
    () => page.keyboard.press("Escape").then(() => page.getByRole("tab", { name: "Pause when" }).click()),
    () => page.getByRole("button", { name: "Keys" }).click(),
  ];
  for (const show of openings) {
    await show();
    const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`)).toEqual([]);
  }
});

test("Tab reaches every control", async () => {
  const { page } = await open(pageModel("door"));
  const count = await page.evaluate(() => {
    const controls = [...document.querySelectorAll("button, input, select, .viewport")];
    // Arrow keys move among tabs and among rows.
    window.unreached = new Set(controls.filter((one) => one.checkVisibility() && !one.matches("[role=tab], .row")));
    addEventListener("focusin", (event) => unreached.delete(event.target));
    return unreached.size;
  });
  expect(count).toBeGreaterThan(30);
  for (let press = 0; press < count + 8; press++) await page.keyboard.press("Tab");
  expect(await page.evaluate("[...unreached].map((element) => element.outerHTML)")).toEqual([]);
  await page.getByRole("tab", { name: "Send" }).focus();
  await page.keyboard.press("ArrowRight");
  expect(await page.getByRole("tab", { selected: true }).textContent()).toBe("Values");
});
