// Runs the built archec as a user would.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { onTestFinished } from "vitest";
import { needsFmuBuilt } from "../../tools/dev/setup/modelica.mjs";
import { archecPath, root } from "../../tools/dev/setup/paths.mjs";

export { archecPath, root };

/** The command of the npm package. */
export const packageArchec = join(root, "build", "package", "archec.js");

/** Those in examples/ that can be run as they are, from the project's root. A folder named `parts` is only for importing. */
export function exampleModels(): string[] {
  return readdirSync(join(root, "examples"), { recursive: true, encoding: "utf8" })
    .map((name) => join("examples", name))
    .filter((path) => path.endsWith(".arche") && !path.includes("/parts/") && !needsFmuBuilt(join(root, dirname(path))))
    .sort();
}

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  /** Another archec, such as `packageArchec`. */
  program?: string;
}

/** Runs archec to its end, by default in the project's root. One that hangs or crashes throws. */
export function archec(args: string[], { cwd = root, env, input, program = archecPath }: RunOptions = {}): Outcome {
  if (!existsSync(program)) throw new Error(`${program} is missing. Run \`npm run build\` first.`);
  const { status, signal, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 29,
    timeout: 60_000,
    killSignal: "SIGKILL",
  });
  // An archec that refuses its flags may end before its input is written.
  const fault = (error as NodeJS.ErrnoException | undefined)?.code === "EPIPE" ? signal : (error?.message ?? signal);
  if (fault) throw new Error(`archec ${args.join(" ")}: ${fault}\n${stderr}`);
  return { status, stdout, stderr };
}

/** The standard output of a run that must succeed. */
export function archecOutput(args: string[], options?: RunOptions): string {
  const { status, stdout, stderr } = archec(args, options);
  if (status !== 0) throw new Error(`archec ${args.join(" ")} exited with status ${status}\n${stderr}`);
  return stdout;
}

/** A new folder that holds these files and is removed when the calling test ends. Its name has a space on purpose. */
export function temporaryFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "arche test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** The path of a temporary model with this text. */
export function temporaryModel(source: string | Uint8Array): string {
  return join(temporaryFolder({ "model.arche": source }), "model.arche");
}

/** Every plain file under a folder, by its path from there, in order. */
export function readFolder(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.sort().map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}
