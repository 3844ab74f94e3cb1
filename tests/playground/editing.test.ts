// Writing a model in the playground, from a file and offline.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { archecOutput, root, temporaryFolder, temporaryModel } from "../support/archec.ts";
import { runNatively } from "../support/page.ts";
import { F, usePlaygrounds, writePlayground } from "./user.ts";

const open = usePlaygrounds();

const DOOR = `message OPEN { code: int32 }
message CHIME {}

component Door {
  param delay: duration = 1s
  var opened: int32
  in panel: data receives OPEN
  out bell: data sends CHIME
  states {
    state Shut
    state Open { on-enter ${F}arche opened += 1; send bell CHIME ${F} }
    Shut -> Open on OPEN [code == 7]
    Open -> Shut on "after delay"
  }
}

component Bell {
  in wire: data receives CHIME { on-receive ${F}arche log "ding {rand()}" ${F} }
}

system Hall {
  part door: Door
  part bell: Bell
  door.bell -> bell.wire { latency: 5ms }
}
`;

const wholeTrace = (page) => page.evaluate("archeSim.seek(archeSim.end), archeSim.trace");

test("a model is typed with mistakes, mended by the offered fixes, run, found again after a reload, and sent as a link", async () => {
  const path = writePlayground();
  expect(statSync(path).size).toBeLessThanOrEqual(2_500_000);
  const user = await open(path);
  const { page } = user;
  await user.editor.click();
  await page.keyboard.press("Control+a");
  // The editor indents, and closes each bracket and quote.
  await page.keyboard.type(`message TICK {}
compnent Clock {
var ticks: int
in rx: data receives TICK
states {
state Idle
Idle -> Idel on "after 300" do ${F}arche ticks += 1; log "{rand()}" ${F}`);
  await page.keyboard.press("Control+End");
  await page.keyboard.type("\nsystem Tower { part clock: Clock  part bell: Mass }");
  await expect.poll(() => page.locator(".old-run").innerText()).toContain("Old run");

  for (const title of [
    "Change to `component`",
    "Change to `int32`",
    "Change to `Idle`",
    "Change to `300ms`",
    "Import std.translational",
  ]) {
    await user.settled();
    await user.button(title).click();
  }
  expect(await user.settled()).toEqual({ ok: true, diagnostics: [] });
  const text = `import std.translational

message TICK {}
component Clock {
  var ticks: int32
  in rx: data receives TICK
  states {
    state Idle
    Idle -> Idle on "after 300ms" do ${F}arche ticks += 1; log "{rand()}" ${F}
  }
}
system Tower { part clock: Clock  part bell: Mass }`;
  expect(await user.text()).toBe(text);
  expect(await page.locator(".old-run").count()).toBe(0);

  await page.evaluate(
    'archeSim.rerun({ seed: 9 }), archeSim.seek(1e9), archeSim.inject("clock", "rx", "TICK"), archeSim.seek(2e9)',
  );
  const trace = await page.evaluate("archeSim.trace");
  expect(trace).toEqual(
    runNatively(temporaryModel(text), ["--seed", "9", "--send", "1s clock.rx TICK", "--for", "2s"]).events,
  );

  await user.reload();
  expect([await user.text(), await page.evaluate("archeSim.trace")]).toEqual([text, trace]);

  await user.button("Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  expect(link).toMatch(/#v1\.gzip\.[\w-]+$/);
  const stranger = await open(path, link.slice(link.indexOf("#")));
  expect(await stranger.text()).toBe(text);
  expect(await stranger.page.evaluate("[archeSim.now, archeSim.seed, archeSim.trace]")).toEqual([2e9, 9, trace]);
});

test("a fix in another file shows its line there, and Undo takes it back", async () => {
  const user = await open();
  const lamp = "component Lamp {\n  var flashes: int23\n}\n";
  await user.run({ "main.arche": 'import "lamp.arche"\nsystem Hall { part lamp: Lamp }\n', "lamp.arche": lamp });
  await user.button("Change to `int32`").click();
  await expect.poll(user.cursorLine).toBe("  var flashes: int32");
  await user.page.keyboard.press("Control+z");
  expect(await user.page.evaluate('archeEditor.files["lamp.arche"]')).toBe(lamp);
});

test("an edit keeps the time, the inputs, the plots and the view, and an error keeps the run", async () => {
  const user = await open(writePlayground([temporaryModel(DOOR)]));
  const { page } = user;
  await page.evaluate(`archeSim.seek(1e9), archeSim.inject("door", "panel", "OPEN", { code: 7 }), archeSim.seek(2.5e9),
    archeSim.unwatch("door.state"), archeSim.watch("door.panel.code"), archeSim.speed = 4, window.first = archeSim`);
  await page.getByRole("tab", { name: "Values" }).click();
  await page.getByRole("region", { name: "Diagram" }).getByRole("button", { name: "Zoom in" }).click();
  const camera = () => page.locator(".diagram .drawing > g").getAttribute("transform");
  const state = () =>
    page.evaluate("[archeSim.now, archeSim.inputs.length, Object.keys(archeSim.series), archeSim.speed]");
  const [zoomed, before] = [await camera(), await state()];

  await user.run(DOOR.replace("= 1s", "= 2s"));
  expect(await page.evaluate('[archeSim === first, archeSim.get("door.state"), first.get("door.state")]')).toEqual([
    false,
    "Open",
    "Shut",
  ]);
  expect([await state(), await camera()]).toEqual([before, zoomed]);
  expect(await page.getByRole("tab", { name: "Values" }).getAttribute("aria-selected")).toBe("true");

  await page.evaluate("window.good = archeSim");
  expect(await user.run(DOOR.replace("Door\n  part bell", "Dor\n  part bell"))).toMatchObject({
    ok: false,
    diagnostics: [{ start: { line: 22 } }],
  });
  expect(await page.evaluate("archeSim === good")).toBe(true);
  await page.getByText("Old run.").waitFor();

  // What does not apply for a while is not lost.
  await user.run(DOOR.replaceAll("panel", "keypad"));
  expect(await page.evaluate("archeSim.inputs")).toEqual([]);
  await page.getByText("The model no longer takes 1 input").waitFor();
  await user.run(DOOR);
  expect(await state()).toEqual(before);

  await page.evaluate("archeSim.play()");
  await user.run(DOOR.replace("5ms", "6ms"));
  expect(await page.evaluate("archeSim.playing")).toBe(true);
});

test("keys that are typed in the editor do not work the player", async () => {
  const user = await open(writePlayground([temporaryModel(DOOR)]));
  await user.page.evaluate("archeSim.seek(1e9)");
  await user.goAfter("message CHIME {}");
  await user.page.keyboard.type(" // r t ? +");
  await user.settled();
  expect(await user.page.evaluate("[archeSim.now, archeSim.playing, archeSim.speed]")).toEqual([1e9, false, 1]);
  expect(await user.text()).toContain("CHIME {} // r t ? +");
});

test("a click in a view goes to the text, and the cursor lights its place", async () => {
  const user = await open(writePlayground([temporaryModel(DOOR)]));
  const { page } = user;
  await page.evaluate('archeSim.inject("door", "panel", "OPEN", { code: 7 }), archeSim.seek(2e9)');
  // A state's name lies over its shape, and takes the click.
  const goes = async (target, line, force = false) => {
    await target.click({ force });
    await expect.poll(user.cursorLine).toContain(line);
  };
  await goes(page.locator('[data-part="bell"] .part-name'), "part bell: Bell");
  await goes(page.locator('[data-state="Open"] rect'), "state Open", true);
  await goes(page.locator("[data-transition*=delay] .plate"), 'Open -> Shut on "after delay"', true);
  const row = (text) => page.locator(".trace .row", { hasText: text });
  await goes(row("Shut → Open"), "Shut -> Open on OPEN");
  await goes(row("ding"), 'log "ding');
  await goes(row("CHIME"), "send bell CHIME");
  await goes(row("you →"), "in panel");

  const lit = () =>
    page.evaluate(() =>
      [...document.querySelectorAll("[data-node], [data-transition]")]
        .filter((element) => getComputedStyle(element).filter !== "none")
        .map(({ dataset }) => dataset.state ?? dataset.transition ?? `part ${dataset.node}`),
    );
  await user.goAfter("state Sh");
  await expect.poll(lit).toEqual(["part 0", "Shut"]);
  await user.goAfter("[code ==");
  await expect.poll(lit).toEqual(["part 0", expect.stringContaining("OPEN")]);
  await user.goAfter("part bell");
  await expect.poll(lit).toEqual(["part 1"]);

  // The places of an old run follow the edits.
  await page.keyboard.press("Control+Home");
  await page.keyboard.type("oops\n\n");
  await user.settled();
  await goes(page.locator('[data-part="door"] .part-name'), "part door: Door");
});

test("completion, hover, definition, references, rename, the outline and formatting", async () => {
  const user = await open(writePlayground([temporaryModel(DOOR)]));
  const { page } = user;
  const accept = async (label) => {
    await page.locator(".cm-tooltip-autocomplete [aria-selected]", { hasText: label }).waitFor();
    // CodeMirror takes no key just after its list opens.
    await page.waitForTimeout(150);
    await page.keyboard.press("Tab");
  };
  await user.goAfter("part bell: Bell");
  await page.keyboard.type("\npart wall: HeatCap");
  await accept("HeatCapacitor");
  await page.keyboard.type("\npart back: Door {del");
  await accept("delay");
  await page.keyboard.type("2s");
  await page.keyboard.press("Shift+Alt+f");
  await expect.poll(user.text).toContain("  part wall: HeatCapacitor\n  part back: Door { delay: 2s }\n");
  expect(await user.text()).toMatch(/^import std\.thermal\n/);

  await page.locator(".code-type", { hasText: "HeatCapacitor" }).hover();
  await page.locator(".cm-tooltip-hover", { hasText: "param C: float64" }).waitFor();
  await user.goAfter("wall: Heat");
  await page.keyboard.press("F12");
  await expect.poll(user.cursorLine).toContain("component HeatCapacitor");
  await user.button("model.arche").click();

  await user.goAfter("send bell CHI");
  await page.keyboard.press("Shift+F12");
  await expect.poll(() => page.locator(".drawer .findings li").count()).toBe(4);
  await page.keyboard.press("F2");
  await page.getByRole("textbox", { name: "New name" }).fill("OPEN");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").filter({ hasText: "already declared" }).waitFor();
  await page.getByRole("textbox", { name: "New name" }).fill("RING");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await user.text()).match(/RING|CHIME/g)).toEqual(["RING", "RING", "RING", "RING"]);

  await user.button("Outline").click();
  await user.button("Shut state").click();
  await expect.poll(user.cursorLine).toContain("state Shut");
});

