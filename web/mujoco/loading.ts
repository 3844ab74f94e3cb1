// Compiles an MJCF from files that are held in memory, and finds the place of what MuJoCo refuses.

import type { MjModel } from "@mujoco/mujoco";
import { normalise } from "../package/model-files.ts";
import { type Mujoco, messageOf } from "./physics.ts";

/** The main one comes first. */
export type Files = [path: string, bytes: Uint8Array][];

/** Deep enough for the `..` that a relative path may start with. */
const WORKING_FOLDER = "/_".repeat(32);

const NO_PLUGINS = "; this build of MuJoCo has no plugins, so use Python's, through `archec gen`";

function mounted(path: string): string {
  return normalise(path.startsWith("/") ? path : `${WORKING_FOLDER}/${path}`);
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** What MuJoCo says of one file's text alone, where it does know the line. */
function faultAlone(mujoco: Mujoco, text: string): string {
  try {
    const whole = text
      .replace(/(<\/?mujoco)include/g, "$1")
      .replace(/<include\b[^>]*\/>/g, (tag) => tag.replace(/./g, ""));
    mujoco.parseXMLString(whole).delete();
    return "";
  } catch (error) {
    return messageOf(error);
  }
}

/** MuJoCo never names the file, and says line 0 for anything in one that is included. */
function placeOf(mujoco: Mujoco, message: string, files: Files): string {
  const lineIn = (said: string): number => Number(/\b[Ll]ine (?:number=)?(\d+)/.exec(said)?.[1] ?? 0);
  const texts = files
    .filter(([path], at) => at === 0 || /\.(xml|mjcf)$/i.test(path))
    .map(([path, bytes]) => [path, new TextDecoder().decode(bytes)] as const);
  const main = files[0]?.[0] ?? "";
  if (lineIn(message) > 0 && !message.includes("Element 'include'")) return `${main}:${lineIn(message)}`;

  const gist = (said: string): string => said.replace(/^.*?XML (Error|parse error)/, "").split(";")[0] ?? "";
  for (const [path, text] of texts.slice(1)) {
    const alone = faultAlone(mujoco, text);
    if (lineIn(alone) > 0 && gist(alone) !== "" && message.includes(gist(alone))) return `${path}:${lineIn(alone)}`;
  }
  const name = /Element name '([^']+)'/.exec(message)?.[1];
  const file = /file '([^']+)'/.exec(message)?.[1]?.replace(/.*\//, "");
  const clues = [name && `name="${name}"`, name && `name='${name}'`, file, name && `${name}.`];
  for (const clue of clues.filter((each) => each !== undefined)) {
    const [path, text] = texts.find(([, text]) => text.includes(clue)) ?? [];
    if (text !== undefined) return `${path}:${lineAt(text, text.indexOf(clue))}`;
  }
  return lineIn(message) > 0 ? `${main}:${lineIn(message)}` : main;
}

/** Throws an Error of the form `file:line: what MuJoCo says`. */
export function compileMjcf(mujoco: Mujoco, files: Files): MjModel {
  const { FS } = mujoco;
  try {
    for (const [path, bytes] of files) {
      FS.mkdirTree(mounted(path).replace(/[^/]*$/, ""), 0o777);
      FS.writeFile(mounted(path), bytes, {});
    }
    return mujoco.MjModel.from_xml_path(mounted(files[0]?.[0] ?? ""));
  } catch (error) {
    const message = messageOf(error).replace(/(\/_)+\//g, "");
    const cure = /plugin \S+ not found/.test(message) ? NO_PLUGINS : "";
    throw new Error(`${placeOf(mujoco, message, files)}: ${message.replace(/, line 0$/, "")}${cure}`);
  }
}
