// MuJoCo for a page that shows one model after another. It is started, or fetched from the site, when a model first needs it.

import { mjcfError } from "../../../web/package/model-error.ts";
import type { World } from "../../../web/src/world.ts";
import type { WorldMaker } from "../world/loader.ts";

const sharedAddress = document.body.dataset.mujoco;

export const hasMujoco = window.archeMujoco !== undefined || sharedAddress !== undefined;

async function start(): Promise<WorldMaker> {
  if (!window.archeMujoco) {
    await new Promise((settle) => {
      const script = { src: sharedAddress, onload: settle, onerror: settle };
      document.head.append(Object.assign(document.createElement("script"), script));
    });
  }
  if (window.archeMujoco) return window.archeMujoco();
  maker = undefined;
  throw new Error("the site's mujoco.js could not be loaded");
}

let maker: Promise<WorldMaker> | undefined;
let last: { files: string; made: ReturnType<WorldMaker> } | undefined;

/** Runs share a world for as long as its files stay the same. Throws a ModelError for an MJCF that MuJoCo refuses. */
export async function worldOf(files: string): Promise<World> {
  maker ??= start();
  const make = await maker;
  if (last?.files !== files) last = { files, made: make(files) };
  const { world, fault } = await last.made;
  if (fault) throw mjcfError(fault);
  return world;
}

/** For a page that is exported. Empty until a model has needed it, or the page holds it. */
export function mujocoElement(): string {
  return window.archeMujoco ? `<script>window.archeMujoco=${window.archeMujoco}<\x2fscript>` : "";
}
