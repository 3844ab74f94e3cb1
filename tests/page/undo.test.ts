// Whatever drops inputs says how many, and can be undone.
import { expect, test } from "vitest";
import { pageModel, usePages } from "../support/page.ts";
import { userOf } from "./user.ts";

const open = usePages();

/** Inputs at 300 ms and 900 ms, run to 1.5 s and then back at 600 ms. */
async function openWithWork(model: string, input: string) {
  const user = userOf((await open(pageModel(model), ["--for", "2s"])).page);
  for (const call of ["seek(3e8)", input, "seek(9e8)", input, "seek(15e8)", "seek(6e8)"]) await user.sim(call);
  const state = async () => ({
    ...(await user.page.evaluate("({ inputs: archeSim.inputs, now: archeSim.now, trace: archeSim.trace })")),
    reached: await user.field("Time scrubber").getAttribute("title"),
  });
  return { ...user, state, before: await state(), status: () => user.page.getByRole("status").textContent() };
}

const OPEN = "inject('door', 'panel', 'OPEN', { code: 1234 })";
const ONE_INPUT = {
  name: "one.json",
  mimeType: "application/json",
  buffer: Buffer.from('[{ "t": 5, "kind": "send", "part": "door", "port": "panel", "msg": "SHUT" }]'),
};

test.each([
  ["Reset dropped 2 inputs.", "door", OPEN, ({ click }) => click("Reset")],
  ["Sending from here dropped 1 input.", "door", OPEN, ({ click }) => click("Send now")],
  ["Pushing from here dropped 1 input.", "circuit", "push('supply.V', 2)", ({ click }) => click("Push now")],
  ["Loading the file dropped 2 inputs.", "door", OPEN, ({ page }) => page.setInputFiles("[type=file]", ONE_INPUT)],
])("%s Undo brings back the inputs, the time and what had run", async (said, model, input, drop) => {
  const user = await openWithWork(model, input);
  await drop(user);
  await expect.poll(user.status).toContain(said);
  await user.click("Undo");
  await expect.poll(user.state).toEqual(user.before);
});

test("a second Reset loses nothing, and what Undo drops can be had again", async () => {
  const { page, click, sim, state, status, before } = await openWithWork("door", OPEN);
  await page.keyboard.press("r");
  await sim("seek(1e8)");
  await page.keyboard.press("r");
  await sim("inject('door', 'panel', 'SHUT')");
  const after = await state();
  await click("Dismiss");
  expect(await status()).toBe("");

  await page.keyboard.press("Control+z");
  await expect.poll(state).toEqual(before);
  expect(await status()).toContain("Undo dropped 1 input.");
  await click("Redo");
  await expect.poll(state).toEqual(after);
});