test("several files, a table, the verdicts and the switch between sim and run", async () => {
  const folder = temporaryFolder({
    "top/main.arche": `import "../lib/pump.arche"\nsystem S { part pump: Pump }
deployment D for S { thread t { period: 1s  step: pump.step } }
test-plan P { case QUICK { at 1001ms expect pump.flow == 15 } }`,
    "lib/pump.arche": `table CURVE { file: "curve.csv" }
component Pump { var flow: float64  fn step() { wcet: 5ms } ${F}arche flow = CURVE(seconds(now())) ${F} }`,
    "lib/curve.csv": "t;flow\r\n0;10\r\n2;20\r\n",
  });
  const user = await open(writePlayground(["main.arche"], join(folder, "top")));
  const { page } = user;
  expect(Object.keys(await page.evaluate("archeEditor.files"))).toEqual([
    "top/main.arche",
    "lib/curve.csv",
    "lib/pump.arche",
  ]);
  const tests = page.locator(".drawer").getByRole("button", { name: /^Tests/ });
  await expect.poll(() => tests.innerText()).toMatch(/1\/1/);

  expect((await user.settled()).diagnostics).toMatchObject([{ severity: "note" }]);
  await user.button("run").click();
  expect((await user.settled()).diagnostics).toEqual([]);
  await expect.poll(() => tests.innerText()).toMatch(/0\/1/);
  expect(await wholeTrace(page)).toEqual(runNatively(join(folder, "top/main.arche"), ["run"]).events);
  await user.button("sim").click();

  await user.button("lib/curve.csv").click();
  await user.editor.click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("3;x");
  await page.locator(".diagnostic", { hasText: "lib/curve.csv:4" }).waitFor();
  await page.keyboard.press("Backspace");
  await page.keyboard.type("50");
  await user.settled();
  expect(await page.evaluate('archeSim.get("pump.flow")')).toBe(50);

  await tests.click();
  await page.locator(".drawer").getByRole("button", { name: /QUICK/ }).click();
  await page.getByRole("region", { name: "Test case" }).waitFor();
  await user.run({ "lib/curve.csv": "t,flow\n0,0\n2,2\n" });
  await page.locator(".finding.fail", { hasText: "pump.flow = 1" }).waitFor();
});

