// What the simulator needs of a MuJoCo plant's world. web/mujoco has it, and is loaded only for a model that does.

import type { BodyPose } from "./types.ts";
import type { Scenery, WorldFrame } from "./view/index.ts";

export interface World {
  /** Why no push can reach this body. Empty when one can. */
  bodyFault(body: string): string;
  /** These two are of the state that the engine has just shown it; or in a recording, of that time. */
  frame(now: number): WorldFrame;
  poseOf(body: string, now: number): BodyPose;
  scenery(): Scenery | undefined;
}

export interface LoadableWorld extends World {
  /** Takes the JSON of its files. Gives MuJoCo's message with its place, or nothing when all is well. */
  load(files: string): string;
}
