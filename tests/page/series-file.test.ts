// "Save the series" gives the file that archec writes.
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { archecOutput } from "../support/archec.ts";
import { pageModel, usePages } from "../support/page.ts";

const open = usePages();

async function pressSave(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Files", exact: true }).click();
  await page.getByRole("button", { name: "Save the series" }).click();
}

test.each([
  [pageModel("door"), "door.state,door.openings", ["--send", '300ms door.panel OPEN {"code":1234}'], "0.3,Opening,1"],
  [pageModel("extremes"), "odd.serial,odd.text,odd.broken,odd.delay,odd.lit", [], "0,18446744073709551600,'=1+1,"],
  ["examples/pwm-motor.arche", "coil.i,controller.closed", [], "t,coil.i,controller.closed\n"],
])("%s, up to now", async (model, names, flags, sample) => {
  const { page } = await open(model, ["--watch", names, ...flags]);
  await page.evaluate("archeSim.seek(0.5e9); archeSim.seek(0.4e9)");
  const [download] = await Promise.all([page.waitForEvent("download"), pressSave(page)]);
  const saved = readFileSync(await download.path(), "utf8");
  expect(saved).toContain(sample);
  const written = archecOutput(["sim", model, "--watch", names, ...flags, "--for", "400ms", "--csv", "-"]);
  expect(saved === written, "the two files are the same").toBe(true);
});

test("a long file shows its progress, and can be cancelled", async () => {
  const { page } = await open("examples/pwm-motor.arche", ["--for", "4s"]);
  await page.evaluate("archeSim.seek(4e9)");
  await pressSave(page);
  await page.waitForFunction("document.querySelector('.saving progress')?.value > 0");
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("progressbar", { name: "Saving the series" }).waitFor({ state: "detached" });
});
