// The .vsix in real VS Code, operated by clicks and keys. The tests are one sitting, and each goes on from the last.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/archec.ts";
import { placeOfColour } from "../support/picture.ts";
import { PATIENCE, useEditor } from "./user.ts";

const DOOR = `system Entrance "Front entrance" {
  part door: Door
  part bell: Bell
  door.chime -> bell.rx { latency: 50ms }
}
simulation { duration: 1h }
message OPEN { code: int32, who: string, urgent: bool }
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

const SHARER = `system Shop { part till: Till }
message SHARE { n: int32 }
component Till {
  var share: int32
  in rx: data receives SHARE { on-receive \`\`\`arche share = 10 / n \`\`\` }
  states {
    state Open
    Open -> Open on "after 4s"
  }
}
`;

const CART_POLE = readFileSync(join(root, "examples", "cart-pole", "cart-pole.xml"), "utf8");

const user = useEditor({
  "door.arche": DOOR,
  "kettle.arche": KETTLE,
  "open-ended.arche": SHARER,
  "brief.arche": `${SHARER}simulation { duration: 1s }`,
  "typed.arche": "record BellPush { x: int32 }  const rings = 1\n",
  "lander.arche": readFileSync(join(root, "examples", "priority-inversion.arche"), "utf8"),
  "limited.arche": `${SHARER}simulation { duration: 1s }
test-plan TP { case LOW { invariant low: till.share < 5; at 1s do send(till.rx, SHARE(n=2)) } }`,
  "cart.arche": readFileSync(join(root, "examples", "cart-pole", "main.arche"), "utf8"),
  "cart-pole.xml": CART_POLE,
  "spring.arche": readFileSync(join(root, "examples", "mass-on-a-spring.arche"), "utf8"),
});
const { button, open, output, photograph, runCommand, source } = user;
const activeStates = () => user.panel.getByRole("region", { name: "States" }).locator(".state.active");

test("the code lens runs a model, and a message sent from the panel changes its state", async () => {
  await open("door.arche");
  await user.page.locator(".codelens-decoration a", { hasText: "▶ Simulate" }).click();
  await expect.poll(output, PATIENCE).toContain("door: Closed");
  await expect.poll(() => activeStates().allTextContents(), PATIENCE).toEqual([expect.stringContaining("Closed")]);

  // The panel has opened by itself, as the model has an input.
  const form = user.panel.getByRole("form", { name: "Send a message" });
  await form.getByLabel("code").first().fill("1234");
  await form.getByRole("button", { name: "Send now" }).click();
  await expect.poll(() => activeStates().allTextContents(), PATIENCE).toEqual([expect.stringContaining("Open")]);
  await expect.poll(() => user.panel.locator('[data-part="door"]').textContent(), PATIENCE).toContain("Open");
  await expect.poll(output, PATIENCE).toContain("bell: log ring 1");
  expect(await output()).toContain('you → door.panel OPEN {"code":1234');
  await photograph("run");
});

test.each([
  ["without", 575],
  ["with", 425],
])("at 1500 by 900 %s the chat, the Send form's fields and its button are all in sight", async (_, width) => {
  await runCommand("View: Toggle Secondary Side Bar Visibility");
  await expect.poll(() => user.panel.locator("body").evaluate(() => innerWidth), PATIENCE).toBeCloseTo(width, -1);
  await photograph(`form-${width}`);
  const form = user.panel.getByRole("form", { name: "Send a message" });
  const isUncovered = (control: Element): boolean => {
    const { left, top, width, bottom } = control.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) => control.contains(document.elementFromPoint(left + width / 2, y)));
  };
  // Filling the form in may have scrolled it.
  await form.evaluate((element) => {
    for (let box: Element | null = element; box; box = box.parentElement) box.scrollTop = 0;
  });
  const controls = await form.locator("input, select, button").all();
  expect(await Promise.all(controls.map((control) => control.evaluate(isUncovered)))).toEqual(Array(7).fill(true));
});

