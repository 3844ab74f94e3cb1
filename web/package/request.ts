// Checks the options that choose a run, and puts them as the compiler reads them.

import { nanoseconds, refuse, text } from "../src/api.ts";
import type { LoadOptions } from "./types.ts";

export interface Request {
  system: string;
  platform: boolean;
  keyframe: string;
  settings: string[];
  seed: bigint | undefined;
  duration: string | undefined;
}

/** A misspelt option would otherwise run another model than the one meant. */
export function refuseUnknown(options: object, known: string[]): void {
  if (typeof options !== "object" || options === null) refuse("options", "an object", options);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`there is no option \`${unknown}\`; there are ${known.join(", ")}`);
}

function readSeed(seed: number | bigint): bigint {
  const isWhole = typeof seed === "bigint" || Number.isSafeInteger(seed);
  return isWhole && seed >= 0 && seed < 2n ** 64n
    ? BigInt(seed)
    : refuse("seed", "from 0 to 2^64 - 1, and whole", seed);
}

function readSettings(set: unknown): string[] {
  if (typeof set !== "object" || set === null || Array.isArray(set)) refuse("set", "an object of values by name", set);
  return Object.entries(set).map(([name, value]) => {
    const isPlain = ["boolean", "number", "bigint", "string"].includes(typeof value);
    return isPlain ? `${name}=${value}` : refuse(`set["${name}"]`, 'a bool, a number or text such as "[1, 2]"', value);
  });
}

export function readRequest({ system, platform = false, keyframe, set = {}, seed, duration }: LoadOptions): Request {
  const isText = duration === undefined || typeof duration === "string";
  return {
    system: system === undefined ? "" : text("system", system),
    platform: typeof platform === "boolean" ? platform : refuse("platform", "true or false", platform),
    keyframe: keyframe === undefined ? "" : text("keyframe", keyframe),
    settings: readSettings(set),
    seed: seed === undefined ? undefined : readSeed(seed),
    duration: isText ? duration : `${BigInt(nanoseconds("duration", duration, 0))}ns`,
  };
}
