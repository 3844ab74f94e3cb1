import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";

const open = useBrowser();

// Page tests assert that these lists are empty, which means something only if they can fill.
test("a page is opened offline, and its errors and requests are recorded", async () => {
  const html = '<script src="other.js"></script><script>throw new Error("broken")</script>';
  const folder = temporaryFolder({ "page.html": html, "other.js": 'console.error("logged")' });
  const { page, errors, requests } = await open(join(folder, "page.html"));
  expect(await page.evaluate(() => navigator.onLine)).toBe(false);
  expect(errors).toEqual(["logged", "broken"]);
  expect(requests).toEqual([expect.stringMatching(/other\.js$/)]);
});
