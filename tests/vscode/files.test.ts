// Run follows a model's files as they are imported, changed and renamed. Each test goes on from the last.
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { PATIENCE, useEditor } from "./user.ts";

const speaker = (name: string, words: string) => `component ${name} { fn main() \`\`\`arche log "${words}" \`\`\` }\n`;
const solo = (words: string) => `system Solo { part a: A }\n${speaker("A", words)}`;

const user = useEditor({
  "solo/first.arche": solo("first"),
  "app/main.arche": 'import "lib/middle.arche"\nsystem Main { part leaf: Leaf }\n',
  "app/other.arche": 'import "lib/leaf.arche"\nsystem Other { part leaf: Leaf }\n',
  "app/lib/middle.arche": 'import "leaf.arche"\nimport "../../../far/away.inc"\n',
  "app/lib/leaf.arche": speaker("Leaf", "leaf"),
  "../far/away.inc": "const FAR = 1\n",
  "unused.arche": speaker("Unused", "unused"),
});
const { button, open, output, runCommand } = user;

const path = (name: string) => join(user.folder, name);
const banner = async () => (await user.panel.locator(".banner p").allTextContents()).join();
const expectBanner = (pattern: RegExp) => expect.poll(banner, PATIENCE).toMatch(pattern);
const expectOutput = (text: string) => expect.poll(output, PATIENCE).toContain(text);
const expectTitle = (name: string) => expect.poll(() => user.panelTab().innerText(), PATIENCE).toBe(`Diagram: ${name}`);
const [CHANGED, NONE] = [/The model has changed/, /^$/];

/** Only a run of the file under its new name can say the new words. */
async function expectRunToFollow(name: string, words: string): Promise<void> {
  await expectTitle(name.replace(/.*\//, ""));
  writeFileSync(path(name), solo(words));
  await expectBanner(CHANGED);
  await button("Run").click();
  await expectOutput(`a: log ${words}`);
}

/** The editor moves the focus in its own time, and a key that comes too early is lost. So F2 is tried until it takes. */
async function renameInExplorer(old: string, name: string): Promise<void> {
  const { page } = user;
  const box = page.locator(".explorer-item input");
  async function beginRenaming(): Promise<void> {
    const soon = { timeout: 5000 };
    await page.keyboard.press("Escape");
    await page
      .locator(".explorer-item")
      .getByText(old, { exact: true })
      .click({ button: "right", ...soon });
    await page.locator(".monaco-menu").waitFor(soon);
    await page.keyboard.press("Escape");
    await page.locator(".monaco-menu").waitFor({ state: "hidden", ...soon });
    await page.keyboard.press("F2");
    await box.fill(name, soon);
  }
  await vi.waitFor(beginRenaming, PATIENCE);
  await box.press("Enter");
}

async function saveAs(name: string): Promise<void> {
  await runCommand("File: Save As...");
  const box = user.page.locator(".quick-input-box input");
  await expect.poll(() => box.inputValue(), PATIENCE).toMatch(/^\/.*\.arche$/);
  await box.fill(path(name));
  const ok = user.page.locator(".quick-input-widget").getByRole("button", { name: "OK" });
  // An OK that comes before the dialog has moved to the new name's folder only takes it there.
  await vi.waitFor(async () => {
    if (await ok.isVisible()) await ok.click({ timeout: 5000 });
    await ok.waitFor({ state: "hidden", timeout: 5000 });
  }, PATIENCE);
  // Left there, the pointer would bring up the tooltip of a tab, over Run.
  await user.page.mouse.move(0, 0);
}

test("Run follows a rename of the file, and of its folder", async () => {
  await open("solo/first.arche");
  await runCommand("Arche: Simulate in Diagram");
  await expectOutput("a: log first");
  await renameInExplorer("first.arche", "second.arche");
  await expectRunToFollow("solo/second.arche", "second");
  await renameInExplorer("solo", "alone");
  await user.page.locator('.monaco-editor[data-uri$="alone/second.arche"]').waitFor();
  await expectRunToFollow("alone/second.arche", "third");
});

test("Run follows Save As", async () => {
  await open("alone/second.arche");
  await saveAs("copy.arche");
  await expectRunToFollow("copy.arche", "copied");
});

test("Run follows a rename by another program, and says when the file is gone", async () => {
  renameSync(path("copy.arche"), path("alone/moved.arche"));
  await expectRunToFollow("alone/moved.arche", "moved");
  rmSync(path("alone/moved.arche"));
  await expectBanner(/^moved\.arche is gone/);
});

test("Run follows the first save of an untitled model", async () => {
  await runCommand("View: Focus First Editor Group");
  await runCommand("File: New Untitled Text File");
  await user.page.locator('.monaco-editor[data-uri^="untitled"]').waitFor();
  await runCommand("Change Language Mode");
  await user.page.getByPlaceholder("Select Language Mode").fill("Arche");
  await user.page.locator(".quick-input-list-entry", { hasText: "(arche)" }).click();
  await user.page.keyboard.type(solo("untitled"));
  await runCommand("Arche: Simulate in Diagram");
  await expectOutput("a: log untitled");
  await runCommand("View: Focus First Editor Group");
  await saveAs("named.arche");
  await expectRunToFollow("named.arche", "named");
});

test("▶ in an imported file runs a model that imports it: the one chosen, else the one in the panel", async () => {
  const play = () => user.page.locator(".editor-actions").getByRole("button", { name: "Simulate in Diagram" }).click();
  await open("app/lib/leaf.arche");
  await play();
  await expectOutput("── Main,");
  await expectTitle("main.arche");
  await user.page.locator(".codelens-decoration a", { hasText: "▶ Simulate app/other.arche" }).click();
  await expectOutput("── Other,");
  await button("Stop").click();
  await expectOutput("── Stopped");
  await open("app/lib/leaf.arche");
  await play();
  await expect.poll(output, PATIENCE).toMatch(/^(?!.*Stopped).*── Other,/s);

  await open("unused.arche");
  await play();
  await expectBanner(/there is no system to run/);
});

test("the banner sees a change to any import: on disk, outside the workspace, in an editor, or a deletion", async () => {
  await open("app/lib/middle.arche");
  await runCommand("Arche: Simulate in Diagram");
  await expectOutput("── Main,");
  for (const [name, text] of [
    ["app/lib/leaf.arche", speaker("Leaf", "leaf")],
    ["../far/away.inc", "const FAR = 1\n"],
  ]) {
    writeFileSync(path(name), `${text}// More.\n`);
    await expectBanner(CHANGED);
    // The same text, however it is saved, is no change.
    writeFileSync(path(name), `\ufeff${text.replaceAll("\n", "\r\n")}`);
    await expectBanner(NONE);
    renameSync(path(name), path(`${name}.old`));
    await expectBanner(CHANGED);
    renameSync(path(`${name}.old`), path(name));
    await expectBanner(NONE);
  }

  // This one was not open when the run began.
  await open("../far/away.inc");
  await user.page.keyboard.type("x");
  await expectBanner(CHANGED);
  await user.page.keyboard.press("Control+z");
  await expectBanner(NONE);
});

test("when an import is renamed, the panel stays with the model and Run names the import", async () => {
  await open("app/lib/middle.arche");
  await renameInExplorer("middle.arche", "centre.arche");
  await expectBanner(CHANGED);
  await button("Run").click();
  await expectBanner(/^main\.arche:1: cannot import .*middle\.arche/);
});