test("every example opens and runs as archec runs it", async () => {
  const user = await open();
  const { page } = user;
  await user.button("Open").click();
  const names = await page.locator(".choices b").allInnerTexts();
  await page.keyboard.press("Escape");
  expect(names.length).toBeGreaterThan(25);
  for (const name of names) {
    await user.button("Open").click();
    await page.locator(".choices button", { has: page.getByText(name, { exact: true }) }).click();
    expect((await user.settled()).ok, name).toBe(true);
    const path = statSync(join(root, "examples", name), { throwIfNoEntry: false })
      ? `examples/${name}/main.arche`
      : `examples/${name}.arche`;
    expect(await user.text()).toBe(readFileSync(join(root, path), "utf8"));
    const command = (await page.evaluate("archeEditor.platform")) ? ["run"] : [];
    const untimed = (events) => events.map(({ at: _, ...event }) => event);
    expect(untimed(await page.evaluate("archeSim.seek(2e6), archeSim.trace")), name).toEqual(
      untimed(runNatively(path, [...command, "--for", "2ms"]).events),
    );
  }
  expect(archecOutput(["fmt", "--check", "examples", "engine/std"])).toBe("");
}, 300_000);

test("a model that keeps the compiler busy is given up for the next text", async () => {
  const user = await open(writePlayground([temporaryModel(DOOR)]));
  await user.page.evaluate(() => {
    const slow = "component A { quantity x: float64  equations { der(x) = -x } }\nsystem S { part a[900000]: A }";
    window.archeEditor.run(slow);
  });
  await user.page.waitForTimeout(300);
  expect((await user.run(DOOR.replace("Hall", "Porch"))).ok).toBe(true);
  await user.page.getByRole("heading", { name: "Porch" }).waitFor();
});
