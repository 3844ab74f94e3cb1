// A lock between processes: a symbolic link whose target is the holder's process id, which is made in one step.
import { mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { announce, errorCode } from "./commands.mjs";

const retryMilliseconds = 200;

/**
 * Does the work while holding the lock. A lock whose holder has died is taken over.
 * @template T
 * @param {string} path
 * @param {() => Promise<T>} work
 */
export async function withLock(path, work) {
  mkdirSync(dirname(path), { recursive: true });
  for (let tries = 0; !tryLock(path); tries++) {
    if (tries === 0) announce(`Waiting for process ${holderOf(path)}, which holds ${path}`);
    await sleep(retryMilliseconds);
  }
  try {
    return await work();
  } finally {
    rmSync(path, { force: true });
  }
}

/**
 * @param {string} path
 * @returns {boolean}
 */
function tryLock(path) {
  try {
    symlinkSync(String(process.pid), path);
    return true;
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  }
  // Clearing has a lock of its own, or one waiter could clear the lock that another has just taken over.
  const clearing = `${path}.clearing`;
  if (!isAbandoned(path) || !tryLock(clearing)) return false;
  if (isAbandoned(path)) rmSync(path);
  rmSync(clearing);
  return tryLock(path);
}

/** @param {string} path */
function holderOf(path) {
  try {
    return Number(readlinkSync(path));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** @param {string} path */
function isAbandoned(path) {
  const holder = holderOf(path);
  if (holder === undefined) return false;
  try {
    process.kill(holder, 0);
    return false;
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}
