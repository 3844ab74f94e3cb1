// Each control of the page, by real clicks and keys.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../support/archec.ts";
import { pageModel, runNatively, usePages } from "../support/page.ts";
import { drag, userOf } from "./user.ts";

const open = usePages();
const door = pageModel("door");
const MS = 1e6;

const openDoor = async (flags) => userOf((await open(door, flags)).page);

describe("time", () => {
  test("by buttons", async () => {
    const { page, click, field, sim, until } = await openDoor();
    const clock = () => page.getByRole("timer").textContent();
    await click("Step to the next event");
    expect(await clock()).toBe("250.000 ms");
    await click("Step forward by 100 ms");
    expect(await clock()).toBe("350.000 ms");
    await field("Step size").fill("30ms");
    await click("Step back by 30 ms");
    expect(await clock()).toBe("320.000 ms");
    await click("Play");
    await until("archeSim.now > 320e6");
    await click("Pause");
    expect(await sim("playing")).toBe(false);
    await click("Run to the end");
    await until("archeSim.now === archeSim.end && !archeSim.playing");

    await drag(page, field("Time scrubber"), 0.9, 0.5);
    expect(Math.abs((await sim("now")) - 1000 * MS)).toBeLessThan(10 * MS);
    await drag(page, field("Speed"), 0.5, 1);
    expect(await sim("speed")).toBe(10);
    expect(await field("Speed").getAttribute("title")).toContain("10× shows 1 s a second. 1× is 100 ms");
    await click("Reset");
    expect(await clock()).toBe("0.000 ms");
  });

  test("by keys", async () => {
    const { page, click, sim, until } = await openDoor(["--send", "100ms door.panel SHUT {}"]);
    const press = (key, property = "now") => page.keyboard.press(key).then(() => sim(property));
    expect(await press("ArrowRight")).toBe(100 * MS);
    expect(await press("Shift+ArrowRight")).toBe(200 * MS);
    expect(await press("ArrowLeft")).toBe(100 * MS);
    expect(await press("Home")).toBe(0);
    expect([await press("+", "speed"), await press("-", "speed"), await press("-", "speed")]).toEqual([1.5, 1, 0.7]);
    expect([await press("Space", "playing"), await press("Space", "playing")]).toEqual([true, false]);
    await page.keyboard.press("End");
    await until("archeSim.now === archeSim.end");
    expect(await sim("inputs.length")).toBe(1);
    expect([await press("r"), await sim("inputs.length")]).toEqual([0, 0]);

    // Space plays after a click on a button, and presses a button that Tab reached.
    await click("Step to the next event");
    expect([await press("Space", "playing"), await press("Space", "playing")]).toEqual([true, false]);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    expect([await press("Space"), await sim("playing")]).toEqual([0, false]);
  });

  test("keys do not fire while typing, and ? opens their sheet", async () => {
    const { page, field, sim } = await openDoor();
    await sim("seek(500e6)");
    await field("Filter by text").click();
    for (const key of ["r", "Space", "+", "?", "Home", "ArrowRight", "End"]) await page.keyboard.press(key);
    expect(await field("Filter by text").inputValue()).toBe("r +?");
    expect([await sim("now"), await sim("playing"), await sim("speed")]).toEqual([500 * MS, false, 1]);

    await page.getByRole("heading", { level: 1 }).click();
    await page.keyboard.press("?");
    expect(await page.getByRole("dialog").textContent()).toContain("Play or pause");
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "detached" });
  });
});

describe("the diagrams", () => {
  test("show states, values and a dot where a message is on its link", async () => {
    const { page, sim, texts } = await openDoor();
    const dotAt = async (ms) => {
      await sim(`seek(${ms * MS})`);
      return (await page.locator(".dot").boundingBox()).x;
    };
    const [late, early] = [await dotAt(840), await dotAt(760)];
    expect(early).toBeLessThan(late);
    expect(await texts(".dot-label")).toEqual(["BEAT"]);
    expect(await texts('[data-part="clock"] :is(.state-pill, .value)')).toEqual(["Tock", "2"]);
    expect(await texts('[data-part="cabinet.counter"] .value')).toEqual(["1"]);
    await sim("seek(700e6)");
    expect(await page.locator(".dot").count()).toBe(0);
  });

  test("light the active states, mark the last transition and count each", async () => {
    const { page, sim, texts } = await openDoor(["--send", '0s door.panel OPEN {"code":1234}']);
    const transitions = (style) =>
      page.locator(`[data-transition]${style}`).evaluateAll((all) => all.map((one) => one.dataset.transition));
    await sim("seek(200e6)");
    expect(await texts(".state.active title")).toEqual(["Open", "Held"]);
    expect(await transitions(".last")).toEqual(["Opening → Held after 100ms"]);
    expect(await transitions(".never")).toHaveLength(3);

    await sim("seek(1750e6)");
    await page.locator('[data-part="clock"] .part-name').click();
    await page.locator('[data-state="Tock"].active').waitFor();
    expect(await texts("[data-transition] .count")).toEqual(["4", "3"]);
  });

  test("pan and zoom by mouse, keys and buttons", async () => {
    const { page } = await openDoor();
    const diagram = page.getByRole("region", { name: "Diagram" });
    const box = () => diagram.locator(".part").first().boundingBox();
    const fitted = await box();
    await drag(page, diagram.locator(".viewport"), 0.3, 0.6);
    const dragged = await box();
    expect(dragged.x).toBeGreaterThan(fitted.x + 50);
    await page.keyboard.press("d");
    expect((await box()).x).toBeCloseTo(dragged.x - 60, 0);
    await page.mouse.wheel(0, -100);
    await expect.poll(async () => (await box()).width).toBeGreaterThan(fitted.width * 1.2);
    await diagram.getByRole("button", { name: "Fit" }).click();
    expect(await box()).toEqual(fitted);
    await diagram.getByRole("button", { name: "Zoom out" }).click();
    expect((await box()).width).toBeLessThan(fitted.width * 0.8);
    await diagram.getByRole("button", { name: "Enlarge the diagram" }).click();
    expect((await diagram.boundingBox()).width).toBeGreaterThan(1400);
  });
});

