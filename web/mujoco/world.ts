// A plant's world in MuJoCo's WebAssembly build. The engine calls it through wasm/mujoco_host.cpp, and keeps each run's
// state itself. Nothing may be thrown at the engine, so a fault goes back as a remark.

import loadMujoco from "@mujoco/mujoco";
import { bytesOf } from "../package/base64.ts";
import { instantiate } from "../src/instantiate.ts";
import type { BodyPose } from "../src/types.ts";
import type { Scenery, WorldFrame } from "../src/view/index.ts";
import type { LoadableWorld } from "../src/world.ts";
import { compileMjcf } from "./loading.ts";
import { type Mujoco, messageOf, Physics, triple } from "./physics.ts";
import { applyPushes, arrowsOf, type Push } from "./pushes.ts";
import { Rig } from "./rig.ts";
import { sceneryOf } from "./scenery.ts";
import { Sight } from "./sight.ts";
import { gravestWarning, type Remark } from "./warnings.ts";

/** As tools/host/world.cpp writes it. Only a replay of another MuJoCo's run has poses. */
interface Carried {
  files: [path: string, base64: string][];
  poses?: { every: number; width: number; floats: string };
}

/** What a step costs in the engine's units of work, roughly, so that a page stays responsive under a heavy world. */
const WORK = { step: 40, freedom: 12 };

export class MujocoWorld implements LoadableWorld {
  private loaded: Physics | Error = new Error("MuJoCo has been given no MJCF");
  private readonly rigs: (Rig | Error)[] = [];
  private readonly handles = new Map<string, number>();
  private timestep = 0;
  private poses: { every: number; width: number; all: Float32Array } | undefined;
  private shown: { state: Float64Array; pushes: Push[] } | undefined;
  private sight: Sight | undefined;
  private ownScenery: Scenery | undefined;

  constructor(private readonly mujoco: Mujoco) {}

