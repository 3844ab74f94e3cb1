// The page's engine under Node, on a clock that a test moves by hand.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { decodeBase91 } from "../../player/src/base91.mjs";
import { type Clock, Engine, type RuntimeFactory, Simulator } from "../../web/src/index.ts";
import { createScriptHost } from "../../web/src/script/host.ts";
import { root } from "./archec.ts";
import { writePage } from "./page.ts";

export class ManualClock implements Clock {
  private time = 0;
  private waiting: (() => void)[] = [];
  /** How much time passes at each look at the clock, as if work were being done. */
  drift = 0;

  now(): number {
    this.time += this.drift;
    return this.time;
  }

  nextFrame(callback: () => void): void {
    this.waiting.push(callback);
  }

  frame(milliseconds: number): void {
    this.time += milliseconds;
    for (const callback of this.waiting.splice(0)) callback();
  }
}

export async function loadSimulator(model: string, flags: string[] = []): Promise<[Simulator, ManualClock]> {
  const module = join(root, "build", "wasm", "bin", "arche_runtime");
  const createRuntime: RuntimeFactory = (await import(pathToFileURL(`${module}.mjs`).href)).default;
  const page = readFileSync(writePage(model, flags), "utf8");
  const carried = (id: string): string => new RegExp(`id="arche-${id}">([^<]*)<`).exec(page)?.[1] ?? "";
  const quickJs = carried("quickjs");
  const scriptHost = quickJs ? await createScriptHost(gunzipSync(decodeBase91(quickJs))) : undefined;
  const runtime = await createRuntime({ wasmBinary: readFileSync(`${module}.wasm`), scriptHost });
  const clock = new ManualClock();
  return [new Simulator(new Engine(runtime, carried("program"), carried("setup")), clock), clock];
}
