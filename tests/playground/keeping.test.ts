// Drafts, links, files and exports: work is never lost, and a link is a stranger's.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { strFromU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { archec, archecOutput, packageArchec, temporaryFolder, temporaryModel } from "../support/archec.ts";
import { F, usePlaygrounds, userOf, writePlayground } from "./user.ts";

const open = usePlaygrounds();

const model = (name: string) => `message GO {}
component A {
  var n: int32
  in rx: data receives GO
  states { state On  On -> On on "after 1s" do ${F}arche n += 1 ${F} }
}
system ${name} { part a: A }
`;
const storedOf = (text: string, more = {}) => ({
  format: 1,
  name: "Sent",
  main: "main.arche",
  system: "",
  platform: false,
  files: { "main.arche": text },
  ...more,
});
const fragmentOf = (stored: unknown) =>
  `#v1.gzip.${gzipSync(typeof stored === "string" ? stored : JSON.stringify(stored)).toString("base64url")}`;
const draftsOf = (page) =>
  page.evaluate(() =>
    Object.keys(localStorage)
      .filter((key) => key.startsWith("arche-draft:"))
      .map((key) => JSON.parse(localStorage[key]).files["main.arche"])
      .sort(),
  );

async function secondTab({ page }, fragment = "") {
  const tab = await page.context().newPage();
  await tab.goto(page.url().replace(/#.*/, "") + fragment);
  return userOf(tab).start();
}

test("two tabs that edit one draft both keep their work", async () => {
  const first = await open();
  await first.run(model("One"));
  await expect.poll(() => draftsOf(first.page)).toEqual([model("One")]);
  const second = await secondTab(first);
  expect(await second.text()).toBe(model("One"));
  await first.run(model("Two"));
  await expect.poll(() => draftsOf(first.page)).toEqual([model("Two")]);
  await expect.poll(() => draftsOf(second.page)).toEqual([model("Two")]);
  await second.run(model("Three"));
  await second.page.getByText("Another tab has changed this draft").waitFor();

  await first.reload();
  await second.reload();
  expect([await first.text(), await second.text()]).toEqual([model("Two"), model("Three")]);
  expect(await draftsOf(first.page)).toEqual([model("Three"), model("Two")]);
});

test("the last key before a reload is kept, also in a text that has errors", async () => {
  const user = await open();
  await user.editor.click();
  await user.page.keyboard.press("Control+End");
  await user.page.keyboard.type("unfinished");
  await user.reload();
  expect(await user.text()).toMatch(/unfinished$/);
});

test("a draft of format 1 keeps opening, and one of a later format is left alone", async () => {
  const user = await open();
  const draft = { ...storedOf(model("Old"), { run: { seed: "5", time: 3e9 } }), revision: "r", savedAt: 1, page: "" };
  const later = JSON.stringify({ format: 2, savedAt: 2 });
  await user.page.evaluate((items) => Object.assign(localStorage, items), {
    "arche-draft:a": JSON.stringify(draft),
    "arche-draft:b": later,
    "arche-draft:c": "{",
  });
  const { page } = await secondTab(user);
  expect(await page.evaluate('[archeSim.seed, archeSim.get("a.n"), localStorage["arche-draft:b"]]')).toEqual([
    5,
    3,
    later,
  ]);
});

test("a playground that is written again for a changed file opens that file, and still has the draft", async () => {
  const folder = temporaryFolder({ "main.arche": model("First") });
  const write = (cwd) => archecOutput(["playground", "main.arche", "--out", join(folder, "play.html")], { cwd });
  write(folder);
  const user = await open(join(folder, "play.html"));
  await user.run(model("Edited"));
  await user.reload();
  expect(await user.text()).toBe(model("Edited"));
  write(temporaryFolder({ "main.arche": model("Second") }));
  await user.reload();
  expect([await user.text(), await draftsOf(user.page)]).toEqual([model("Second"), [model("Edited")]]);
});

test("when the storage is full, the page says that the work is not stored", async () => {
  const user = await open();
  await user.page.evaluate(() => {
    for (let size = 1 << 22, count = 0; size > 0; ) {
      try {
        localStorage.setItem(`filler ${count++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await user.run(model("Large"));
  await user.page.getByText("Not stored: save the files").waitFor();
  await user.choose("File", "New model");
  expect(await user.text()).toBe(model("Large"));
});

test("a link replaces no draft, and editing its model makes a new one", async () => {
  const user = await open();
  await user.run(model("Mine"));
  const inputs = { format: 1, inputs: [{ t: 1e9, kind: "send", part: "a", port: "rx", msg: "GO", payload: {} }] };
  const tab = await secondTab(user, fragmentOf(storedOf(model("Theirs"), { run: { seed: "3", time: 2e9, inputs } })));
  expect(await tab.page.evaluate('[archeSim.seed, archeSim.get("a.n"), archeSim.inputs.length]')).toEqual([3, 2, 1]);
  await expect.poll(() => draftsOf(tab.page)).toEqual([model("Mine")]);
  await tab.run(model("Ours"));
  await expect.poll(() => draftsOf(tab.page)).toEqual([model("Mine"), model("Ours")]);
  expect(tab.page.url()).not.toContain("#");

  // Also when it is pasted into a tab that is open.
  await user.page.evaluate((fragment) => location.assign(fragment), fragmentOf(storedOf(model("Pasted"))));
  await expect.poll(user.text).toBe(model("Pasted"));
  expect(await draftsOf(user.page)).toEqual([model("Mine"), model("Ours")]);
});

test("a link's text stays text, and its code cannot see the page", async () => {
  const markup = "</script><img src=x onerror=window.reached=1>";
  const text = `// ${markup}
component A "${markup}" {
  fn main() ${F}ts log(typeof window, typeof document, typeof localStorage, typeof fetch, typeof postMessage, "${markup}"); ${F}
}
system S "${markup}" { part a "${markup}": A }
test-plan P { case C "${markup}" { at 0s expect False } }`;
  const stored = storedOf(text, {
    name: markup,
    files: { "main.arche": text, "<img src=x onerror=window.reached=1>.arche": "" },
  });
  const user = await open(writePlayground(), fragmentOf(stored));
  await user.page.locator(".code-type", { hasText: /^A$/ }).first().hover();
  await user.page.locator(".cm-tooltip-hover", { hasText: markup }).waitFor();
  expect(await user.page.evaluate("archeSim.trace[0].text")).toBe(`${"undefined ".repeat(5)}${markup}`);
  expect((await user.download("Export", "The diagram")).bytes.toString()).not.toContain("<img");
  expect(await user.page.evaluate("archeEditor.page()")).not.toContain("<img");
  expect(await user.page.evaluate('[window.reached, document.querySelectorAll("img[src]").length]')).toEqual([
    undefined,
    0,
  ]);
});

test("a damaged or enormous link is refused, and the work stays", async () => {
  const user = await open();
  await user.run(model("Mine"));
  const sound = fragmentOf(storedOf(model("Theirs")));
  const cases = [
    [sound.slice(0, -9), "damaged"],
    [`${sound.slice(0, 60)}AAAA${sound.slice(64)}`, "damaged"],
    ["#hello", "damaged"],
    ["#v1.gzip.%", "damaged"],
    [fragmentOf("null"), "holds no model"],
    [fragmentOf(storedOf("", { main: "other.arche" })), "damaged"],
    [fragmentOf(storedOf("", { files: { "main.arche": 1 } })), "`files`"],
    [fragmentOf(storedOf("", { run: { time: -1 } })), "`time`"],
    [sound.replace("v1", "v2"), "needs a newer playground"],
    [fragmentOf(" ".repeat(200e6)), "too large"],
    [`#v1.gzip.${"A".repeat(1_000_000)}`, "too large"],
  ];
  for (const [fragment, reason] of cases) {
    await user.page.evaluate((wanted) => location.assign(wanted), fragment);
    await user.page.getByRole("alert").filter({ hasText: "This link" }).filter({ hasText: reason }).waitFor();
    await user.button("Dismiss").click();
  }
  expect(await user.text()).toBe(model("Mine"));
  const tab = await secondTab(user, "#v1.gzip.AAAA");
  await tab.page.getByRole("alert").filter({ hasText: "damaged" }).waitFor();
  expect(await tab.text()).toBe(model("Mine"));
});

test("files open as people save them, and save again", async () => {
  const user = await open();
  const main = 'import "parts/a.arche"\nsystem S { part a: A } // µ\n';
  const part = 'table T { file: "t.csv" }\ncomponent A { var x: float64  fn main() ```arche x = T(1) ``` }\n';
  const folder = temporaryFolder({
    "m/plant.arche": Buffer.from(`\ufeff${main.replaceAll("\n", "\r\n")}`, "utf16le"),
    "m/parts/a.arche": `\ufeff${part}`,
    "m/parts/t.csv": Buffer.from("t;°C\n0;0\n2;5\n", "latin1"),
    "m/photo.png": Buffer.from([0, 1]),
    "old.arche": Buffer.from("// café", "latin1"),
    "broken.zip": "PK",
    "escape.zip": zipSync({ "/etc/a.arche": new Uint8Array() }),
  });
  await user.pick("Open a folder", join(folder, "m"));
  await expect.poll(user.text).toBe(main);
  await user.settled();
  expect(await user.page.evaluate('archeSim.get("a.x")')).toBe(2.5);
  expect(await user.download("File", "Save this file")).toEqual({ name: "plant.arche", bytes: Buffer.from(main) });
  const { bytes } = await user.download("File", "Save all files");
  expect(strFromU8(unzipSync(bytes)["parts/a.arche"])).toBe(part);

  for (const [name, reason] of [
    ["old.arche", "old.arche is not UTF-8"],
    ["broken.zip", "broken.zip is not a zip file"],
    ["escape.zip", "cannot be the name"],
  ]) {
    await user.pick("Open files", join(folder, name));
    await user.page.getByRole("alert").filter({ hasText: reason }).waitFor();
  }
  await user.choose("File", "New model");
  await user.pick("Open files", join(temporaryFolder({ "all.zip": bytes }), "all.zip"));
  await expect.poll(user.text).toBe(main);
});

test("the exported page is the one that archec writes, and the drawings are SVG that stands alone", async () => {
  const folder = temporaryFolder({ "main.arche": `${model("S")}test-plan P { case C { at 1s expect a.n == 1 } }` });
  const user = await open(writePlayground(["main.arche"], folder));
  await user.page.evaluate(
    'archeSim.rerun({ seed: 4 }), archeSim.seek(1e9), archeSim.inject("a", "rx", "GO"), archeSim.seek(3e9)',
  );
  const { name, bytes } = await user.download("Export", "The page");
  archecOutput(["sim", "main.arche", "--seed", "4", "--send", "1s a.rx GO", "--html", "sim.html"], { cwd: folder });
  expect([name, bytes.equals(readFileSync(join(folder, "sim.html")))]).toEqual(["sim.html", true]);

  for (const [item, words] of [
    ["The diagram", ["a", "rx", "On"]],
    ["The state chart", ["On", "↻ after 1s"]],
    ["The plots", ["a.n", "3"]],
  ]) {
    const svg = (await user.download("Export", item)).bytes.toString();
    const found = await user.page.evaluate((text) => {
      const drawing = new DOMParser().parseFromString(text, "image/svg+xml");
      return {
        root: drawing.documentElement.constructor.name,
        texts: [...drawing.querySelectorAll("text")].map((each) => each.textContent),
      };
    }, svg);
    expect(found).toEqual({ root: "SVGSVGElement", texts: expect.arrayContaining(words) });
    expect(svg).not.toMatch(/class=|var\(/);
  }

  // The panel shows so many parts only as blocks.
  await user.run(model("S").replace("part a:", "part a[300]:"));
  expect((await user.download("Export", "The diagram")).bytes.toString().match(/>a\[\d+\]</g)).toHaveLength(300);
});

test("the command takes a model with errors, refuses what it must, and is the same in the npm package", () => {
  const file = temporaryModel("component {");
  const cwd = temporaryFolder();
  archecOutput(["playground", file], { cwd });
  archecOutput(["playground", file, "--out", "npm.html"], { cwd, program: packageArchec });
  expect(readFileSync(join(cwd, "npm.html")).equals(readFileSync(join(cwd, "play.html")))).toBe(true);
  for (const [args, reason] of [
    [["nowhere.arche"], "no such file"],
    [[file, "--out", file], "one of the model's own files"],
    [[temporaryModel(Buffer.from([0x63, 0xe9]))], "not UTF-8"],
    [[temporaryModel(`// ${"x".repeat(9 << 20)}`)], "8 MB"],
  ]) {
    expect(archec(["playground", ...args], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(reason),
    });
  }
});
