// The diagram and the chart as a browser draws them: symbols, folding, following and touch.
import { expect, test } from "vitest";
import { GLYPHS } from "../../player/src/diagram/glyphs.ts";
import { archec, temporaryModel } from "../support/archec.ts";
import { examples, pageModel, usePages } from "../support/page.ts";
import { swipe, userOf } from "./user.ts";

const open = usePages();
const big = pageModel("big");
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

const panel = (page, name) => page.getByRole("region", { name, exact: true });
const cameraOf = (region) => region.locator(".drawing > g").getAttribute("transform");
const scaleOf = async (region) => Number(/scale\((.*)\)/.exec(await cameraOf(region))[1]);
const dataOf = (locator, key) => locator.evaluateAll((all, name) => all.map((one) => one.dataset[name]), key);

async function isInside(inner, outer): Promise<boolean> {
  const [a, b] = [await inner.boundingBox(), await outer.boundingBox()];
  return a.x >= b.x && a.y >= b.y && a.x + a.width <= b.x + b.width && a.y + a.height <= b.y + b.height;
}

/** By the browser's own measure of the text. An arrow runs under its own label, which has a plate. */
function collisions(): string[] {
  return [...document.querySelectorAll(".drawing > g")].flatMap((drawing) => {
    const texts = [...drawing.querySelectorAll("text")].filter((text) => text.textContent.trim() !== "");
    const boxes = texts.map((text) => {
      const { x, y, width, height } = text.getBBox();
      const { e, f } = drawing.getCTM().inverse().multiply(text.getCTM());
      // A line of text has empty room above and below its letters.
      return { text, left: x + e, right: x + e + width, top: y + f + height * 0.2, bottom: y + f + height * 0.85 };
    });
    const found = boxes.flatMap((a, index) =>
      boxes
        .slice(index + 1)
        .filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
        .map((b) => `${a.text.textContent} overlaps ${b.text.textContent}`),
    );
    const bare = boxes.filter(({ text }) => !text.closest("[data-transition]")?.querySelector(".plate"));
    for (const line of drawing.querySelectorAll<SVGPathElement>(".line, .lead")) {
      for (let along = line.getTotalLength(); along > 0; along -= 4) {
        const { x, y } = line.getPointAtLength(along);
        const hit = bare.find(({ left, right, top, bottom }) => x > left && x < right && y > top && y < bottom);
        if (hit) found.push(`a line crosses ${hit.text.textContent}`);
      }
    }
    return [...new Set(found)];
  });
}

test.each([...examples, big])("%s: no text meets other text or a line, wide or narrow", async (model) => {
  const { page } = await open(model, ["--for", "200ms"]);
  await page.evaluate("archeSim.seek(archeSim.end)");
  for (const size of [{ width: 1440, height: 900 }, PHONE.viewport]) {
    await page.setViewportSize(size);
    await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
    expect(await page.locator(".drawing text").count()).toBeGreaterThan(4);
    expect(await page.evaluate(collisions)).toEqual([]);
    const unfold = page.getByRole("button", { name: "Unfold all" });
    while ((await unfold.count()) > 0) await unfold.first().click();
    expect(await page.evaluate(collisions)).toEqual([]);
  }
});

test("a motor drive is a schematic: symbols, a ground under each shunt, and a colour for each domain", async () => {
  const { page } = await open("examples/pwm-motor.arche");
  const glyph = (part) => page.locator(`[data-part="${part}"] .glyph`);
  const names = ["supply", "key", "freewheel", "copper", "coil", "emf", "rotor", "bearing", "frame"];
  const symbols = await Promise.all(names.map((name) => glyph(name).getAttribute("data-symbol")));
  expect(symbols).toEqual(["source", "switch", "diode", "resistor", "coil", "motor", "inertia", "damper", "fixed"]);
  const middles = (locator) =>
    locator.evaluateAll((all) =>
      all.map((one) => Math.round(one.getBoundingClientRect().x + one.getBoundingClientRect().width / 2)),
    );
  const places = (await Promise.all(names.map((name) => middles(glyph(name))))).flat();
  expect(places).toEqual(places.toSorted((a, b) => a - b));
  expect(await middles(glyph("ground"))).toEqual([places[0], places[2], places[5]]);

  const legend = await panel(page, "Diagram")
    .locator(".legend")
    .evaluateAll((all) =>
      Object.fromEntries(all.map((one) => [one.textContent, getComputedStyle(one, "::before").borderTopColor])),
    );
  const inkOf = (part) => glyph(part).evaluate((one) => getComputedStyle(one).stroke);
  expect(legend).toEqual({
    electrical: await inkOf("coil"),
    rotational: await inkOf("rotor"),
    thermal: await inkOf("winding"),
    signal: await page
      .locator(".wire.signal .line")
      .first()
      .evaluate((one) => getComputedStyle(one).stroke),
  });
  expect(new Set(Object.values(legend)).size).toBe(4);
  expect(await page.locator('[data-part="coil"] text').allTextContents()).toEqual([
    "coil",
    "L 0.002",
    expect.stringMatching(/^v /),
    "i 0",
  ]);
});

