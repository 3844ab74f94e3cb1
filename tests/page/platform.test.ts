// The schedule, the measurements, and faults given by hand.
import { expect, test } from "vitest";
import { temporaryModel } from "../support/archec.ts";
import { usePages } from "../support/page.ts";
import { userOf } from "./user.ts";

const open = usePages();

const MODEL = `simulation { duration: 10ms }
message M {}
component A {
  out tx: data sends M
  fn quick() { wcet: 1ms } \`\`\`arche send tx M \`\`\`
  fn slow() { wcet: 4ms } \`\`\`arche \`\`\`
}
component B { var got: int32  in rx: data receives M { on-receive \`\`\`arche got += 1 \`\`\` } }
component Box { part b: B  port rx = b.rx }
system S { part a: A  part box: Box
  a.tx -> box.rx }
deployment D for S {
  cpu mcu { parts: [a] }
  thread fast { period: 4ms  offset: 2ms  step: a.quick  priority: 1 }
  thread lazy { period: 20ms  offset: 0s  deadline: 4500us  step: a.slow }
  bus wire { kind: uart  bitrate: 10k  parts: [a, box]  frame M { bytes: 1 } }
}`;

async function start(flags = ["run"], source = MODEL) {
  return userOf((await open(temporaryModel(source), flags)).page);
}

/** Points at a time on a lane, and gives the colour drawn there. */
async function pointAt(page, lane, ms) {
  const row = await page.locator(".lane-names li", { hasText: lane }).first().boundingBox();
  const lines = await page.locator(".schedule .u-over").boundingBox();
  const [from, to] = (await page.locator(".plot-list").getAttribute("data-range")).split(" ").map(Number);
  const at = { x: lines.x + ((ms * 1e6 - from) / (to - from)) * lines.width, y: row.y + 11 };
  await page.mouse.move(at.x, at.y);
  return page.locator(".schedule canvas").evaluate((canvas, { x, y }) => {
    const { left, top } = canvas.getBoundingClientRect();
    const [red, green, blue, alpha] = canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data;
    return alpha === 0 ? "none" : `#${[red, green, blue].map((part) => part.toString(16).padStart(2, "0")).join("")}`;
  }, at);
}

const [RUNNING, PREEMPTED] = ["#0d9a6c", "#f0850c"];

test("the schedule shows what each lane did, on the plots' axis, and scrubs", async () => {
  const { page, sim, texts } = await start();
  const expectAt = async (lane, ms, colour, words) => {
    await expect.poll(() => pointAt(page, lane, ms)).toBe(colour);
    await expect.poll(() => texts(".schedule-legend")).toEqual([words]);
  };
  await sim("seek(10e6)");
  expect(await texts(".lane-names li")).toEqual(["mcu", "fast", "lazy", "wire from a", "wire from box"]);
  await expectAt("lazy", 2.6, PREEMPTED, "lazy: preempted from 2.000 ms for 1 ms");
  await expectAt("mcu", 2.9, RUNNING, "mcu: fast from 2.000 ms for 1 ms");
  await expectAt("wire", 3.9, RUNNING, "wire from a: a M from 3.000 ms for 1 ms");
  await expectAt("lazy", 5.6, "none", "lazy: idle");

  await sim("seek(1e6)");
  await expectAt("lazy", 2.6, "none", "lazy: –");
  await sim('fault("crash", "a")');
  await sim("seek(10e6)");
  await expectAt("lazy", 0.6, RUNNING, "lazy: running from 0.000 ms for 1 ms");
  await expectAt("lazy", 2.6, "none", "lazy: idle");
});

