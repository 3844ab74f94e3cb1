// Checks the options that choose a run, and puts them as the compiler reads them.

import { nanoseconds, readSeed, readSettings, refuse, settingText, text } from "../src/api.ts";
import { exactJson } from "../src/engine.ts";
import type { LoadOptions, RunOptions, SweepOptions } from "./types.ts";

export interface Request {
  system: string;
  platform: boolean;
  interpret: boolean;
  mujoco: boolean;
  keyframe: string;
  settings: string[];
  seed: bigint | undefined;
  duration: string | undefined;
}

/** With all that a run, a test or a sweep may ask for besides. */
export interface BatchRequest extends Request {
  /** JSON, or empty. */
  inputs: string;
  watch: string[];
  trace: boolean;
  case: string;
  lastSeed: bigint | undefined;
  sweeps: string[];
  test: boolean;
}

const MOST_SEEDS = 1_000_000n;

function flag(name: string, given: unknown): boolean {
  return typeof given === "boolean" ? given : refuse(name, "true or false", given);
}

function readSeeds(seeds: unknown): [bigint, bigint] {
  if (!Array.isArray(seeds) || seeds.length !== 2)
    refuse("seeds", "the first seed and the last, as in [1, 100]", seeds);
  const [first, last] = [readSeed("seeds[0]", seeds[0]), readSeed("seeds[1]", seeds[1])];
  if (last < first || last - first >= MOST_SEEDS)
    throw new Error(`\`seeds\` must go upwards, and hold ${MOST_SEEDS} at most`);
  return [first, last];
}

function readSweeps(sweep: unknown): string[] {
  if (typeof sweep !== "object" || sweep === null || Array.isArray(sweep))
    refuse("sweep", "an object of values by name", sweep);
  return Object.entries(sweep).map(([name, values]) => {
    const texts = [values].flat().map((value) => settingText(`sweep["${name}"]`, value));
    return `${name}=${texts.join(",")}`;
  });
}

/** `own` comes on top of the options that the model was compiled with. */
export function readBatchRequest(base: LoadOptions, own: RunOptions & Partial<SweepOptions>): BatchRequest {
  const { inputs = base.inputs, watch = [], trace = false, seeds, sweep = {}, test = own.case !== undefined } = own;
  if (seeds !== undefined && own.seed !== undefined)
    throw new Error("`seed` and `seeds` both choose the seed; keep one");
  const request = readRequest(withOptions(base, own));
  const [seed, lastSeed] = seeds === undefined ? [request.seed] : readSeeds(seeds);
  return {
    ...request,
    seed,
    lastSeed,
    inputs: inputs === undefined ? "" : exactJson(inputs),
    watch: Array.isArray(watch) ? watch.map((name) => text("watch", name)) : refuse("watch", "a list of names", watch),
    trace: flag("trace", trace),
    case: own.case === undefined ? "" : text("case", own.case),
    sweeps: readSweeps(sweep),
    test: flag("test", test),
  };
}

export function withOptions(base: LoadOptions, own: RunOptions): LoadOptions {
  const given = Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined));
  return { ...base, ...given, set: { ...readSettings(base.set ?? {}), ...readSettings(own.set ?? {}) } };
}

export function readRequest(options: LoadOptions): Request {
  const { system, platform = false, interpret = false, mujoco = false, keyframe, set = {}, seed, duration } = options;
  const isText = duration === undefined || typeof duration === "string";
  return {
    system: system === undefined ? "" : text("system", system),
    platform: flag("platform", platform),
    interpret: flag("interpret", interpret),
    mujoco: flag("mujoco", mujoco),
    keyframe: keyframe === undefined ? "" : text("keyframe", keyframe),
    settings: Object.entries(readSettings(set)).map(([name, value]) => `${name}=${value}`),
    seed: seed === undefined ? undefined : readSeed("seed", seed),
    duration: isText ? duration : `${BigInt(nanoseconds("duration", duration, 0))}ns`,
  };
}
