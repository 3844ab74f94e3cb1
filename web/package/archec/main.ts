// The package's `archec`. The command line runs in a worker, which can be given a deep stack, and which leaves this
// thread free to hear Ctrl-C.

import { rmSync, writeSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { obey } from "./server.ts";
import {
  IS_CATCHING,
  type ServerOrder,
  type Temporary,
  WAS_INTERRUPTED,
  WORD_COUNT,
  type WorkerData,
} from "./signals.ts";

const signals = new Int32Array(new SharedArrayBuffer(WORD_COUNT * Int32Array.BYTES_PER_ELEMENT));

const unfinished = new Set<string>();

function removeUnfinished(): void {
  for (const path of unfinished) rmSync(path, { force: true });
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) {
  process.on(signal, () => {
    const isCaught = (signal === "SIGINT" || signal === "SIGTERM") && Atomics.load(signals, IS_CATCHING) === 1;
    if (isCaught && Atomics.exchange(signals, WAS_INTERRUPTED, 1) === 0) return;
    removeUnfinished();
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

const workerData: WorkerData = { args: process.argv.slice(2), signals };
// The worker writes to the descriptors itself. Joining it to `process.stdout` would make them non-blocking.
const options = { workerData, stdout: true, stderr: true, resourceLimits: { stackSizeMb: 16 } };
new Worker(new URL("archec-worker.js", import.meta.url), options)
  .on("message", (message: Temporary | ServerOrder) => {
    if ("type" in message) obey(message, signals);
    else unfinished[message.isUnfinished ? "add" : "delete"](message.path);
  })
  .on("error", (error) => writeSync(2, `archec: error: ${error.message}\n`))
  .on("exit", (status) => {
    removeUnfinished();
    process.exitCode = status;
  });