test("a component of one's own may name any symbol that the compiler lists, in a domain of its own", async () => {
  const { stderr } = archec(["check", temporaryModel("component C { symbol unknown }")]);
  const listed = /there are (.*)/.exec(stderr)[1].split(/, | and /);
  expect(listed.toSorted()).toEqual(Object.keys(GLYPHS).sort());
  const { page } = await open(
    temporaryModel(`connector Pole { potential mmf  flow flux }
      component Gap { symbol resistor  port a: Pole  port b: Pole  equations { a.flux + b.flux = 0; a.mmf - b.mmf = a.flux } }
      component Magnet { symbol battery  port a: Pole  port b: Pole  equations { a.mmf = 1; b.mmf = 0 } }
      system Core { part magnet: Magnet  part gap: Gap  magnet.a -- gap.a  gap.b -- magnet.b }`),
  );
  expect(await dataOf(page.locator(".glyph"), "symbol")).toEqual(["battery", "resistor"]);
  expect(await page.locator(".diagram .legend").allTextContents()).toEqual(["mmf, flux"]);
});

test("a block takes its inputs on the left in their order, and an op-amp its two, with the output on the right", async () => {
  const { page } = await open(
    temporaryModel(`import std.electrical
      import std.signals
      system S {
        part target: Step  part control: Pid { ki: 1 }  part input: SignalVoltage  part amp: OpAmp
        part meter: VoltageSensor  part ground: Ground
        target.y -> control.setpoint  meter.y -> control.measured  control.y -> input.u
        input.p -- amp.p  amp.out -- amp.n  amp.out -- meter.p  input.n -- ground.p  meter.n -- ground.p
      }`),
    [],
    { viewport: { width: 2400, height: 900 } },
  );
  // Which way each lead points from the middle of its symbol.
  const leadsOf = (part) =>
    page.locator(`[data-part="${part}"] .lead`).evaluateAll((leads) => {
      const body = leads[0].parentNode.querySelector(".body").transform.baseVal[0].matrix;
      const ends = leads.map((lead) => lead.getPointAtLength(lead.getTotalLength()));
      return ends.map(({ x, y }) => [Math.sign(x - body.e), Math.sign(Math.round(y - body.f)) || 0]);
    });
  for (const part of ["control", "amp"]) {
    expect(await leadsOf(part)).toEqual([
      [-1, -1],
      [-1, 1],
      [1, 0],
    ]);
  }
  expect(await page.evaluate(collisions)).toEqual([]);
});

test("a box shows the longest number whole", async () => {
  const { page } = await open(
    temporaryModel(
      "component C { var aVeryLongNameForASerialNumber: uint64 = 18446744073709551615 } system S { part c: C }",
    ),
  );
  expect(await page.locator('[data-part="c"] .value').allTextContents()).toEqual(["18446744073709551615"]);
  expect(await page.evaluate(collisions)).toEqual([]);
});

test("a transition through choices lights its whole way, in every region, and no older way", async () => {
  const region = (name) => `state ${name} {
    state ${name}Idle  state ${name}Done  pseudo choice ${name}First  pseudo choice ${name}Second
    ${name}Idle -> ${name}First on GO
    ${name}First -> ${name}Idle [not ready]
    ${name}First -> ${name}Second [else]
    ${name}Second -> ${name}Done [else]
    ${name}Done -> ${name}Idle on BACK
  }`;
  const { page } = await open(
    temporaryModel(`message GO {}  message BACK {}  message ARM {}
      component C {
        var ready: bool = false
        in rx: data receives GO, BACK
        in arm: data receives ARM { on-receive \`\`\`arche ready = true \`\`\` }
        states { parallel state Both { ${region("A")} ${region("B")} } }
      }
      system S { part c: C }`),
  );
  async function litBy(port, message) {
    await page.evaluate(`archeSim.inject("c", "${port}", "${message}")`);
    const titles = await dataOf(page.locator("[data-transition].last"), "transition");
    return titles.map((title) => title.split(" ").slice(0, 3).join(" ")).sort();
  }
  const inBoth = (...ways) => ["A", "B"].flatMap((name) => ways.map((way) => way.replaceAll("$", name))).sort();
  expect(await litBy("rx", "GO")).toEqual(inBoth("$Idle → $First", "$First → $Idle"));
  expect(await litBy("arm", "ARM")).toEqual(inBoth("$Idle → $First", "$First → $Idle"));
  expect(await litBy("rx", "GO")).toEqual(inBoth("$Idle → $First", "$First → $Second", "$Second → $Done"));
  expect(await litBy("rx", "BACK")).toEqual(inBoth("$Done → $Idle"));
});