  /** Gives MuJoCo's message with its place, or nothing. A run in a world that it has refused ends at once with that. */
  load(carried: string): string {
    const { files, poses }: Carried = JSON.parse(carried);
    this.poses = poses && { ...poses, all: new Float32Array(bytesOf(poses.floats).buffer) };
    try {
      const model = compileMjcf(
        this.mujoco,
        files.map(([path, base64]) => [path, bytesOf(base64)]),
      );
      this.loaded = new Physics(this.mujoco, model, files[0]?.[0].replace(/.*\//, "") ?? "");
      return "";
    } catch (error) {
      this.loaded = new Error(messageOf(error));
      return this.loaded.message;
    }
  }

  /** Gives a handle, the period, its steps and their work, and the lengths of the state and of the controls. */
  open(request: string): number[] {
    if (!this.handles.has(request)) {
      this.handles.set(request, this.rigs.length);
      try {
        this.rigs.push(new Rig(this.physics, JSON.parse(request)));
      } catch (error) {
        this.rigs.push(new Error(messageOf(error)));
      }
    }
    const handle = this.handles.get(request) ?? 0;
    const rig = this.rigs[handle];
    if (!(rig instanceof Rig)) return [handle, 1e9, 1, 0, 0, 0];
    const work = (rig.steps + 1) * (WORK.step + WORK.freedom * this.physics.model.nv);
    return [handle, rig.period, rig.steps, work, rig.firstState.length, rig.controls.length];
  }

  start(handle: number, state: Float64Array, controls: Float64Array): Remark {
    const rig = this.rigs[handle];
    if (!(rig instanceof Rig)) return { text: rig?.message ?? "", isFailure: true };
    state.set(rig.firstState);
    controls.set(rig.firstControls);
    return { text: rig.note, isFailure: false };
  }

  /** See `MujocoPeriod`, in engine/drive/core/mujoco.h. */
  advance(
    handle: number,
    from: number,
    steps: number,
    controls: Float64Array,
    pushes: string,
    state: Float64Array,
    sensed: Float64Array,
  ): Remark | undefined {
    const { physics, mujoco } = this;
    const rig = this.rigs[handle] as Rig;
    let remark: Remark | undefined;
    try {
      physics.state = state;
      this.step(rig, from, steps, controls, pushes ? JSON.parse(pushes) : []);
      remark = gravestWarning(physics);
    } catch (error) {
      remark = { text: `MuJoCo: ${messageOf(error)}`, isFailure: true };
    }
    if (!remark?.isFailure) {
      state.set(physics.state);
      const { sensordata } = physics.data;
      rig.sensors.forEach(({ address, isDistance }, at) => {
        // A ray that hits nothing reads -1, or less far below 0 under a cutoff.
        sensed[at] = isDistance && !(sensordata[address] >= 0) ? Infinity : sensordata[address];
      });
    }
    // The counts of warnings are this run's alone.
    if (remark) mujoco.mj_resetData(physics.model, physics.data);
    return remark;
  }

  bodyFault(body: string): string {
    try {
      const index = this.physics.find("body", body);
      return this.physics.canMove(index) ? "" : `"${body}" is fixed to the world, so it cannot be pushed`;
    } catch (error) {
      return messageOf(error);
    }
  }

  /** The engine's answer when a view asks. A run that could not start has no state. */
  show(state: Float64Array, pushes: string): void {
    this.shown = state.length > 0 ? { state: state.slice(), pushes: pushes ? JSON.parse(pushes) : [] } : undefined;
  }

  frame(now: number): WorldFrame {
    try {
      return this.looking(now, (physics) => {
        this.sight ??= new Sight(physics);
        const pushes = arrowsOf(physics, this.shown?.pushes ?? [], now, physics.model.stat.extent / 5);
        return { ...this.sight.look(), pushes };
      });
    } catch (error) {
      return { fault: messageOf(error), shapes: [], surfaces: [], lights: [], pushes: [] };
    }
  }

  poseOf(name: string, now: number): BodyPose {
    const body = this.physics.find("body", name);
    return this.looking(now, ({ data }) => ({
      position: triple(data.xpos, body),
      quaternion: [...data.xquat.subarray(4 * body, 4 * body + 4)] as BodyPose["quaternion"],
    }));
  }

  scenery(): Scenery | undefined {
    if (this.loaded instanceof Physics) this.ownScenery ??= sceneryOf(this.loaded);
    return this.ownScenery;
  }

  private get physics(): Physics {
    if (this.loaded instanceof Error) throw this.loaded;
    return this.loaded;
  }

  private step(rig: Rig, from: number, steps: number, controls: Float64Array, pushes: Push[]): void {
    const { physics, mujoco } = this;
    const { model, data } = physics;
    if (this.timestep !== rig.timestep) this.timestep = model.opt.timestep = rig.timestep;
    const length = rig.period / rig.steps;
    for (let step = 0, next = 0; step <= steps; step++) {
      const { ctrl } = data;
      for (const address of rig.controls) ctrl[address] = controls[next++];
      if (pushes.length > 0) applyPushes(physics, pushes, from + step * length, length);
      // After mj_step, the sensors still describe the state before it.
      if (step < steps) mujoco.mj_step(model, data);
      else mujoco.mj_forward(model, data);
    }
    if (pushes.length > 0) data.xfrc_applied.fill(0);
  }

  /** Looking must leave nothing in the scratch data that a run would take for its own. */
  private looking<Result>(now: number, look: (physics: Physics) => Result): Result {
    const { physics, mujoco, poses, shown } = this;
    const { model, data } = physics;
    if (shown) physics.state = shown.state;
    else mujoco.mj_resetData(model, data);
    if (poses) {
      if (poses.width !== model.nq) throw new Error(`the run was recorded with other joints than ${physics.file} has`);
      const first = Math.min(Math.floor(now / poses.every) * poses.width, poses.all.length - poses.width);
      data.qpos.set(poses.all.subarray(first, first + poses.width));
    }
    let isClean = false;
    try {
      mujoco.mj_forward(model, data);
      const result = look(physics);
      isClean = !gravestWarning(physics);
      return result;
    } finally {
      if (!isClean) mujoco.mj_resetData(model, data);
    }
  }
}

/** Each has a memory of its own, which goes when nothing refers to it. */
export async function newWorld(compiled: WebAssembly.Module): Promise<MujocoWorld> {
  return new MujocoWorld(await instantiate(loadMujoco, compiled));
}
