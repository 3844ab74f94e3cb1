// Starts the threads in which the compiler and the engine run.

import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { RemoteCalls } from "../../../web/language/remote.ts";
import type { Compiler, RunRequest } from "./messages.ts";

export function startWorker(run?: RunRequest): Worker {
  return new Worker(join(__dirname, "worker.js"), { workerData: run });
}

/** A thread that fails rejects what it was asked, and the next question starts another. */
export class CompilerThread {
  private worker: Worker | undefined;
  private readonly calls = new RemoteCalls<Compiler>((call) => {
    this.worker ??= this.start();
    this.worker.postMessage(call);
  });
  readonly compiler = this.calls.proxy;

  dispose(): void {
    this.worker?.terminate();
  }

  private start(): Worker {
    return startWorker()
      .on("message", (answer) => this.calls.settle(answer))
      .on("error", (error) => {
        this.worker = undefined;
        this.calls.abandon(error);
      });
  }
}
