// A model with all its files. Links, drafts and `archec playground` store this form, and all of them are read through
// `readStored`, since any of them may be damaged or a stranger's.

import { libraryOf } from "../../../web/language/text.ts";
import { base64Of, bytesOf } from "../../../web/package/base64.ts";
import { normalise } from "../../../web/package/model-files.ts";
import type { RunSetting } from "../stage/setting.ts";

export const FORMAT = 1;
export const MOST_CHARACTERS = 8 << 20;
export const MOST_FILES = 200;
const LONGEST_NAME = 200;

export interface Project {
  name: string;
  /** The file that is run. */
  main: string;
  /** Empty leaves the choice to the model. */
  system: string;
  /** Whether it runs as under `archec run`. */
  platform: boolean;
  files: Record<string, string>;
}

export interface Stored extends Project {
  format: typeof FORMAT;
  run?: RunSetting;
}

export const NEW_MODEL: Project = {
  name: "New model",
  main: "main.arche",
  system: "",
  platform: false,
  files: {
    "main.arche": `// A button that switches a lamp. Change anything, and the model runs again.

message PRESS {}

component Button {
  param every: duration = 1s
  out tx: data sends PRESS

  fn main() \`\`\`arche
    loop {
      wait every
      send tx PRESS
    }
  \`\`\`
}

component Lamp {
  var flashes: int32
  in rx: data receives PRESS

  states {
    state Off
    state On { on-enter \`\`\`arche flashes += 1 \`\`\` }
    Off -> On on PRESS
    On -> Off on "after 400ms"
  }
}

system Hall {
  part button: Button
  part lamp: Lamp
  button.tx -> lamp.rx { latency: 50ms }
}
`,
  },
};

/** The endings of what a model reads: tables, a plant's MJCF, its meshes and textures, and FMUs. */
export const ENDINGS = {
  table: ["csv", "tsv", "txt", "dat"],
  mjcf: ["xml", "mjcf"],
  asset: ["stl", "obj", "msh", "skn", "png", "ktx", "bin", "fmu"],
};

export function isOfKind(path: string, kind: keyof typeof ENDINGS): boolean {
  return ENDINGS[kind].some((ending) => path.toLowerCase().endsWith(`.${ending}`));
}

export function isModelFile(path: string): boolean {
  return !isOfKind(path, "table") && !isOfKind(path, "mjcf") && !isOfKind(path, "asset");
}

/** A mesh, a texture or an FMU is kept as text too, in base 64 after this. tools/host/project.cpp writes them so as well. */
const BYTES_MARK = "data:;base64,";

export const holdsBytes = (text: string): boolean => text.startsWith(BYTES_MARK);

export function bytesAsText(bytes: Uint8Array): string {
  return BYTES_MARK + base64Of(bytes);
}

export function contentOf(text: string): string | Uint8Array<ArrayBuffer> {
  return holdsBytes(text) ? bytesOf(text.slice(BYTES_MARK.length)) : text;
}

/** Why a file cannot have this path, or nothing. */
export function pathFault(path: string): string | undefined {
  const isPlain = path === normalise(path) && !/^(\/|\.\.(\/|$))|\p{Cc}/u.test(path) && path !== "__proto__";
  if (path === "" || path.length > LONGEST_NAME || !isPlain || libraryOf(path))
    return "A file needs a name such as `motor.arche` or `data/load.csv`.";
  return undefined;
}

export function sizeFault(files: Record<string, string>): string | undefined {
  const texts = Object.values(files);
  if (texts.length > MOST_FILES) return `The playground holds ${MOST_FILES} files at most.`;
  const characters = texts.reduce((sum, { length }) => sum + length, 0);
  return characters > MOST_CHARACTERS
    ? `The playground holds ${MOST_CHARACTERS >> 20} MB of files at most.`
    : undefined;
}

type Test = (value: unknown) => boolean;
const isText: Test = (value) => typeof value === "string";
const isName: Test = (value) => typeof value === "string" && value.length <= LONGEST_NAME;
const isTime: Test = (value) => Number.isFinite(value) && Number(value) >= 0;
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const listOf =
  (test: Test, most: number): Test =>
  (value) =>
    Array.isArray(value) && value.length <= most && value.every(test);
const valuesOf =
  (test: Test, most = Infinity): Test =>
  (value) =>
    isObject(value) && listOf(test, most)(Object.values(value));

const PROJECT: Record<keyof Project, Test> = {
  name: isName,
  main: isName,
  system: isName,
  platform: (value) => typeof value === "boolean",
  files: valuesOf(isText),
};
const RUN: Record<keyof RunSetting, Test> = {
  seed: (value) => typeof value === "string" && /^\d{1,20}$/.test(value) && BigInt(value) < 2n ** 64n,
  set: valuesOf(isText, 1000),
  inputs: (value) => isObject(value) && listOf(isObject, 100_000)(value.inputs),
  time: isTime,
  end: isTime,
  plots: listOf(listOf(isText, 100), 100),
  case: isText,
};

/** Throws an Error whose message goes on from "It", as in "It is damaged". */
export function readStored(stored: unknown): Stored {
  if (!isObject(stored) || typeof stored.format !== "number") throw new Error("is damaged: it holds no model.");
  if (stored.format !== FORMAT)
    throw new Error(`has format ${stored.format}, which needs a newer playground than this one.`);
  const { run = {} } = stored;
  const faults = [
    ...Object.entries(PROJECT).filter(([key, test]) => !test(stored[key])),
    ...Object.entries(RUN).filter(([key, test]) => !isObject(run) || (run[key] !== undefined && !test(run[key]))),
  ];
  if (faults[0]) throw new Error(`is damaged: its \`${faults[0][0]}\` cannot be read.`);
  const { name, main, system, platform, files } = stored as unknown as Project;
  const tooLarge = sizeFault(files);
  if (tooLarge) throw new Error(`is too large. ${tooLarge}`);
  if (Object.keys(files).some(pathFault) || !Object.hasOwn(files, main))
    throw new Error("is damaged: a file's name cannot be used.");
  return { format: FORMAT, name, main, system, platform, files, run: run as RunSetting };
}
