// Writes the playground with archec and opens it from a file, offline; and what a user does there.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContextOptions, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { archecOutput, temporaryFolder } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";

export const F = "```";

export function writePlayground(args: string[] = [], cwd?: string): string {
  const path = join(temporaryFolder(), "play.html");
  archecOutput(["playground", ...args, "--out", path], { cwd });
  return path;
}

export function userOf(page: Page) {
  page.setDefaultTimeout(20_000);
  const user = {
    page,
    editor: page.locator(".cm-content"),
    button: (name: string | RegExp) => page.getByRole("button", { name, exact: true }),
    /** Waits until the problems and the run are those of the text. */
    settled: () => page.evaluate("archeEditor.run()"),
    run: (source: string | Record<string, string>) => page.evaluate((text) => window.archeEditor.run(text), source),
    text: () => page.evaluate("archeEditor.text"),
    cursorLine: () => page.locator(".cm-activeLine").innerText(),
    async start() {
      await page.waitForFunction("window.archeEditor");
      await page.locator(".cm-content").waitFor();
      await user.settled();
      return user;
    },
    async reload() {
      await page.reload();
      await user.start();
    },
    /** Puts the cursor at the end of the first place that has this text. `shown` is for a file that is not the main one. */
    async goAfter(text: string, shown?: string) {
      const before = (shown ?? (await user.text())).split(text)[0].concat(text).split("\n");
      await user.editor.focus();
      await page.keyboard.press("Control+Alt+g");
      await page.keyboard.insertText(`${before.length}:${before.at(-1).length}`);
      await page.keyboard.press("Enter");
    },
    async choose(menu: string, item: string) {
      await user.button(menu).click();
      await page.locator(".menu .popup:visible button", { hasText: item }).click();
    },
    async download(menu: string, item: string) {
      const [file] = await Promise.all([page.waitForEvent("download"), user.choose(menu, item)]);
      return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
    },
    async pick(item: string, paths: string | string[]) {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), user.choose("File", item)]);
      await chooser.setFiles(paths);
    },
  };
  return user;
}

/** Each is opened in a clean profile. A test fails if its page logs an error or asks the network for anything. */
export function usePlaygrounds() {
  const open = useBrowser();
  return async (path = writePlayground(), fragment = "", options: BrowserContextOptions = {}) => {
    const opened = await open(path, { viewport: { width: 1440, height: 900 }, ...options }, fragment);
    onTestFinished(() => expect([...opened.errors, ...opened.requests]).toEqual([]));
    return userOf(opened.page).start();
  };
}
