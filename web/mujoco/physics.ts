// One compiled MJCF in one instance of MuJoCo, with its things found by name.

import type { MainModule, MjData, MjModel } from "@mujoco/mujoco";

export type Mujoco = MainModule;

/** Where each kind's names start among all of them. */
const KINDS = {
  sensor: "name_sensoradr",
  actuator: "name_actuatoradr",
  joint: "name_jntadr",
  body: "name_bodyadr",
  key: "name_keyadr",
} as const;
const MOST_LISTED = 30;

export type Kind = keyof typeof KINDS;

/** Without the bindings' own preamble, and on one line. */
export function messageOf(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text
    .replace(/^MuJoCo Error: (Loading error: )?(Error: )?/, "")
    .trim()
    .replace(/\s*\n\s*/g, "; ");
}

export function triple(numbers: ArrayLike<number>, index: number): [number, number, number] {
  return [numbers[3 * index] ?? 0, numbers[3 * index + 1] ?? 0, numbers[3 * index + 2] ?? 0];
}

export class Physics {
  /** Scratch space. A run's state is put into it for each period, and taken out again. */
  readonly data: MjData;
  /** All that the next step depends on. */
  readonly stateParts: number;
  /** In seconds, as the MJCF has it. */
  readonly ownTimestep: number;
  /** The data's own list, which must not be deleted. What it gives are copies, which must. */
  readonly warnings: MjData["warning"];
  private readonly stateBuffer: InstanceType<Mujoco["DoubleBuffer"]>;
  private readonly found = new Map<Kind, Map<string, number>>();

  constructor(
    readonly mujoco: Mujoco,
    readonly model: MjModel,
    /** For messages. */
    readonly file: string,
  ) {
    // Which bodies sleep is no part of MuJoCo's state, so a snapshot could not bring it back.
    model.opt.enableflags &= ~mujoco.mjtEnableBit.mjENBL_SLEEP.value;
    this.data = new mujoco.MjData(model);
    this.warnings = this.data.warning;
    this.stateParts = mujoco.mjtState.mjSTATE_INTEGRATION.value;
    this.ownTimestep = model.opt.timestep;
    this.stateBuffer = new mujoco.DoubleBuffer(mujoco.mj_stateSize(model, this.stateParts));
  }

  /** It lasts until the next call into MuJoCo. */
  get state(): Float64Array {
    this.mujoco.mj_getState(this.model, this.data, this.stateBuffer, this.stateParts);
    return this.stateBuffer.GetView();
  }

  set state(state: Float64Array) {
    this.mujoco.mj_setState(this.model, this.data, state as unknown as number[], this.stateParts);
  }

  /** For a thing with no name, the bindings' `mj_id2name` gives whatever lies at address 0. */
  nameOf(kind: Kind, index: number): string {
    const rest: Int8Array = this.model.names.subarray(this.model[KINDS[kind]][index]);
    return new TextDecoder().decode(rest.slice(0, rest.indexOf(0))) || `#${index}`;
  }

  /** A body with no name is known by its number, as in `#3`. */
  names(kind: Kind): Map<string, number> {
    let names = this.found.get(kind);
    if (!names) {
      const all = Array.from(
        { length: this.model[KINDS[kind]].length },
        (_, at) => [this.nameOf(kind, at), at] as const,
      );
      names = new Map(all.filter(([name, at]) => kind === "body" || name !== `#${at}`));
      this.found.set(kind, names);
    }
    return names;
  }

  /** Throws an Error that lists what is there. */
  find(kind: Kind, name: string, names = this.names(kind)): number {
    const index = names.get(name);
    if (index !== undefined) return index;
    const plural = kind === "body" ? "bodies" : `${kind}s`;
    const listed = [...names.keys()].slice(0, MOST_LISTED).join(", ") + (names.size > MOST_LISTED ? ", …" : "");
    const there = names.size > 0 ? `its ${plural} are ${listed}` : `none of its ${plural} has a name`;
    throw new Error(`${this.file} has no ${kind} "${name}"; ${there}`);
  }

  canMove(body: number): boolean {
    return this.model.body_dofnum[this.model.body_weldid[body]] > 0;
  }
}
