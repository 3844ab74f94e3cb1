// Writes a model's page with archec and opens it, and runs the same model natively for comparison.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContextOptions } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import type { TraceEvent, Value } from "../../web/src/types.ts";
import { archec, archecOutput, root, temporaryFolder } from "./archec.ts";
import { type OpenPage, useBrowser } from "./browser.ts";

export interface NativeResult {
  end: number;
  events: TraceEvent[];
  final: Record<string, Value>;
}

export const examples = readdirSync(join(root, "examples"))
  .filter((name) => name.endsWith(".arche"))
  .map((name) => join("examples", name));

export function pageModel(name: string): string {
  return join("tests", "page", "models", `${name}.arche`);
}

/** The command is `sim`, unless the flags start with `run`. */
function commandLine(model: string, flags: string[]): string[] {
  return flags[0] === "run" ? ["run", model, ...flags.slice(1)] : ["sim", model, ...flags];
}

export function writePage(model: string, flags: string[] = []): string {
  const path = join(temporaryFolder(), "sim.html");
  archecOutput([...commandLine(model, flags), "--html", path]);
  return path;
}

/** A run that writes an `error` still has a result. */
export function runNatively(model: string, flags: string[] = []): NativeResult {
  const { status, stdout, stderr } = archec([...commandLine(model, flags), "--json"]);
  if (status !== 0 && status !== 1) throw new Error(stderr);
  return JSON.parse(stdout);
}

export type OpenModel = (model: string, flags?: string[], options?: BrowserContextOptions) => Promise<OpenPage>;

/** Like `useBrowser`. A test fails if its page logs an error or asks the network for anything. */
export function usePages(): OpenModel {
  const open = useBrowser();
  return async (model, flags, options) => {
    const opened = await open(writePage(model, flags), { viewport: { width: 1440, height: 900 }, ...options });
    onTestFinished(() => expect([...opened.errors, ...opened.requests]).toEqual([]));
    opened.page.setDefaultTimeout(20_000);
    await opened.page.waitForFunction("window.archeSim !== undefined");
    return opened;
  };
}