test("the measurements are those of now, and can be plotted", async () => {
  const { page, sim, click, field, texts } = await start();
  await sim("seek(10e6)");
  await click("Measurements");
  const row = page.getByRole("row", { name: /^lazy/ }).locator("td");
  await expect.poll(() => row.allTextContents()).toEqual(["5.000 ms", "5.000 ms", "4.500 ms", "1", "0"]);
  await sim("seek(1e6)");
  await expect.poll(() => row.allTextContents()).toEqual(["-", "-", "4.500 ms", "0", "0"]);
  await field("Add a plot").fill("mcu lo");
  await page.keyboard.press("Enter");
  await expect.poll(() => texts('[data-value="mcu.load"] .plot-value')).toEqual(["1"]);
});

test.each([["run"], []])("a click crashes, restarts and freezes a part, and cuts a link: %s", async (...flags) => {
  const { page, sim, click, texts } = await start(flags);
  const expectMarks = async (tags, cuts) => {
    await expect.poll(() => texts("[data-down]")).toEqual(tags);
    await expect.poll(() => page.locator("[data-cut]").count()).toBe(cuts);
  };
  await page.locator('[data-part="a"] .part-name').click();
  for (const [ms, action, tags] of [
    [1, "Crash", ["crashed"]],
    [2, "Restart", []],
    [3, "Freeze", ["frozen"]],
    [4, "Resume", []],
  ]) {
    await sim(`seek(${ms}e6)`);
    await click(action);
    await expectMarks(tags, 0);
  }
  const onLink = await page.locator(".wire.link .line").evaluate((line) => {
    const { x, y } = line.getPointAtLength(line.getTotalLength() / 2).matrixTransform(line.getScreenCTM());
    return [x, y];
  });
  await page.mouse.click(...onLink);
  await click("Cut");
  await expectMarks([], 1);
  const got = await sim("get('box.b.got')");
  await sim("seek(10e6)");
  expect([await sim("get('box.b.got')"), await sim("trace.at(-1).fault")]).toEqual([got, "cut"]);
  await click("Heal");
  await expectMarks([], 0);
  expect((await sim("inputs")).map(({ fault, targets }) => [fault, ...targets].join(" "))).toEqual([
    ...["crash a", "restart a", "freeze a", "resume a"],
    ...["cut a.tx box.rx", "heal a.tx box.rx"],
  ]);
  await sim("seek(1.5e6)");
  await expectMarks(["crashed"], 0);
  await sim("seek(5e6)");
  await expectMarks([], 1);
});

test("the form gives the other faults, and says what is wrong with one", async () => {
  const { page, sim, click, field, texts } = await start();
  await page.getByRole("tab", { name: "Faults" }).click();
  await field("Fault").selectOption("Partition");
  await field("Parts of the fault").fill("bx");
  await click("Apply now");
  await expect.poll(() => texts(".notices .error")).toEqual([expect.stringContaining("no part `bx`")]);
  await field("Parts of the fault").fill("box");
  await click("Apply now");
  await page.getByText("Now: 1 link cut.").waitFor();
  await field("Fault").selectOption({ index: 7 });
  await click("Apply now");
  await expect.poll(() => page.locator("[data-cut]").count()).toBe(0);
  expect((await sim("inputs")).map(({ fault }) => fault)).toEqual(["partition", "heal"]);
});

test("many lanes come a page at a time, and `sim` has none", async () => {
  const source = `component W { fn step() { wcet: 100us } \`\`\`arche \`\`\` }
    system S { part w[60]: W }
    deployment D for S { cpu c { parts: [w] }
      for i in 0..60 { thread t[i] { period: 10ms  offset: 0s  step: w[i].step } } }`;
  const { page, sim, field, texts } = await start(["run", "--for", "10ms"], source);
  await sim("seek(10e6)");
  await field("Lanes").selectOption("t[47] … t[59]");
  await expect.poll(async () => (await texts(".lane-names li")).length).toBe(13);
  await expect.poll(() => pointAt(page, "t[50]", 2.6)).toBe(PREEMPTED);
  await expect.poll(() => texts(".schedule-legend")).toEqual(["t[50]: preempted from 0.000 ms for 5 ms"]);
  expect(await (await start([], source)).texts(".schedule, .timing")).toEqual([]);
});
