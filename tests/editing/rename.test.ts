// References and rename, through the npm package.
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { applyEdits, compile, createLanguageService } from "arche-sim";
import { expect, test } from "vitest";
import { exampleModels, root } from "../support/archec.ts";

const service = createLanguageService();
const workspaceOf = (files) => ({
  models: Object.keys(files).filter((path) => path.endsWith(".arche")),
  read: (path) => files[path],
});

function withEdits(files, edits) {
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [
      path,
      applyEdits(
        text,
        edits.filter(({ file }) => file === path),
      ),
    ]),
  );
}

/** Renames what `§` marks in the first file. */
async function renamed(marked, name) {
  const [[file, text]] = Object.entries(marked);
  const lines = text.slice(0, text.indexOf("§")).split("\n");
  const files = { ...marked, [file]: text.replace("§", "") };
  const { edits, doubts } = await service.rename(
    workspaceOf(files),
    { file, line: lines.length, column: lines.at(-1).length + 1 },
    name,
  );
  return { files: withEdits(files, edits), doubts: doubts.map(({ start }) => start.line) };
}

/** In these texts `@` stands wherever the name must change. */
async function expectRenamed(marked, from, to = "fresh") {
  const spelt = (name) =>
    Object.fromEntries(Object.entries(marked).map(([path, text]) => [path, text.replaceAll("@", name)]));
  const expected = Object.fromEntries(Object.entries(spelt(to)).map(([path, text]) => [path, text.replace("§", "")]));
  expect(await renamed(spelt(from), to)).toEqual({ files: expected, doubts: [] });
}

const F = "```";

test("a var, in every language and in a test plan, and not its namesakes", () =>
  expectRenamed(
    {
      "main.arche": `message M { level: int32 }
component Tank {
  var §@: int32 // level
  out tx: data sends M
  fn a() ${F}arche @ += 1; send tx M { level: @ }; log "level {@}" ${F}
  fn b() ${F}python print(f"{self.@}") ${F}
  fn c() ${F}ts const level = self.@; log(\`\${self.@} \${level}\`); new Map(); ${F}
  invariant low: @ < 9
}
component Other { var level: int32 }
system S { part t[2]: Tank { @: 1 }  part o: Other  keyframe K { t[0].@ = 2 } }
test-plan P { case C { set t[1].@ = 3; at 1s expect all(each.@ > o.level for each in t) } }`,
    },
    "level",
  ));

test("a state, also where it is quoted", () =>
  expectRenamed(
    {
      "main.arche": `component A {
  fn f() ${F}ts await goto("@"); await goto("Busy.@"); ${F}
  states { state Idle  state Busy { state @ }  Idle -> §@ on "after 1s" }
}
system S { part a: A }
test-plan P { case C { at 2s expect a.state == "@" and a.state != "Busy.@" } }`,
    },
    "Load",
  ));

test("a part, in a deployment's blocks and in every model that imports its file", () =>
  expectRenamed(
    {
      "rig.arche": `component A { fn f() ${F}arche ${F} }\nsystem S { part §@: A }`,
      "one.arche":
        'import "rig.arche"\ndeployment D for S { cpu c { parts: [@] }  thread t { period: 1s  step: @.f }  fault x { at: 1s  crash: @ } }',
      "two/main.arche": 'import "../rig.arche"\r\ntest-plan P { case C { at 1s do crash(@) } } // 😀 ecu\r\n',
    },
    "ecu",
  ));

test("a handler's parameter goes with the field that it takes by name", () =>
  expectRenamed(
    {
      "main.arche": `message M { a: int8, §@: int8 }
component A { in rx: data receives M { handler M -> f }  fn f(@: int8, other: int8) ${F}arche log "{@}" ${F} }`,
    },
    "b",
  ));

test("TypeScript's shorthand is spelt out", async () => {
  const model = (field, parameter, literal) => `message M { ${field}: int8 }
component A { out tx: data sends M  fn f(${parameter}: int8) ${F}ts send(self.tx, M({ ${literal} })); ${F} }`;
  expect((await renamed({ "m.arche": model("§n", "n", "n") }, "k")).files["m.arche"]).toBe(model("k", "n", "k: n"));
  expect((await renamed({ "m.arche": model("n", "§n", "n") }, "k")).files["m.arche"]).toBe(model("n", "k", "n: k"));
});

test("a word whose meaning is not known is left, and reported", async () => {
  const text = `message M { §n: int8 }
component A { in rx: data receives M { on-receive ${F}ts
  const kept = new Map().set(1, msg);
  log(kept.get(1).n, msg.n);
${F} } }`;
  const { files, doubts } = await renamed({ "m.arche": text }, "k");
  expect(files["m.arche"]).toContain("log(kept.get(1).n, msg.k)");
  expect(doubts).toEqual([4]);
});

test.each([
  ["component A { var §x: int8  var y: int8 }", "y", "already declared"],
  [`component A { var §x: int8  fn f() ${F}arche let y = 1; x = y ${F} }`, "y", "means something else"],
  [`const y = 1\ncomponent A { var §x: int8  fn f() ${F}arche x = y ${F} }`, "y", "means something else"],
  [`component A { fn §main() ${F}arche ${F} }`, "start", "runs from time 0"],
  ["import std.electrical\nsystem S { part g: §Ground }", "Earth", "belongs to std.electrical"],
  ["const §A = 1", "2 words", "is no name"],
  ["con§st A = 1", "b", "no name of the model's here"],
])("%j cannot be renamed to %s", async (text, name, reason) => {
  await expect(renamed({ "m.arche": text }, name)).rejects.toThrow(reason);
});

const examples = join(root, "examples");
const mains = exampleModels().map((path) => relative("examples", path));

// A use that is missed, or one too many, is an error in the model or shows in its run.
test.each(mains)("with every name of %s changed, it runs as before", async (main) => {
  const read = (path) => readFileSync(join(examples, path), "utf8");
  let files = { [main]: read(main) };
  const { files: paths } = await service.check({ models: [], read }, main);
  files = Object.fromEntries(paths.map((path) => [path, read(path)]));
  const before = files;

  const entriesOf = (entries) => entries.flatMap((entry) => [entry, ...entriesOf(entry.children)]);
  let count = 0;
  for (const file of paths.filter((path) => path.endsWith(".arche"))) {
    const outline = async () => entriesOf(await service.outline(workspaceOf(files), file));
    for (let at = 0, total = (await outline()).length; at < total; at++) {
      const { name, kind, start } = (await outline())[at];
      // Random streams go by the names of parts, ports, threads and blocks, so those are changed and changed back.
      const isKept = !["part", "port", "block", "function"].includes(kind);
      if (name.endsWith("_0") || name === "main") continue;
      const { edits, doubts } = await service
        .rename(workspaceOf(files), { file, ...start }, `${name}_0`)
        .catch((error) => {
          if (!error.message.includes("belongs to std.")) throw new Error(`${name}: ${error.message}`);
          return { edits: [], doubts: [] };
        });
      expect(doubts, name).toEqual([]);
      if (isKept) files = withEdits(files, edits);
      count += edits.length;
    }
  }
  expect(count).toBeGreaterThan(0);

  const resultOf = async (texts) => {
    const model = await compile(texts[main], { file: main, readFile: (path) => texts[path], platform: true });
    return JSON.stringify(model.run({ duration: "20ms", trace: true })).replaceAll("_0", "");
  };
  expect(await resultOf(files)).toBe(await resultOf(before));
});
