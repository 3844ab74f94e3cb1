// What `archec store site` reads, writes and refuses.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { archec, archecOutput, archecPath, packageArchec, readFolder, temporaryFolder } from "../support/archec.ts";

const LAMP = 'component Lamp { states { state Off\n state On\n Off -> On on "after 1s" } }\n';
const LIVE = `${LAMP}system Desk { part lamp: Lamp }`;
const INERT = "component Box {}\nsystem Shelf { part box: Box }";

/** Every site has the playground, so `pages` leaves it out. */
function buildSite(cwd: string, program = archecPath) {
  const outcome = archec(["store", "site", "packages", "--out", "site"], { cwd, program });
  const site = readFolder(join(cwd, "site"));
  return { ...outcome, site, pages: Object.keys(site).filter((page) => page !== "play.html") };
}

test("only a package whose model does something can be tried, on the page that `archec sim` writes", () => {
  const cwd = temporaryFolder({
    "packages/ada/inert/main.arche": INERT,
    "packages/ada/library/main.arche": LAMP,
    "packages/bo/desk/main.arche": `import "../../ada/library/main.arche"\n${INERT}\nsystem Desk { part lamp: Lamp }`,
    "packages/README.md": "",
    "packages/.git/objects/x": "",
  });
  const { status, stdout, stderr, site, pages } = buildSite(cwd);
  expect([status, stdout, stderr]).toEqual([0, "Wrote site/index.html: 3 package(s), 1 to try\n", ""]);
  expect(pages).toEqual([
    "index.html",
    "p/ada/inert.html",
    "p/ada/library.html",
    "p/bo/desk.html",
    "p/bo/desk.sim.html",
  ]);
  expect(pages.filter((page) => /href="[^"]*\.sim\.html"/.test(site[page]))).toEqual(["index.html", "p/bo/desk.html"]);
  const page = archecOutput(["sim", "bo/desk/main.arche", "--html", "-"], { cwd: join(cwd, "packages") });
  const fromProgram = (html: string) => html.slice(html.indexOf('id="arche-program"')).replace(/.*arche-setup.*/, "");
  expect(fromProgram(site["p/bo/desk.sim.html"])).toBe(fromProgram(page));
  expect(pages.filter((name) => site[name].includes(cwd))).toEqual([]);
});

test.each([
  ["bad/main.arche", "system S { part a: Absent }", "packages/o/bad/main.arche:1:20: error: "],
  ["bad/model.arche", LIVE, "packages/o/bad/main.arche: there is no such file"],
  ["good.sim/main.arche", LIVE, "take `.sim` off"],
  ["a\\..\\b/main.arche", LIVE, "no backslash or control character"],
  ["a\x1b[2Jb/main.arche", LIVE, "no backslash or control character"],
  [`${"n".repeat(250)}/main.arche`, LIVE, "shorten it"],
])("%j is reported, and the rest are built", (path, source, message) => {
  const cwd = temporaryFolder({ [`packages/o/${path}`]: source, "packages/o/good/main.arche": LIVE });
  const { status, stdout, stderr, pages } = buildSite(cwd);
  expect([status, pages]).toEqual([1, ["index.html", "p/o/good.html", "p/o/good.sim.html"]]);
  expect(stderr).toContain(message);
  expect(stdout).toContain("left out o/");
  expect(stdout + stderr).not.toContain("\x1b");
});

test("a second run removes its own stale pages, and nothing else", () => {
  const cwd = temporaryFolder({
    "packages/a/gone/main.arche": LIVE,
    "packages/b/stilled/main.arche": LIVE,
    "site/p/b/notes.html": "mine",
  });
  expect(buildSite(cwd).pages).toHaveLength(6);
  rmSync(join(cwd, "packages/a"), { recursive: true });
  writeFileSync(join(cwd, "packages/b/stilled/main.arche"), INERT);
  expect(buildSite(cwd).pages).toEqual(["index.html", "p/b/notes.html", "p/b/stilled.html"]);
});

test("a site inside the packages folder is not taken for an owner", () => {
  const cwd = temporaryFolder({ "o/n/main.arche": LIVE });
  const again = () => archecOutput(["store", "site", ".", "--out", "site"], { cwd });
  expect(again()).toBe(again());
});

test.each([
  ["site absent --out site", "there is no folder absent"],
  ["site packages/o/n --out site", "there is no package in packages/o/n"],
  ["site packages --out packages", "among the packages"],
  ["site packages --out packages/o/n/main.arche", "cannot make the folder"],
  ["site packages", "--out is required"],
  ["site packages --out site --outt x", "did you mean `--out`?"],
  ["sitte", "did you mean `site`?"],
])("archec store %s is refused", (command, message) => {
  const cwd = temporaryFolder({ "packages/o/n/main.arche": LIVE });
  const { status, stderr } = archec(["store", ...command.split(" ")], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect([readdirSync(cwd), Object.keys(readFolder(cwd))]).toEqual([["packages"], ["packages/o/n/main.arche"]]);
});

describe("arche.json", () => {
  const withManifest = (manifest: string | Uint8Array) =>
    buildSite(
      temporaryFolder({ "packages/o/n/main.arche": `// Comment.\n${INERT}`, "packages/o/n/arche.json": manifest }),
    );

  test("reads the same however it was saved", () => {
    const text = '{\n  "title": "Café 🙂",\n  "description": "5\u00a0V",\n  "keywords": ["k"]\n}\n';
    const plain = withManifest(text);
    expect(plain.site["p/o/n.html"]).toMatch(/>Café 🙂<.*>5\u00a0V<.*>k</s);
    const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");
    const spellings = [
      `\ufeff${text.replaceAll("\n", "\r\n")}`,
      text.replaceAll("\n", "\r"),
      text.replaceAll("  ", "\u00a0\t"),
      text.replace("é 🙂", "\\u00e9 \\ud83d\\ude42"),
      utf16,
      Buffer.from(utf16).swap16(),
    ];
    for (const saved of spellings) expect(withManifest(saved)).toEqual(plain);
  });

  test("cannot name the package, and without a description the model's first comment serves", () => {
    const { stderr, site, pages } = withManifest('{ "name": "../../x", "descripton": "Lost" }');
    expect(stderr).toBe(
      "packages/o/n/arche.json: warning: the store does not read `descripton`; did you mean `description`?\n",
    );
    expect(pages).toEqual(["index.html", "p/o/n.html"]);
    expect(site["index.html"]).toContain(">Comment.<");
  });

  test.each([
    ['{\n  "title": "T",\n}', "line 3, column 1"],
    ["[]", "write an object"],
    ['{ "version": 1.10 }', "`version` is 1.1; write it as text"],
    ['{ "keywords": "a, b" }', "write a list"],
    [Buffer.from('{ "title": "Café" }', "latin1"), "save the file as UTF-8"],
  ])("%s is reported", (manifest, message) => {
    const { status, stderr, pages } = withManifest(manifest);
    expect([status, pages]).toEqual([1, ["index.html"]]);
    expect(stderr).toContain("packages/o/n/arche.json: ");
    expect(stderr).toContain(message);
  });
});

// The two reach files by different roads.
describe.each([
  ["natively", archecPath],
  ["under Node", packageArchec],
])("%s", (_, program) => {
  describe("a run that fails leaves the site as it was", () => {
    /** The new run would change one package, add one, and remove one. */
    function siteOfEarlierRun(): string {
      const cwd = temporaryFolder({
        "packages/a/changed/main.arche": LIVE,
        "packages/b/gone/main.arche": LIVE,
        "empty/README.md": "",
        "other/src/lib/notes.txt": "",
        "broken/o/n/main.arche": "system {",
      });
      expect(buildSite(cwd, program).status).toBe(0);
      rmSync(join(cwd, "packages/b"), { recursive: true });
      writeFileSync(join(cwd, "packages/a/changed/main.arche"), INERT);
      for (const owner of ["c", "z"]) {
        mkdirSync(join(cwd, "packages", owner, "new"), { recursive: true });
        writeFileSync(join(cwd, "packages", owner, "new/main.arche"), LIVE);
      }
      return cwd;
    }
    const siteIn = (cwd: string) => [
      readdirSync(join(cwd, "site"), { recursive: true }).sort(),
      readFolder(join(cwd, "site")),
    ];

    test.each([
      ["empty", "there is no package in empty"],
      ["other", "there is no package in other"],
      ["packages/a", "one level too high"],
      ["broken", "every package is left out"],
    ])("on the folder %s", (folder, message) => {
      const cwd = siteOfEarlierRun();
      const before = siteIn(cwd);
      const { status, stderr } = archec(["store", "site", folder, "--out", "site"], { cwd, program });
      expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
      expect(siteIn(cwd)).toEqual(before);
    });

    test.each([
      ["p/z/new.html/notes.txt", "is a folder where a page goes"],
      ["p/z", "cannot make the folder"],
    ])("when %s is in the way of the last page", (obstacle, message) => {
      const cwd = siteOfEarlierRun();
      mkdirSync(join(cwd, "site", obstacle, ".."), { recursive: true });
      writeFileSync(join(cwd, "site", obstacle), "mine");
      const before = siteIn(cwd);
      expect(buildSite(cwd, program)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
      expect(siteIn(cwd)).toEqual(before);
    });

    test("when there is no room for a page", () => {
      const cwd = siteOfEarlierRun();
      const before = siteIn(cwd);
      // A package's page fits in this many blocks, and a Try it page does not.
      const command = 'trap "" XFSZ; ulimit -f 200; exec "$0" store site packages --out site';
      const { status, stderr } = spawnSync("sh", ["-c", command, program], { cwd, encoding: "utf8" });
      expect([status, stderr]).toEqual([2, expect.stringContaining("c/new: cannot write")]);
      expect(siteIn(cwd)).toEqual(before);
    });
  });

  test("nothing is read from outside the packages folder", () => {
    const cwd = temporaryFolder({
      "packages-private/n/main.arche": "// SECRET",
      "packages-private/arche.json": '{ "title": "SECRET" }',
      "packages/o/good/main.arche": LIVE,
      "packages/o/manifest/main.arche": LIVE,
    });
    const outside = join(cwd, "packages-private");
    const imports = {
      dots: "../../../packages-private/n/main.arche",
      backslashes: "..\\..\\..\\packages-private\\n\\main.arche",
      absolute: join(outside, "n/main.arche"),
      absent: "../../../packages-private/n/main.arch",
      link: "../folder/main.arche",
      "link-and-dots": "../folder/../n/main.arche",
      pipe: "../good/pipe",
    };
    for (const [name, path] of Object.entries(imports)) {
      mkdirSync(join(cwd, "packages/o", name));
      writeFileSync(join(cwd, "packages/o", name, "main.arche"), `import ${JSON.stringify(path)}`);
    }
    execFileSync("mkfifo", [join(cwd, "packages/o/good/pipe")]);
    symlinkSync(outside, join(cwd, "packages/owner"));
    symlinkSync(join(outside, "n"), join(cwd, "packages/o/folder"));
    symlinkSync(join(outside, "arche.json"), join(cwd, "packages/o/manifest/arche.json"));
    symlinkSync("good", join(cwd, "packages/o/alias"));

    const { status, stderr, site, pages } = buildSite(cwd, program);
    expect([status, pages.filter((page) => page.endsWith(".sim.html"))]).toEqual([
      1,
      ["p/o/alias.sim.html", "p/o/good.sim.html"],
    ]);
    expect(stderr.match(/leads outside the packages folder/g)).toHaveLength(9);
    expect(stderr).toContain("not a plain file");
    expect(stderr + Object.values(site).join("")).not.toContain("SECRET");
  });

  test.each([
    ["index.html", "file", 0],
    ["p/o/n.sim.html", "file", 0],
    ["p/o/n.html", "absent", 0],
    ["p/o", ".", 2],
    ["p", ".", 2],
  ])("a link at %s is not followed out of the site", (link, target, status) => {
    const cwd = temporaryFolder({ "packages/o/n/main.arche": LIVE, "outside/file": "mine" });
    mkdirSync(join(cwd, "site", link, ".."), { recursive: true });
    symlinkSync(join(cwd, "outside", target), join(cwd, "site", link));
    expect(buildSite(cwd, program).status).toBe(status);
    expect(readFolder(join(cwd, "outside"))).toEqual({ file: "mine" });
  });
});