test("the page's keys work in the panel", async () => {
  await user.panel.locator("h1").click();
  await user.page.keyboard.press("Space");
  await button("Play").waitFor();
  await user.page.keyboard.press("r");
  await expect.poll(() => user.panel.getByRole("timer").textContent(), PATIENCE).toBe("0.000 ms");
  await expect.poll(output, PATIENCE).toContain("From the start again");
});

test("the panel's policy lets nothing be evaluated", async () => {
  const policy = await user.panel.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
  expect(policy).toMatch(/^default-src 'none'; script-src 'nonce-\w+'; style-src /);
  expect(policy).not.toContain("unsafe");
});

test("a slip is marked as it is typed, and Run takes the mended text unsaved", async () => {
  await source().locator(".view-line", { hasText: "part bell" }).click();
  await user.page.keyboard.press("End");
  await user.page.keyboard.type("  part back: Dor");
  await source().locator(".squiggly-error").waitFor();
  await button("Run").click();
  await expect.poll(() => user.panel.locator(".banner").textContent(), PATIENCE).toContain("did you mean `Door`?");
  await photograph("error");

  await source().locator(".view-line", { hasText: "part bell" }).click();
  await user.page.keyboard.press("End");
  await user.page.keyboard.press("Backspace");
  await user.page.keyboard.type("or");
  await source().locator(".squiggly-error").waitFor({ state: "detached" });
  await button("Run").click();
  await expect.poll(output, PATIENCE).toContain("back: Closed");
});

test("Run has kept what was typed in the form, though the model changed", async () => {
  expect(await user.panel.getByLabel("code").first().inputValue()).toBe("1234");
});

test("Stop ends the run and keeps the diagram", async () => {
  await button("Stop").click();
  await expect.poll(output, PATIENCE).toContain("── Stopped");
  await user.panel.getByRole("timer").waitFor({ state: "detached" });
  expect(await user.panel.locator("[data-part]").count()).toBe(3);
});

test("the command runs a TypeScript body, and a hint marks what in it needs QuickJS", async () => {
  await open("kettle.arche");
  await source().locator(".squiggly-hint").waitFor({ state: "attached" });
  await runCommand("Arche: Simulate in Diagram");
  await expect.poll(output, PATIENCE).toContain("5.000 ms kettle: log 1+4+9");
});

test("a network opens the panel, and takes a push", async () => {
  await open("spring.arche");
  await runCommand("Arche: Simulate in Diagram");
  await user.panel.getByRole("form", { name: "Push a source" }).getByRole("button", { name: /^Push/ }).click();
  await expect.poll(output, PATIENCE).toContain("you push hand.F");
  await photograph("network");
});

test("a model with no duration runs on past 10 s, counts its errors, and can undo a Reset", async () => {
  await open("open-ended.arche");
  await runCommand("Arche: Simulate in Diagram");
  await expect.poll(output, PATIENCE).toContain("── Shop, seed 1, until it is stopped");
  await expect.poll(output, PATIENCE).toContain("24.000 s till");
  await button("Send now").click();
  await button("1 error").waitFor();
  await button("Reset").click();
  await user.panel.getByText("Reset dropped 1 input").waitFor();
  await button("1 error").waitFor({ state: "detached" });
  await photograph("undo");
  await button("Undo").click();
  await button("1 error").waitFor();
});

test("a model with a duration ends there, says so, and runs on when asked", async () => {
  await open("brief.arche");
  await runCommand("Arche: Simulate in Diagram");
  await user.panel.getByText("it reached its duration of 1 s").waitFor();
  await expect.poll(output, PATIENCE).toContain("── Shop, seed 1, for 1 s");
  await photograph("ended");
  await button("Run on").click();
  await user.panel.getByText("it reached its duration of 2 s").waitFor();
});

