// Runs every example, and every model in the README and the docs. tests/README.md says how to mark them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { archec, exampleModels, root, temporaryFolder } from "../support/archec.ts";
import { blocksOf, expectTranscript, wordsOf } from "./markdown.ts";

const filesIn = (folder: string, ending: string): string[] =>
  readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name))
    .sort();

const read = (path: string): string => readFileSync(join(root, path), "utf8");

function expectCleanRun(args: string[], cwd = root): void {
  const { status, stderr } = archec([...args, "--quiet"], { cwd });
  expect(stderr).not.toMatch(/(error|warning): /);
  expect(status).toBe(0);
}

describe.each(exampleModels())("%s", (path) => {
  test("runs cleanly", () => {
    expectCleanRun(["sim", path]);
    expect(archec(["check", path])).toMatchObject({ status: 0, stderr: expect.not.stringContaining("warning: ") });
  });

  // Those that write files or need a plant have tests of their own.
  const commands = [...read(path).matchAll(/^\/\/ +archec ((?:sim|run|test) examples\/.*)/gm)]
    .map((match) => match[1] ?? "")
    .filter((command) => !/--(html|csv|vcd|junit|plant|seeds)\b/.test(command));
  test.each(commands)("%s", (command) => expectCleanRun(wordsOf(command).filter((word) => word !== "--quiet")));
});

for (const page of ["README.md", ...filesIn("docs", ".md")]) {
  const blocks = blocksOf(read(page));
  for (const [index, { language, text, line }] of blocks.entries()) {
    const model = blocks[index - 1]?.language === "arche" ? blocks[index - 1]?.text : undefined;
    if (language === "arche") {
      test(`the model at ${page}:${line} runs cleanly`, () =>
        expectCleanRun(["sim", "model.arche"], temporaryFolder({ "model.arche": text })));
    } else if (
      language === "console" &&
      /^\$ archec /.test(text) &&
      (model || /^.* examples\/(?!.*--plant)/.test(text))
    ) {
      test(`the output at ${page}:${line} is real`, () =>
        expectTranscript(text, (file) =>
          file.startsWith("examples/") ? root : temporaryFolder({ [file]: model ?? "" }),
        ));
    }
  }
}
