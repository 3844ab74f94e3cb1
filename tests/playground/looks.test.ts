// The playground at desktop and phone width in both themes. The screenshots go to build/screenshots.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { expect, test } from "vitest";
import { root } from "../support/archec.ts";
import { usePlaygrounds } from "./user.ts";

const open = usePlaygrounds();
const screens = {
  desktop: { viewport: { width: 1440, height: 900 } },
  phone: { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true },
};

test.each([
  ["desktop", "light"],
  ["desktop", "dark"],
  ["phone", "light"],
  ["phone", "dark"],
])("on a %s, %s, it fits and is accessible", async (screen, colorScheme) => {
  const user = await open(undefined, "#new", { ...screens[screen], colorScheme });
  const { page } = user;
  await page.evaluate(axe.source);
  async function look(name: string): Promise<void> {
    mkdirSync(join(root, "build", "screenshots"), { recursive: true });
    await page.screenshot({
      path: join(root, "build", "screenshots", `playground-${screen}-${colorScheme}-${name}.png`),
    });
    expect(await page.evaluate("document.documentElement.scrollWidth - innerWidth"), name).toBe(0);
    const { violations } = await page.evaluate('axe.run({ runOnly: ["wcag2a", "wcag2aa"] })');
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${name}: ${id} ${target}`))).toEqual([]);
  }
  await page.evaluate("archeSim.seek(3.2e9)");
  if (screen === "phone") await user.button("Simulation").click();
  await look("run");
  if (screen === "phone") await user.button("Text").click();
  await user.run((await user.text()).replace("wait every", "wait evry"));
  await look("error");
  await user.button("Open").click();
  await look("open");
});
