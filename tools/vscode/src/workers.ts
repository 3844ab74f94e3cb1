// Starts the threads in which the compiler and the engine run.

import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type { Answer, Checked, Compiler, Loaded, Question, RunRequest, Source } from "./messages.ts";

export function startWorker(run?: RunRequest): Worker {
  return new Worker(join(__dirname, "worker.js"), { workerData: run });
}

/** A thread that fails rejects what it was asked, and the next question starts another. */
export class CompilerThread implements Compiler {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, { resolve(result: unknown): void; reject(error: unknown): void }>();
  private asked = 0;

  check(source: Source, neighbours: string[]): Promise<Checked> {
    return this.ask({ id: this.asked++, name: "check", args: [source, neighbours] }) as Promise<Checked>;
  }

  modelsWith(source: Source, neighbours: string[]): Promise<string[]> {
    return this.ask({ id: this.asked++, name: "modelsWith", args: [source, neighbours] }) as Promise<string[]>;
  }

  describe(source: Source): Promise<Loaded> {
    return this.ask({ id: this.asked++, name: "describe", args: [source] }) as Promise<Loaded>;
  }

  dispose(): void {
    this.worker?.terminate();
  }

  private ask(question: Question): Promise<unknown> {
    this.worker ??= this.start();
    this.worker.postMessage(question);
    return new Promise((resolve, reject) => this.waiting.set(question.id, { resolve, reject }));
  }

  private start(): Worker {
    return startWorker()
      .on("message", ({ id, result }: Answer) => {
        this.waiting.get(id)?.resolve(result);
        this.waiting.delete(id);
      })
      .on("error", (error) => {
        this.worker = undefined;
        for (const { reject } of this.waiting.values()) reject(error);
        this.waiting.clear();
      });
  }
}
