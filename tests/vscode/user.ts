// What a user does in the editor, and sees there.
import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, afterEach, beforeAll, vi } from "vitest";
import { root } from "../support/archec.ts";
import { type Editor, startEditor } from "./code-server.ts";

export const PATIENCE = { timeout: 60_000 };

/** Call at the top of a test file, whose tests then share one editor with these files. */
export function useEditor(files: Record<string, string>) {
  let editor: Editor;
  beforeAll(async () => {
    editor = await startEditor(files);
  }, 300_000);
  afterEach(({ task }) => (task.result?.state === "fail" ? user.photograph("failure") : undefined));
  afterAll(() => editor?.close());

  const user = {
    get page() {
      return editor.page;
    },
    get folder() {
      return editor.folder;
    },
    get panel() {
      return editor.page.frameLocator("iframe.webview:visible").frameLocator("#active-frame");
    },
    hostLog: () => editor.hostLog(),
    source: () => editor.page.locator(".editor-instance .monaco-editor").first(),
    button: (name: string) => user.panel.getByRole("button", { name, exact: true }),
    panelTab: () => editor.page.locator(".tab", { hasText: "Diagram" }),

    // The editor draws spaces as no-break ones, and its lines in any order.
    async output(): Promise<string> {
      const lines = await editor.page.locator(".output-view .view-line").allTextContents();
      return lines.join("\n").replaceAll("\u00a0", " ");
    },

    /** By its path in the folder. */
    async open(path: string): Promise<void> {
      const { page } = editor;
      // A file opens in the group that was last used, which must not be the diagram's.
      await user.runCommand("View: Focus First Editor Group");
      await page.keyboard.press("Control+p");
      await page.locator(".quick-input-box input").fill(join(editor.folder, path));
      await page
        .locator(".quick-input-list-entry", { hasText: basename(path) })
        .first()
        .click();
      await page.locator(`.monaco-editor[data-uri$="${basename(path)}"]`).waitFor();
    },

    async runCommand(title: string): Promise<void> {
      await editor.page.keyboard.press("F1");
      await editor.page.locator(".quick-input-box input").fill(`>${title}`);
      await editor.page.locator(".quick-input-list-entry", { hasText: title }).first().click();
    },

    /** Opens the list of suggestions anew. One that is asked for right after a key does not always open. */
    async suggest(first = ""): Promise<void> {
      const { page } = editor;
      await vi.waitFor(async () => {
        await page.keyboard.press("Escape");
        await page.keyboard.press("Control+Space");
        const row = page.locator(".suggest-widget.visible .monaco-list-row.focused", { hasText: first });
        await row.waitFor({ timeout: 5000 });
      }, PATIENCE);
    },

    async closePanel(): Promise<void> {
      await user.panelTab().click({ button: "middle" });
      await user.panelTab().waitFor({ state: "detached" });
    },

    async photograph(name: string): Promise<void> {
      mkdirSync(join(root, "build", "screenshots"), { recursive: true });
      await editor.page.screenshot({ path: join(root, "build", "screenshots", `vscode-${name}.png`) });
    },
  };
  return user;
}
