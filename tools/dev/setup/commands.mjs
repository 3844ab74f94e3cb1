// Running other programs, and ending a script with a message instead of a stack trace.
import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, delimiter, resolve } from "node:path";
import { root } from "./paths.mjs";

/** A failure whose message says all that the user needs. */
export class Failure extends Error {}

/**
 * @param {...string} names Programs in order of preference, each a name to find on PATH or a path.
 * @returns {string | undefined}
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => (name.includes("/") ? [resolve(name)] : folders.map((folder) => resolve(folder, name))))
    .find(isProgram);
}

/** @param {string} path */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * @typedef {object} RunOptions
 * @property {string} [cwd] By default, the project's root.
 * @property {NodeJS.ProcessEnv} [env] Variables to add.
 * @property {boolean} [quiet] Collect the output instead of showing it.
 * @property {string} [input] Standard input.
 * @typedef {{ ok: boolean, ending: string, stdout: string, stderr: string }} Outcome
 */

/**
 * Runs a program, with no shell.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 * @returns {Promise<Outcome>}
 */
export function attempt(program, args, { cwd = root, env, quiet = false, input } = {}) {
  const output = quiet ? "pipe" : "inherit";
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: [input === undefined ? "ignore" : "pipe", output, output],
  });
  // A program that ends without reading its input is judged by its exit status.
  child.stdin?.on("error", () => {}).end(input);
  const text = { stdout: "", stderr: "" };
  for (const stream of /** @type {const} */ (["stdout", "stderr"])) {
    child[stream]?.setEncoding("utf8").on("data", (chunk) => {
      text[stream] += chunk;
    });
  }
  return new Promise((done) => {
    child.on("error", (error) => done({ ok: false, ending: `could not start (${error.message})`, ...text }));
    child.on("close", (status, signal) => {
      done({ ok: status === 0, ending: signal ? `was ended by ${signal}` : `exited with status ${status}`, ...text });
    });
  });
}

/**
 * Like `attempt`, but a program that fails throws a Failure, with the output that was held back.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export async function run(program, args, options) {
  const { ok, ending, stdout, stderr } = await attempt(program, args, options);
  if (!ok) throw new Failure(`${basename(program)} ${ending}\n${stdout}${stderr}`.trimEnd());
  return stdout;
}

/**
 * Works on as many items at once as there are cores, or as CMAKE_BUILD_PARALLEL_LEVEL says.
 * @template Item, Result
 * @param {Item[]} items
 * @param {(item: Item) => Promise<Result>} work
 * @returns {Promise<Result[]>} In the order of the items.
 */
export async function inParallel(items, work) {
  /** @type {Result[]} */
  const results = [];
  const queue = items.entries();
  const workOn = async () => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  const jobs = Math.max(1, Number(process.env.CMAKE_BUILD_PARALLEL_LEVEL) || availableParallelism());
  await Promise.all(Array.from({ length: jobs }, workOn));
  return results;
}

/** @param {string} text */
export function announce(text) {
  console.error(`== ${text}`);
}

/** @param {unknown} error */
export function errorCode(error) {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** @param {() => Promise<void>} script */
export async function main(script) {
  try {
    await script();
  } catch (error) {
    const isUsage = errorCode(error).startsWith("ERR_PARSE_ARGS");
    const isExplained = error instanceof Failure || (error instanceof Error && (isUsage || "syscall" in error));
    if (!isExplained) throw error;
    console.error(`error: ${error.message}`);
    process.exitCode = isUsage ? 2 : 1;
  }
}
