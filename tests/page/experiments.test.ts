// Cases, params, pinning, the sequence diagram and a sweep's page, as a user works them.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { archec, temporaryFolder, temporaryModel } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";
import { runNatively, usePages } from "../support/page.ts";
import { userOf } from "./user.ts";

const RAFT = "examples/raft.arche";
const open = usePages();
const openFile = useBrowser();

const BANK = `message PAY { amount: int32 }
component Payer {
  param amount: int32
  out tx: data sends PAY
  states { state Paying  Paying -> Paying on "after 1s" do \`\`\`arche send tx PAY { amount: amount } \`\`\` }
}
component Bank {
  var total: int32
  in rx: data receives PAY { on-receive \`\`\`arche total += amount \`\`\` }
}
system S {
  param amount: int32 = 2
  param lag: duration = 5ms
  part payer: Payer { amount: amount }
  part bank: Bank
  payer.tx -> bank.rx { latency: lag  loss: 0.2 }
}
test-plan TP {
  case SOLVENT { invariant positive: bank.total >= 0 }
  case DRAINED "<b>Drained</b>" { set lag = 1ms; at 2500ms do bank.total = -1; invariant positive: bank.total >= 0 }
  case BROKEN { at 1s expect bank.totl > 0 }
}`;

const LATER = `component A { var x: int32 }
system S { part a: A }
test-plan TP {
  case ONE { set a.x = 1; at 1s expect a.x == 1 }
  case TWO { set a.x = 2; at 1s expect a.x == 1 }
  case OPEN { invariant still: a.x == 0 }
}`;

async function written(flags: string[]) {
  const path = join(temporaryFolder(), "out.html");
  const { stdout } = archec([...flags, "--html", path, "--json"]);
  const opened = await openFile(path, { viewport: { width: 1440, height: 900 } });
  return { ...userOf(opened.page), opened, result: JSON.parse(stdout) };
}