test("closing the panel logs no error, whether it runs, is starting or is stopped", async () => {
  const consoleErrors: string[] = [];
  user.page.on("console", (message) => message.type() === "error" && consoleErrors.push(message.text()));
  await user.closePanel();
  for (const command of ["Arche: Simulate in Diagram", "Arche: Show Diagram"]) {
    await runCommand(command);
    await user.closePanel();
  }
  // By the time that this has run, all that the closings caused is logged.
  await open("kettle.arche");
  await runCommand("Arche: Simulate in Diagram");
  await expect.poll(output, PATIENCE).toContain("kettle: log");
  expect(user.hostLog()).toContain("arche-sim");
  const lines = [...user.hostLog().split("\n"), ...consoleErrors];
  expect(lines.filter((line) => /disposed|\[error\].*arche|rejected promise/i.test(line))).toEqual([]);
});

test("a model stays as it was typed, with a suggestion open at each line's end", async () => {
  await open("typed.arche");
  await source().click();
  await user.page.keyboard.press("Control+End");
  const lines = ["const B: Bell", "const A = ring", "fn f() ```ts", "const b = ring"];
  for (const line of lines) {
    await user.page.keyboard.type(line);
    await user.suggest();
    await user.page.keyboard.press("Enter");
  }
  await user.page.keyboard.type("```");
  await user.page.keyboard.press("Control+s");
  const saved = () => readFileSync(join(user.folder, "typed.arche"), "utf8").split("\n").slice(1);
  await expect.poll(() => saved().map((line) => line.trim()), PATIENCE).toEqual([...lines, "```"]);
});

test("the switch runs a model again with its platform, and a click crashes a part", async () => {
  await open("lander.arche");
  await runCommand("Arche: Simulate in Diagram");
  await expect.poll(output, PATIENCE).toMatch(/10\.000 ms store.done/);
  await user.panel.getByLabel("Platform").check();
  await expect.poll(output, PATIENCE).toMatch(/11\.000 ms store.done/);
  const lanes = () => user.panel.locator(".lane-names li").allTextContents();
  await expect.poll(lanes, PATIENCE).toEqual(["computer", "high", "middle", "low"]);

  await user.panel.locator('[data-part="radio"] .part-name').click();
  await button("Crash").click();
  await expect.poll(output, PATIENCE).toContain("fault: crash radio");
  await photograph("platform");
  await user.panel.getByLabel("Platform").uncheck();
  await expect.poll(lanes, PATIENCE).toEqual([]);
});

test("a case runs in the panel, opens at its failure, and says why beside the sequence diagram", async () => {
  await open("limited.arche");
  await runCommand("Arche: Simulate in Diagram");
  const texts = (selector: string) => user.panel.locator(selector).allTextContents();
  await user.panel.getByRole("tab", { name: "Cases" }).click();
  await user.panel.getByRole("button", { name: /LOW/ }).click();
  await expect.poll(() => texts(".finding li"), PATIENCE).toEqual(["till.share = 5"]);
  await button("Why?").click();
  await expect
    .poll(() => texts(".cause-steps button"), PATIENCE)
    .toContainEqual(expect.stringContaining("share 0 → 5"));
  expect(await texts(".lifeline-heads li")).toContain("tillOpen");
  await photograph("why");
});

test("a robot runs in MuJoCo and is drawn, and a slip in its MJCF is shown with its place", async () => {
  await open("cart.arche");
  await runCommand("Arche: Simulate in Diagram");
  await expect
    .poll(() => activeStates().allTextContents(), PATIENCE)
    .toContainEqual(expect.stringContaining("Upright"));
  await placeOfColour(user.panel.locator(".world canvas"), "orange");
  await photograph("robot");

  const banner = () => user.panel.locator(".banner").allTextContents();
  expect(await banner()).toEqual([]);
  writeFileSync(join(user.folder, "cart-pole.xml"), CART_POLE.replace('type="slide"', 'type="slid"'));
  await expect.poll(banner, PATIENCE).toEqual([expect.stringContaining("The model has changed")]);
  await button("Run").click();
  await expect.poll(banner, PATIENCE).toEqual([expect.stringMatching(/^cart-pole.xml:22: .*invalid keyword: 'slid'/)]);
});
