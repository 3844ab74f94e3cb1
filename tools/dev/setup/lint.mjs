// npm run lint [-- PATH...] checks layout, lint rules and types. npm run format [-- PATH...] mends the layout.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { announce, attempt, Failure, main, run } from "./commands.mjs";
import { environment } from "./environments.mjs";
import { npmProgram } from "./npm.mjs";
import { root } from "./paths.mjs";
import { setUp } from "./pipeline.mjs";
import { git } from "./prerequisites.mjs";
import { tidy } from "./tidy.mjs";

/** @typedef {{ name: string, takes: RegExp, passes: (files: string[]) => Promise<boolean> }} Step */

const cpp = /\.(c|cpp|h)$/;
const web = /\.([cm]?js|[cm]?ts|tsx|json|css)$/;
const python = /\.pyi?$/;
const typedScript = /^(?!tests\/(?!support\/)).*\.([cm]?js|[cm]?ts|tsx)$/;
const typedPython = /^(?!tests\/).*\.pyi?$/;

/**
 * @param {string} name
 * @param {RegExp} takes
 * @param {string} program
 * @param {string[]} args
 * @returns {Step}
 */
function step(name, takes, program, ...args) {
  return { name, takes, passes: async (files) => (await attempt(program, [...args, ...files])).ok };
}

/** @param {string} bin */
function formatters(bin) {
  return [
    step("clang-format", cpp, join(bin, "clang-format"), "-i"),
    step("Biome", web, npmProgram("biome"), "check", "--write", "--linter-enabled=false", "--no-errors-on-unmatched"),
    step("Ruff imports", python, join(bin, "ruff"), "check", "--select=I", "--fix"),
    step("Ruff format", python, join(bin, "ruff"), "format"),
  ];
}

/**
 * @param {string} bin
 * @param {boolean} wholeProject If so, headers need no run of their own: the sources that include them check them.
 * @returns {Step[]}
 */
function checkers(bin, wholeProject) {
  const tidied = wholeProject ? /\.cpp$/ : /\.(cpp|h)$/;
  return [
    step("clang-format", cpp, join(bin, "clang-format"), "--dry-run", "--Werror"),
    step("Biome", web, npmProgram("biome"), "check", "--error-on-warnings", "--no-errors-on-unmatched"),
    { name: "tsc", takes: typedScript, passes: (files) => typeCheck(wholeProject ? undefined : files) },
    step("Ruff format", python, join(bin, "ruff"), "format", "--check"),
    step("Ruff", python, join(bin, "ruff"), "check"),
    step("mypy", typedPython, join(bin, "mypy")),
    { name: "clang-tidy", takes: tidied, passes: (files) => tidy(join(bin, "clang-tidy"), files, wholeProject) },
  ];
}

/**
 * tsc takes the project as a whole, so errors in other files than the chosen ones are dropped afterwards.
 * @param {string[] | undefined} chosen
 */
async function typeCheck(chosen) {
  const { ok, stdout, stderr } = await attempt(npmProgram("tsc"), ["--pretty", "false"], { quiet: true });
  if (ok) return true;
  const errors = `${stdout}${stderr}`.split(/^(?=\S)/m).filter((error) => {
    const file = /^(.+\.[cm]?[jt]sx?)\(\d+,\d+\): /.exec(error)?.[1];
    return !chosen || !file || chosen.includes(file);
  });
  process.stdout.write(errors.join(""));
  return errors.length === 0;
}

/**
 * The files under these paths that git does not ignore, relative to the root.
 * @param {string[]} paths
 */
async function filesUnder(paths) {
  const absolute = paths.map((path) => resolve(process.env.INIT_CWD ?? ".", path));
  const missing = absolute.find((path) => !existsSync(path));
  if (missing) throw new Failure(`there is no file or folder ${missing}`);
  const list = ["--literal-pathspecs", "ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const files = new Set((await run("git", [...list, "--", ...absolute], { quiet: true })).split("\0"));
  return [...files].filter((file) => file && existsSync(join(root, file)));
}

await main(async () => {
  const { values, positionals } = parseArgs({ options: { fix: { type: "boolean" } }, allowPositionals: true });
  await setUp(["lint"], [git]);
  const bin = join(await environment("lint"), "bin");
  const files = await filesUnder(positionals);

  const failed = [];
  for (const { name, takes, passes } of values.fix ? formatters(bin) : checkers(bin, positionals.length === 0)) {
    const taken = files.filter((file) => takes.test(file));
    if (taken.length === 0) continue;
    announce(`${name}: ${taken.length} ${taken.length === 1 ? "file" : "files"}`);
    if (!(await passes(taken))) failed.push(name);
  }
  if (failed.length === 0) return;
  const hint = values.fix ? "" : ". `npm run format` mends those that are only layout";
  throw new Failure(`${failed.join(", ")} found problems${hint}`);
});