test("playing pauses when a state is entered, a message is sent or an error occurs", async () => {
  const { page, click, field, sim, until } = await openDoor(["--send", "1100ms door.service SETUP {}"]);
  const nextPause = async () => {
    await click("Run to the end");
    await until("!archeSim.playing");
    return [(await sim("now")) / MS, await page.getByRole("status").textContent()];
  };
  await page.getByRole("tab", { name: "Pause when" }).click();
  await field("Part that enters the state").selectOption("clock");
  await click("Add the state");
  expect(await nextPause()).toEqual([500, "Paused because clock enters Tick."]);
  await click("Do not pause when clock enters Tick");
  await field("Message sent").selectOption("BEAT");
  await click("Add the message");
  await field("An error occurs").check();
  expect(await nextPause()).toEqual([750, "Paused because BEAT is sent."]);
  expect(await nextPause()).toEqual([1100, "Paused because an error occurs."]);
});

test("the trace is filtered by part, kind and text, and a row goes to its time", async () => {
  const { page, field, sim, texts } = await openDoor();
  await sim("seek(1e9)");
  await field("Filter by part").selectOption("cabinet");
  expect(await texts(".row .row-time")).toEqual(["250.000 ms", "350.000 ms", "750.000 ms", "850.000 ms"]);
  await field("Filter by kind").selectOption("log");
  expect(await texts(".row .row-time")).toEqual(["350.000 ms", "850.000 ms"]);
  await page.locator(".row").first().click();
  expect([await sim("now"), await texts(".ahead .row-time")]).toEqual([350 * MS, ["850.000 ms"]]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  expect(await sim("now")).toBe(850 * MS);
  await field("Filter by text").fill("BEAT 2");
  expect(await texts(".row .row-time")).toEqual(["850.000 ms"]);
});

test("a long trace is paged, and shows the rows before a jump", async () => {
  const { page } = await open(pageModel("busy"));
  const lastTime = () => page.locator(".row:not(.ahead) .row-time").last().textContent();
  await page.evaluate("archeSim.seek(300e6); archeSim.seek(100e6)");
  await page.getByRole("button", { name: "Earlier events" }).click();
  expect(await lastTime()).toBe("99.961 ms");
  await page.getByRole("button", { name: "Follow the current time" }).click();
  expect(await lastTime()).toBe("100.000 ms");
});

test("saved inputs replay natively and load again", async () => {
  const { page, click, sim, until } = await openDoor();
  const folder = temporaryFolder({
    "bad.json": '[{ "t": 0, "kind": "send", "part": "dor", "port": "p", "msg": "M" }]',
  });
  const choose = async (item, event) => {
    await click("Files");
    const [result] = await Promise.all([page.waitForEvent(event), page.getByRole("button", { name: item }).click()]);
    return result;
  };
  const save = async (item) => {
    const download = await choose(item, "download");
    await download.saveAs(join(folder, download.suggestedFilename()));
    return join(folder, download.suggestedFilename());
  };
  await page.evaluate(
    "archeSim.seek(3e8); archeSim.inject('door', 'panel', 'OPEN', { code: 1234 }); archeSim.seek(2e9)",
  );
  const trace = await sim("trace");
  const inputs = await save("Save the inputs");
  expect(runNatively(door, ["--inputs", inputs]).events).toEqual(trace);

  await (await choose("Load inputs", "filechooser")).setFiles(join(folder, "bad.json"));
  await page.getByText("bad.json: input 1: the system has no part `dor`").waitFor();
  expect(await sim("trace")).toEqual(trace);
  await click("Reset");
  await (await choose("Load inputs", "filechooser")).setFiles(inputs);
  await until("archeSim.inputs.length === 1");
  await sim("seek(2e9)");
  expect(await sim("trace")).toEqual(trace);
});

test("what is not simulated is listed, and the theme can be changed", async () => {
  const { page, click, texts } = await openDoor();
  await click("1 not simulated");
  expect(await texts(".not-simulated li")).toEqual([expect.stringMatching(/motor_stalled.*door\.arche:\d+/)]);
  await click("Close");
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await click("Use the dark theme");
  expect(await background()).not.toBe(light);
  await page.keyboard.press("t");
  expect(await background()).toBe(light);
});
