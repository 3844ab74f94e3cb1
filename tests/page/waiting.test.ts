// Lists, histograms, deferred messages and what bodies wait for.
import { expect, test } from "vitest";
import { pageModel, usePages } from "../support/page.ts";
import { userOf } from "./user.ts";

const open = usePages();

async function openSpooler() {
  const user = userOf((await open(pageModel("spooler"))).page);
  const sendPrint = async (pages: string): Promise<void> => {
    await user.page.getByRole("tab", { name: "Send" }).click();
    await user.field("pages").fill(pages);
    await user.click("Send now");
  };
  const read = async (tab: string, selector: string, expected: unknown): Promise<void> => {
    await user.page.getByRole("tab", { name: tab }).click();
    await expect.poll(() => user.page.locator(selector).allTextContents()).toEqual(expected);
  };
  return { ...user, sendPrint, read };
}

test("the Send form takes a list of any length up to its capacity", async () => {
  const { sendPrint, sim, texts } = await openSpooler();
  for (const pages of ["3, 0x10", "", "[1, 2, 3]"]) await sendPrint(pages);
  expect(await sim("inputs.map(({ payload }) => payload.pages)")).toEqual([[3, 16], [], [1, 2, 3]]);
  await sendPrint("1, 2, 3, 4");
  expect(await texts(".problem")).toEqual([expect.stringContaining("3")]);
  expect(await sim("inputs.length")).toBe(3);
});

test("a list, the waits and the deferred messages follow the time, forwards and back", async () => {
  const { sendPrint, sim, read } = await openSpooler();
  for (const pages of ["5, 6, 7", "8", "9"]) await sendPrint(pages);
  const atStart = async (): Promise<void> => {
    await read("Values", '[data-list="tray"] li', ["5", "6", "7"]);
    await read("Waits", ".waits p", [
      expect.stringMatching(/^main waits for time to pass.*holds .*head/),
      "deferred 2 × PRINT",
    ]);
  };
  await atStart();
  await sim("seek(100e6)");
  await read("Values", '[data-list="tray"] li', []);
  await read("Waits", ".waits p", [expect.stringMatching(/^main waits for .*len\(tray\) > 0.*spooler\.arche:/)]);
  await sim("seek(0)");
  await atStart();
});

test("a histogram has a bar for each value, as tall as its share", async () => {
  const { page, sendPrint, sim } = await openSpooler();
  for (const pages of ["1, 1, 3", "1, 1"]) await sendPrint(pages);
  await sim("seek(100e6)");
  await page.getByRole("tab", { name: "Values" }).click();
  const bars = page.locator('[data-histogram="size"] .bars > span');
  const heights = () => bars.evaluateAll((all) => all.map((bar) => bar.querySelector("i")?.style.height ?? ""));
  await expect.poll(heights).toEqual(["100%", "", "25%"]);
  expect(await sim('get("printer.size.mean")')).toBe(1.4);
});
