// Runs the command line of tools/archec, compiled as WebAssembly.

import { readFileSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import createArchec from "arche-archec";
import { createScriptHost } from "../../src/script/host.ts";
import { type Files, mendFiles } from "./files.ts";
import { IS_CATCHING, PORT, type ServerOrder, type Temporary, WAS_INTERRUPTED, type WorkerData } from "./signals.ts";

interface Archec extends Files {
  ENV: NodeJS.ProcessEnv;
  callMain(args: string[]): number;
}

const { args, signals }: WorkerData = workerData;

const archec = (await createArchec({
  scriptHost: await createScriptHost(readFileSync(new URL("quickjs.wasm", import.meta.url))),
  // It cannot be waited for once the command line is running.
  world: args.some((word) => word.startsWith("--mujoco"))
    ? await (await import("../mujoco.ts")).emptyWorld()
    : undefined,
  // wasm/archec/process.cpp uses this.
  nodeProcess: {
    id: process.pid,
    catchSignals: () => Atomics.store(signals, IS_CATCHING, 1),
    wasInterrupted: () => Atomics.load(signals, WAS_INTERRUPTED) === 1,
    noteTemporary: (path: string, isUnfinished: boolean) =>
      parentPort?.postMessage({ path, isUnfinished } satisfies Temporary),
  },
  // wasm/archec/page_server.cpp uses this.
  nodeServer: {
    listen(port: number) {
      parentPort?.postMessage({ type: "listen", port } satisfies ServerOrder);
      Atomics.wait(signals, PORT, 0);
      return Math.max(Atomics.load(signals, PORT), 0);
    },
    publish: (path: string, mediaType: string, text: string) =>
      parentPort?.postMessage({ type: "publish", path, mediaType, text } satisfies ServerOrder),
    wait: (milliseconds: number) => Atomics.wait(signals, WAS_INTERRUPTED, 0, milliseconds),
  },
  preRun: ({ ENV }: Archec) => Object.assign(ENV, process.env),
})) as Archec;

mendFiles(archec);
process.exitCode = archec.callMain(args);