async function expectAccessible({ page }): Promise<void> {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

test("a failing case's page opens at the failure, and says why as the terminal does", async () => {
  const user = await written(["test", RAFT, "--set", "bug=TrustsAnyLog", "--seed", "2", "--why"]);
  const { result, sim, texts, click, until, page } = user;
  await until("window.archeSim");
  const failed = result.cases[0].checks.filter(({ ok }) => !ok).sort((a, b) => a.t - b.t)[0];
  expect(await sim("now")).toBe(failed.t);
  expect(await texts(".finding code")).toEqual([failed.text]);
  expect((await texts(".finding li")).map((text) => text.split(" = ")[0])).toEqual(failed.involved);
  expect((await texts(".plot-name")).slice(0, 2)).toEqual(failed.involved.slice(0, 2));
  expect(await sim("why()")).toEqual(result.why);
  await click("Sequence");
  await click("Why?");
  await expect.poll(() => page.locator(".cause-steps button").count()).toBe(result.why.steps.length);
  await expectAccessible(user);
  expect(user.opened.errors).toEqual([]);
});

test("under many seeds the page is that of the first failure, shrunk if that is asked for", async () => {
  const small = join(temporaryFolder(), "small.json");
  const flags = ["test", RAFT, "--set", "bug=ForgetsVote", "--seeds", "260..270", "--why", "--shrink", small];
  const { result, sim, until, click, page } = await written(flags);
  const boxOf = (selector: string) => page.locator(selector).boundingBox();
  await until("window.archeSim");
  expect(String(await sim("seed"))).toBe("265");
  expect(await sim("why()")).toEqual(result.why);

  await page.setViewportSize({ width: 1440, height: 760 });
  await click("Why?");
  await page.locator(".causes").waitFor();
  const [panel, rows, causes] = await Promise.all([".trace", ".rows", ".causes"].map(boxOf));
  expect(causes.y + causes.height).toBeLessThanOrEqual(panel.y + panel.height);
  expect(rows.height).toBeGreaterThan(48);
});

test("a page of a later case starts from that case's values", async () => {
  const { sim, until, result } = await written(["test", temporaryModel(LATER), "--seeds", "1..2"]);
  await until("window.archeSim");
  expect([await sim("now"), await sim('get("a.x")')]).toEqual([1e9, 2]);
  expect(await sim('runCase("TWO")')).toEqual({ ...result.cases[1], reproduce: null });
});

test("--for is also the length of a page's cases that have none", async () => {
  const { sim, until } = await written(["sim", temporaryModel(LATER), "--for", "30s"]);
  await until("window.archeSim");
  expect((await sim('runCase("OPEN")')).checks.map(({ t }) => t)).toEqual([30e9]);
});

test("a model's page lists its cases, and runs them to the native results", async () => {
  const model = temporaryModel(BANK);
  const { page, click, texts, sim } = userOf((await open(model)).page);
  await sim('inject("bank", "rx", "PAY", { amount: 7 })');
  await page.getByRole("tab", { name: "Cases" }).click();
  await click("Run all");
  await expect.poll(() => texts(".cases .verdict")).toEqual(["pass", "fail", "error"]);
  await page.getByRole("button", { name: /DRAINED/ }).click();
  await expect.poll(() => texts(".finding li")).toEqual(["bank.total = -1"]);
  expect(await texts(".finding p")).toEqual([expect.stringContaining("<b>Drained</b>")]);
  expect(await sim("now")).toBe(2.5e9);
  for (const each of JSON.parse(archec(["sim", model, "--test", "--json"]).stdout).cases)
    expect(await sim(`runCase("${each.id}")`)).toEqual({ ...each, reproduce: null });
  await click("Leave the case");
  await expect.poll(() => texts(".finding")).toEqual([]);
  expect([await sim("inputs.length"), await sim('get("bank.total")')]).toEqual([1, 7]);
});

test("another param or seed runs the model again with the same inputs, over the pinned run", async () => {
  const model = temporaryModel(BANK);
  const user = userOf((await open(model, ["--send", '1500ms bank.rx PAY {"amount":100}'])).page);
  const { page, click, field, sim, texts, until } = user;
  const flags = ["--for", "6s", "--send", '1500ms bank.rx PAY {"amount":100}'];
  await sim("seek(6e9)");
  await page.getByRole("tab", { name: "Params" }).click();
  await click("Pin this run");
  await expect.poll(() => texts(".finding p")).toEqual([expect.stringContaining("the same as this run up to 6.000 s")]);

  await page.getByRole("textbox", { name: "amount", exact: true }).fill("5");
  await page.keyboard.press("Enter");
  await until('archeSim.now === 6e9 && archeSim.get("payer.amount") === 5');
  expect(await sim("trace")).toEqual(runNatively(model, [...flags, "--set", "amount=5"]).events);
  await expect.poll(() => texts(".finding dd")).toEqual([2, 5].map((n) => expect.stringContaining(`{"amount":${n}}`)));
  expect(await page.getByRole("img", { name: "First difference at 1.000 s" }).count()).toBe(1);

  await field("Seed").fill("9");
  await page.keyboard.press("Enter");
  await until("archeSim.seed === 9 && archeSim.now === 6e9");
  expect(await sim("trace")).toEqual(runNatively(model, [...flags, "--set", "amount=5", "--seed", "9"]).events);
  await expectAccessible(user);

  // A latency is worked out by the compiler.
  expect(await field("lag").locator("input").count()).toBe(0);
  await expect(sim('rerun({ set: { lag: "1ms" } })')).rejects.toThrow("write the page again with --set");
  await expect(sim('rerun({ set: { amount: "many" } })')).rejects.toThrow("amount");
  expect([await sim("now"), await sim('get("amount")')]).toEqual([6e9, 5]);
});

test("the sequence diagram draws messages, losses and faults, and lights an event's causes", async () => {
  const { page, click, sim, texts } = userOf((await open(temporaryModel(BANK), ["--fault", "7500ms crash bank"])).page);
  await sim("seek(1e10)");
  await click("Sequence");
  await expect.poll(() => texts(".lifeline-heads li")).toEqual(["payerPaying", "bank"]);
  const kinds: string[] = await sim("trace.map(({ kind }) => kind)");
  for (const kind of ["send", "drop", "fault", "state"]) {
    expect(kinds).toContain(kind);
    expect(await page.locator(`.sequence .kind-${kind}`).count()).toBe(kinds.filter((each) => each === kind).length);
  }
  await page.locator(".row", { hasText: "the receiver has crashed" }).first().click();
  await expect
    .poll(() => texts(".row.lit .row-text"))
    .toEqual(
      expect.arrayContaining([expect.stringContaining("arrives at 8.005 s"), expect.stringContaining("has crashed")]),
    );
  expect(await texts(".row.lit .row-text")).toContain("fault: crash bank");
});

test("a point of a sweep's page opens its run", async () => {
  const model = temporaryModel(BANK);
  const user = await written([
    "sim",
    model,
    "--sweep",
    "lag=1ms,2s",
    "--sweep",
    "amount=1..3",
    "--watch",
    "bank.total",
    "--seeds",
    "4..6",
  ]);
  const { page, click, result } = user;
  await expect.poll(() => page.locator(".dot").count()).toBe(result.points.length);
  await expectAccessible(user);
  await page.locator(".dot", { hasText: "lag = 2s, amount = 3" }).locator("circle").click();
  await page.waitForFunction("frames[0]?.archeSim");
  const trace = await page.evaluate("frames[0].archeSim.seek(1e10), frames[0].archeSim.trace");
  expect(trace).toEqual(runNatively(model, ["--set", "lag=2s", "--set", "amount=3", "--seed", "4"]).events);
  await click("Back to the sweep");
  expect([await page.locator("iframe").count(), user.opened.errors, user.opened.requests]).toEqual([0, [], []]);
});
