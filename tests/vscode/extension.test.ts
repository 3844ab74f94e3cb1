// The .vsix in real VS Code, operated by clicks and keys. The tests are one sitting, and each goes on from the last.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { FrameLocator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { root } from "../support/archec.ts";
import { type Editor, startEditor } from "./code-server.ts";

const PATIENCE = { timeout: 60_000 };

let editor: Editor;
let page: Page;
let panel: FrameLocator;

beforeAll(async () => {
  const models = mkdtempSync(join(tmpdir(), "arche-models-"));
  writeFileSync(join(models, "door.arche"), DOOR);
  writeFileSync(join(models, "kettle.arche"), KETTLE);
  writeFileSync(join(models, "spring.arche"), readFileSync(join(root, "examples", "mass-on-a-spring.arche")));
  editor = await startEditor([models], { "workbench.colorTheme": "Default Dark Modern" });
  rmSync(models, { recursive: true });
  page = editor.page;
  panel = page.frameLocator("iframe.webview").frameLocator("#active-frame");
}, 300_000);
afterEach(({ task }) => (task.result?.state === "fail" ? photograph("failure") : undefined));
afterAll(() => editor?.close());

const DOOR = `system Entrance "Front entrance" {
  part door: Door
  part bell: Bell
  door.chime -> bell.rx { latency: 50ms }
}
simulation { duration: 1h }
message OPEN { code: int32 }
message RING {}
component Door {
  in panel: data receives OPEN
  out chime: data sends RING
  states {
    state Closed
    state Open { on-enter \`\`\`arche send chime RING \`\`\` }
    Closed -> Open on OPEN [code == 1234]
  }
}
component Bell {
  var rings: int32
  in rx: data receives RING { on-receive \`\`\`python
    self.rings += 1
    log(f"ring {self.rings}")
  \`\`\` }
}
`;

const KETTLE = `system Kitchen { part kettle: Kettle }
component Kettle {
  fn main() \`\`\`ts
    await wait(ms(5));
    log([1, 2, 3].map((n: number) => n ** 2).join("+"));
  \`\`\`
}
`;

// The editor draws spaces as no-break ones, and its lines in any order.
async function output(): Promise<string> {
  return (await page.locator(".output-view .view-line").allTextContents()).join("\n").replaceAll("\u00a0", " ");
}

const source = () => page.locator(".editor-instance .monaco-editor").first();
const button = (name: string) => panel.getByRole("button", { name, exact: true });
const activeStates = () => panel.getByRole("region", { name: "States" }).locator(".state.active");

async function open(name: string): Promise<void> {
  // A file opens in the group that was last used, which must not be the diagram's.
  if ((await page.locator(".tab").count()) > 0) await page.locator(".tab").first().click();
  await page.locator(".explorer-item", { hasText: name }).dblclick();
  await page.locator(`.monaco-editor[data-uri$="${name}"]`).waitFor();
}

async function runCommand(title: string): Promise<void> {
  await page.keyboard.press("F1");
  await page.keyboard.type(title);
  await page.locator(".quick-input-list-entry", { hasText: title }).first().click();
}

async function photograph(name: string): Promise<void> {
  mkdirSync(join(root, "build", "screenshots"), { recursive: true });
  await page.screenshot({ path: join(root, "build", "screenshots", `vscode-${name}.png`) });
}

test("the code lens runs a model, and a message sent from the panel changes its state", async () => {
  await open("door.arche");
  await page.locator(".codelens-decoration a", { hasText: "▶ Simulate" }).click();
  await expect.poll(output, PATIENCE).toContain("door: Closed");
  await expect.poll(() => activeStates().allTextContents(), PATIENCE).toEqual([expect.stringContaining("Closed")]);

  // The panel has opened by itself, as the model has an input.
  const form = panel.getByRole("form", { name: "Send a message" });
  await form.getByLabel("code").first().fill("1234");
  await form.getByRole("button", { name: "Send now" }).click();
  await expect.poll(() => activeStates().allTextContents(), PATIENCE).toEqual([expect.stringContaining("Open")]);
  await expect.poll(() => panel.locator('[data-part="door"]').textContent(), PATIENCE).toContain("Open");
  await expect.poll(output, PATIENCE).toContain("bell: log ring 1");
  expect(await output()).toContain('you → door.panel OPEN {"code":1234}');
  await photograph("run");
});

test("the page's keys work in the panel", async () => {
  await panel.locator("h1").click();
  await page.keyboard.press("Space");
  await button("Play").waitFor();
  await page.keyboard.press("r");
  await expect.poll(() => panel.getByRole("timer").textContent(), PATIENCE).toBe("0.000 ms");
  await expect.poll(output, PATIENCE).toContain("From the start again");
});

test("the panel's policy lets nothing be evaluated", async () => {
  const policy = await panel.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
  expect(policy).toMatch(/^default-src 'none'; script-src 'nonce-\w+'; style-src /);
  expect(policy).not.toContain("unsafe");
});

test("a slip is marked as it is typed, and Run takes the mended text unsaved", async () => {
  await source().locator(".view-line", { hasText: "part bell" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("  part back: Dor");
  await source().locator(".squiggly-error").waitFor();
  await button("Run").click();
  await expect.poll(() => panel.locator(".banner").textContent(), PATIENCE).toContain("did you mean `Door`?");
  await photograph("error");

  await source().locator(".view-line", { hasText: "part bell" }).click();
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("or");
  await source().locator(".squiggly-error").waitFor({ state: "detached" });
  await button("Run").click();
  await expect.poll(output, PATIENCE).toContain("back: Closed");
});

test("Stop ends the run and keeps the diagram", async () => {
  await button("Stop").click();
  await expect.poll(output, PATIENCE).toContain("── Stopped");
  await panel.getByRole("timer").waitFor({ state: "detached" });
  expect(await panel.locator("[data-part]").count()).toBe(3);
});

test("the command runs a TypeScript body", async () => {
  await open("kettle.arche");
  await runCommand("Arche: Simulate in Diagram");
  await expect.poll(output, PATIENCE).toContain("5.000 ms kettle: log 1+4+9");
});

test("a network opens the panel, and takes a push", async () => {
  await open("spring.arche");
  await runCommand("Arche: Simulate in Diagram");
  await panel.getByRole("form", { name: "Push a source" }).getByRole("button", { name: /^Push/ }).click();
  await expect.poll(output, PATIENCE).toContain("you push hand.F");
  await photograph("network");
});
