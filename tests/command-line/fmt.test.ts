// `archec fmt`. The rules themselves are tested in tests/editing.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { archec, archecPath, packageArchec, readFolder, temporaryFolder } from "../support/archec.ts";

const ROUGH = "system S{ // µ\npart a:A\n}";
const NEAT = "system S {  // µ\n  part a: A\n}\n";

test.each([archecPath, packageArchec])("it formats a folder in place, and --check only lists (%#)", (program) => {
  const files = {
    ".git/a.arche": ROUGH,
    "a.arche": ROUGH,
    "lib/b.arche": NEAT,
    "lib/c.arche": ROUGH,
    "notes.txt": ROUGH,
  };
  const cwd = temporaryFolder(files);
  expect(archec(["fmt", "--check", "."], { cwd, program })).toEqual({
    status: 1,
    stdout: "./a.arche:1:9: not formatted\n./lib/c.arche:1:9: not formatted\n",
    stderr: "",
  });
  expect(readFolder(cwd)).toEqual(files);

  const untouched = statSync(join(cwd, "lib/b.arche")).mtimeMs;
  expect(archec(["fmt", "."], { cwd, program })).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(readFolder(cwd)).toEqual({ ...files, "a.arche": NEAT, "lib/c.arche": NEAT });
  expect(statSync(join(cwd, "lib/b.arche")).mtimeMs).toBe(untouched);
  expect(archec(["fmt", "--check", "a.arche", "lib"], { cwd, program }).status).toBe(0);
});

test("standard input goes to standard output", () => {
  expect(archec(["fmt", "-"], { input: ROUGH }).stdout).toBe(NEAT);
  expect(archec(["fmt", "-"], { input: NEAT }).stdout).toBe(NEAT);
});

test("a file keeps its encoding and its line ends", () => {
  const asWindows = (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const cwd = temporaryFolder({ "a.arche": asWindows(ROUGH) });
  expect(archec(["fmt", "a.arche"], { cwd }).status).toBe(0);
  expect(readFileSync(join(cwd, "a.arche"))).toEqual(asWindows(NEAT));
});

test("a file that cannot be formatted is reported and left, and the others are done", () => {
  const cwd = temporaryFolder({
    "a.arche": "const  A=1\nsystem {",
    "b.arche": Buffer.from("// é", "latin1"),
    "c.arche": ROUGH,
  });
  const before = readFolder(cwd);
  const { status, stderr } = archec(["fmt", "a.arche", "b.arche", "gone.arche", "c.arche"], { cwd });
  expect(status).toBe(2);
  expect(stderr).toMatch(/a\.arche:2:8: error.*b\.arche: this is not UTF-8.*gone\.arche: there is no such file/s);
  expect(readFolder(cwd)).toEqual({ ...before, "c.arche": NEAT });
});
