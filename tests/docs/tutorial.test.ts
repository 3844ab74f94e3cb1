// Follows the tutorial from an empty folder: each edit, each command, and what it says to do in the page.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { userOf } from "../page/user.ts";
import { root, temporaryFolder } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";
import { blocksOf, expectTranscript } from "./markdown.ts";

const open = useBrowser();

function patched(source: string, diff: string): string {
  const without = (sign: string): string =>
    diff
      .split(/(?<=\n)/)
      .filter((line) => !line.startsWith(sign))
      .map((line) => line.replace(/^./, ""))
      .join("");
  const pieces = source.split(without("+"));
  expect(pieces, diff).toHaveLength(2);
  return pieces.join(without("-"));
}

test("each step of the tutorial does what it says", async () => {
  const folder = temporaryFolder();
  let source = "";
  for (const { language, text } of blocksOf(readFileSync(join(root, "docs", "tutorial.md"), "utf8"))) {
    if (language === "console") expectTranscript(text, () => folder);
    else source = language === "diff" ? patched(source, text) : text;
    writeFileSync(join(folder, "door.arche"), source);
  }

  const { page } = await open(join(folder, "door.html"));
  const { click, sim } = userOf(page);
  await click("Play");
  await expect.poll(() => sim("now")).toBeGreaterThan(0);
  await click("Pause");
  await sim("seek(300e9)");
  await page.locator('[data-part="reader"]').click({ force: true });
  await page.getByRole("tab", { name: "Values" }).click();
  await expect.poll(() => page.locator('[data-histogram="delay"] i').count()).toBeGreaterThan(2);
  expect(await page.locator("body").innerText()).toMatch(/reader\.delay\.mean\s+1\d[.\d]* ms/);
  await page.getByRole("tab", { name: "Waits" }).click();
  await expect.poll(() => page.locator(".waits").innerText()).toContain("door.arche:");
  await sim('fault("crash", "server")');
  await sim("stepBy(20e9)");
  expect(await sim('get("reader.turnedAway")')).toBeGreaterThan(5);
});