test("a large model opens folded and readable, unfolds by mouse and key, and a chosen part comes into view", async () => {
  const { page } = await open(big);
  const { click, sim, field } = userOf(page);
  const [diagram, chart] = [panel(page, "Diagram"), panel(page, "States")];
  expect(Math.min(await scaleOf(diagram), await scaleOf(chart))).toBeGreaterThanOrEqual(0.7);
  expect(await page.locator("[data-part]").count()).toBe(4);
  await sim("seek(350e6)");
  expect(await page.locator(".active > .state-summary").allTextContents()).toEqual(["HomingHorizontalAxes"]);

  await click("Unfold fillingAndCappingCell");
  expect(await page.locator("[data-part]").count()).toBe(6);
  await page.keyboard.press("Enter");
  await expect.poll(() => page.locator("[data-part]").count()).toBe(4);

  const sequencer = "fillingAndCappingCell.bottleCappingStation.stationSequencer";
  await field("Part whose machine is shown").selectOption({ label: sequencer });
  await expect
    .poll(() => isInside(page.locator(`[data-part="${sequencer}"]`), diagram.locator(".viewport")))
    .toBe(true);
  expect(await scaleOf(diagram)).toBeGreaterThanOrEqual(0.7);
  await diagram.getByRole("button", { name: "Unfold all" }).click();
  expect(await page.locator("[data-part]").count()).toBe(24);
});

test("the chart follows the active state until it is moved by hand", async () => {
  const { page } = await open(big);
  const { click, sim } = userOf(page);
  const chart = panel(page, "States");
  await click("Follow the active state");
  for (const [time, state] of [
    [0.35e9, "HomingHorizontalAxes"],
    [2.7e9, "DispensingCoarse"],
    [0, "PoweredOff"],
  ]) {
    await sim(`seek(${time})`);
    await expect
      .poll(() => isInside(chart.locator(`[data-state="${state}"].active`), chart.locator(".viewport")))
      .toBe(true);
    expect(await scaleOf(chart)).toBeGreaterThanOrEqual(0.7);
  }
  await chart.getByRole("button", { name: "Zoom in" }).click();
  const camera = await cameraOf(chart);
  await sim("seek(2.7e9)");
  expect(await cameraOf(chart)).toBe(camera);
  expect(await chart.getByRole("button", { name: "Follow" }).getAttribute("aria-pressed")).toBe("false");
});

test("an enlarged drawing fills the room", async () => {
  const { page } = await open("examples/pwm-motor.arche");
  const diagram = panel(page, "Diagram");
  await diagram.getByRole("button", { name: "Zoom out" }).click();
  await userOf(page).click("Enlarge the diagram");
  await expect.poll(async () => (await diagram.locator(".drawing > g").boundingBox()).width).toBeGreaterThan(1300);
});

test("on a phone a swipe scrolls the page and leaves the drawing alone, zoomed or not", async () => {
  const { page } = await open(pageModel("door"), [], PHONE);
  const diagram = panel(page, "Diagram");
  const viewport = diagram.locator(".viewport");
  async function scrollsAlone(): Promise<void> {
    const camera = await cameraOf(diagram);
    await swipe(page, viewport, [[0.5, 0.53]], 90);
    await expect.poll(() => page.evaluate("scrollY")).toBeGreaterThan(40);
    expect(await cameraOf(diagram)).toBe(camera);
    await expect
      .poll(() => page.evaluate("scrollTo(0, 0); new Promise((done) => setTimeout(() => done(scrollY), 150))"))
      .toBe(0);
  }
  await scrollsAlone();
  const scale = await scaleOf(diagram);
  await swipe(
    page,
    viewport,
    [
      [0.4, 0.3],
      [0.6, 0.7],
    ],
    30,
  );
  await expect.poll(async () => (await scaleOf(diagram)) / scale).toBeCloseTo(2, 1);
  expect(await page.evaluate("scrollY")).toBe(0);
  await scrollsAlone();
  const camera = await cameraOf(diagram);
  await swipe(page, viewport, [[0.7, 0.3]]);
  await expect.poll(() => cameraOf(diagram)).not.toBe(camera);
});

test("on a phone the dot of a message that is sent shows, and the form stays where it is", async () => {
  const { page } = await open(pageModel("door"), [], PHONE);
  const send = page.getByRole("button", { name: "Send now" });
  await send.scrollIntoViewIfNeeded();
  const before = await send.boundingBox();
  const seen = page.waitForFunction(() => {
    const dot = document.querySelector(".floating .dot")?.getBoundingClientRect();
    const { bottom } = document.querySelector(".transport").getBoundingClientRect();
    return dot && dot.top > bottom && dot.bottom < innerHeight && dot.left > 0 && dot.right < innerWidth;
  });
  await send.tap();
  await seen;
  await page.locator(".floating").waitFor({ state: "detached" });
  expect(await send.boundingBox()).toEqual(before);
});
