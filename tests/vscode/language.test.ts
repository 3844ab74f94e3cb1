// The language services in real VS Code.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PATIENCE, useEditor } from "./user.ts";

const MAIN = `import "lamp.arche"
system Hall {
  part lamp: Lamp { watts: 60 }
  part spare: Lamp

}
test-plan P { case C { at 1s expect lamp.watts > 0 } }
`;
const LAMP = `component Lamp {
  // What it draws.
  param watts: float64 = 40
  in wire: data
}
`;
const user = useEditor({ "main.arche": MAIN, "lamp.arche": LAMP });

async function goTo(line: number, column: number): Promise<void> {
  await user.runCommand("Go to Line/Column");
  await user.page.keyboard.type(`${line}:${column}`);
  await user.page.keyboard.press("Enter");
}

const shown = async () =>
  (await user.source().locator(".view-line").allTextContents()).join("\n").replaceAll("\u00a0", " ");

test("completion, a quick fix, formatting, hover, definition and rename", async () => {
  const { page } = user;
  await user.open("main.arche");
  await page.getByText("Simulate").first().waitFor(PATIENCE);

  await goTo(5, 1);
  await page.keyboard.type("part third:Lamb{wa");
  await page.keyboard.press("Escape");
  await page.keyboard.type("tts:5");
  await page.locator(".squiggly-error").waitFor(PATIENCE);
  await page.keyboard.press("F8");
  await page.keyboard.press("Escape");
  await user.runCommand("Auto Fix");
  await expect.poll(shown, PATIENCE).toContain("third:Lamp{");
  await user.runCommand("Format Document");
  await expect.poll(shown, PATIENCE).toContain("  part third: Lamp { watts: 5 }");

  await goTo(4, 19);
  await page.keyboard.type(" {");
  await user.suggest("param watts: float64 = 40");
  await user.photograph("completion");
  await page.keyboard.press("Tab");
  await page.keyboard.type("7");
  await expect.poll(shown, PATIENCE).toContain("part spare: Lamp {watts: 7}");

  await goTo(3, 23);
  await user.runCommand("Show or Focus Hover");
  await page.locator(".monaco-hover", { hasText: "What it draws." }).waitFor(PATIENCE);
  await page.keyboard.press("Escape");
  await page.keyboard.press("F12");
  await page.locator('.monaco-editor[data-uri$="lamp.arche"]').waitFor(PATIENCE);
  await page.getByText("Ln 3, Col 9").waitFor(PATIENCE);

  await page.keyboard.press("F2");
  await page.locator(".rename-box input").fill("power");
  await page.keyboard.press("Enter");
  await expect.poll(shown, PATIENCE).toContain("param power");
  await user.runCommand("File: Save All Files");
  const saved = () => readFileSync(join(user.folder, "main.arche"), "utf8").match(/power|watts/g);
  await expect.poll(saved, PATIENCE).toEqual(["power", "power", "power", "power"]);
}, 300_000);
