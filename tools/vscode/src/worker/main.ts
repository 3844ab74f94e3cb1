// The entry of a worker thread: with a request it is one run, and without it the compiler. Neither can stall the editor.

import { parentPort, workerData } from "node:worker_threads";
import { answerTo } from "../../../../web/language/remote.ts";
import type { RunRequest } from "../messages.ts";
import { compiler } from "./compiler.ts";
import { serveRun } from "./run.ts";

const port = parentPort;
if (!port) throw new Error("this script runs only as a worker");

if (workerData) {
  serveRun(workerData as RunRequest, port);
} else {
  port.on("message", async (call) => port.postMessage(await answerTo(call, compiler)));
}
