// MuJoCo for the npm package. It is a script of its own, which is loaded only for a model that runs in it.

import packedMujoco from "packed:mujoco";
import { newWorld } from "../mujoco/world.ts";
import type { LoadableWorld } from "../src/world.ts";
import { unpack } from "./unpack.ts";

let compiled: Promise<WebAssembly.Module> | undefined;

export async function emptyWorld(): Promise<LoadableWorld> {
  compiled ??= unpack(packedMujoco).then(WebAssembly.compile);
  return newWorld(await compiled);
}

let last: { files: string; world: LoadableWorld; fault: string } | undefined;

/** A world keeps nothing of a run, so the last one serves again while its files stay the same. */
export async function worldOf(files: string): Promise<{ world: LoadableWorld; fault: string }> {
  if (last?.files === files) return last;
  const world = await emptyWorld();
  last = { files, world, fault: world.load(files) };
  return last;
}
