// A `plant` block's devices, found in the MJCF. tools/mujoco/plant_bridge.py does the same for Python's MuJoCo.

import type { Physics } from "./physics.ts";

/** One number of a sensor or an actuator. `size` is how many the device must have, when it is bound whole. */
interface Device {
  name: string;
  index: number;
  size: number | null;
  at: string;
}

interface JointSetting {
  keyframe: string;
  joint: string;
  sets: "position" | "velocity";
  values: (number | string)[];
  at: string;
}

/** As engine/compile/plant/plant_choice.cpp writes it. */
export interface RigRequest {
  period: number | string;
  keyframe: string;
  sensors: Device[];
  actuators: Device[];
  joints: JointSetting[];
}

/** Nothing can interrupt a period, and the engine works out the controls of all its steps beforehand. */
const MOST_STEPS = 100_000;

/** The width of `sensor_intprm`, which is mjNSENS. */
const PARAMETERS_OF_SENSOR = 3;

function placed<Result>(at: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new Error(`${at}: ${(error as Error).message}`);
  }
}

function requireFit({ name, index, size }: Device, actual: number): void {
  const has = `"${name}" has ${actual} number(s)`;
  if (size === null && index >= actual) throw new Error(`${has}, so it has no [${index}]`);
  if (size !== null && size !== actual)
    throw new Error(`${has}, but the field has ${size}; choose one, as in "${name}"[0], or match them`);
}

/** The constructor throws an Error that starts with the place of the line at fault. */
export class Rig {
  /** These two are in nanoseconds and seconds. */
  readonly period: number;
  readonly timestep: number;
  readonly steps: number;
  /** Empty unless the MJCF's timestep had to be changed. */
  readonly note: string = "";
  /** Places in `sensordata`, and in `ctrl`. */
  readonly sensors: { address: number; isDistance: boolean }[];
  readonly controls: number[] = [];
  readonly firstState: Float64Array;
  readonly firstControls: number[];

  constructor(
    private readonly physics: Physics,
    request: RigRequest,
  ) {
    const { mujoco, model, data, ownTimestep } = physics;
    const ownStep = Math.max(Math.round(ownTimestep * 1e9), 1);
    this.period = Number(request.period) || ownStep;
    this.steps = Math.ceil(this.period / ownStep);
    this.timestep = ownTimestep;
    if (this.steps > MOST_STEPS)
      throw new Error(`a period is ${this.steps} steps of ${physics.file}, and ${MOST_STEPS} is the most; shorten it`);
    if (this.period % ownStep !== 0) {
      this.timestep = this.period / this.steps / 1e9;
      const shown = Number(this.timestep.toPrecision(6));
      this.note = `the period is no multiple of the MJCF's timestep, so steps are shortened to ${shown} s`;
    }

    this.sensors = request.sensors.map((device) => placed(device.at, () => this.findSensor(device)));
    for (const device of request.actuators) placed(device.at, () => this.addControl(device));

    // The MJCF's own key of that name comes first, then the model's settings.
    const key = physics.names("key").get(request.keyframe);
    if (key === undefined) mujoco.mj_resetData(model, data);
    else mujoco.mj_resetDataKeyframe(model, data, key);
    for (const setting of request.joints) {
      if (setting.keyframe === request.keyframe) placed(setting.at, () => this.setJoint(setting));
    }
    mujoco.mj_normalizeQuat(model, data.qpos);
    this.firstState = physics.state.slice();
    this.firstControls = this.controls.map((address) => data.ctrl[address]);
  }

  private findSensor(device: Device): Rig["sensors"][number] {
    const { mujoco, model } = this.physics;
    const sensor = this.physics.find("sensor", device.name);
    requireFit(device, model.sensor_dim[sensor]);
    const address = model.sensor_adr[sensor] + device.index;
    if (model.sensor_type[sensor] !== mujoco.mjtSensor.mjSENS_RANGEFINDER.value) return { address, isDistance: false };
    // Each ray gives the fields that its `data` asks for: a distance, four vectors, then a depth.
    const asked = model.sensor_intprm[sensor * PARAMETERS_OF_SENSOR];
    const layout = [1, 3, 3, 3, 3, 1].flatMap((size, bit) => Array(((asked >> bit) & 1) * size).fill(size === 1));
    return { address, isDistance: layout[device.index % layout.length] };
  }

  private addControl(device: Device): void {
    const { model } = this.physics;
    const actuator = this.physics.find("actuator", device.name);
    requireFit(device, model.actuator_ctrlnum[actuator]);
    const address = model.actuator_ctrladr[actuator] + device.index;
    if (this.controls.includes(address))
      throw new Error(`"${device.name}" is already driven by another field; keep one`);
    this.controls.push(address);
  }

  private setJoint({ joint: name, sets, values }: JointSetting): void {
    const { physics } = this;
    const { mujoco, model, data } = physics;
    // A free joint seldom has a name, so a body with one joint stands for it.
    const joints = new Map(physics.names("joint"));
    for (const [bodyName, body] of physics.names("body")) {
      const standsIn = model.body_jntnum[body] === 1 && !joints.has(bodyName) && bodyName !== `#${body}`;
      if (standsIn) joints.set(bodyName, model.body_jntadr[body]);
    }
    const joint = physics.find("joint", name, joints);
    const { kind, ...sizes } = {
      [mujoco.mjtJoint.mjJNT_FREE.value]: { kind: "a free joint", position: [7, 3], velocity: [6, 3] },
      [mujoco.mjtJoint.mjJNT_BALL.value]: { kind: "a ball joint", position: [4], velocity: [3] },
    }[model.jnt_type[joint] as number] ?? { kind: "a hinge or a slide", position: [1], velocity: [1] };
    if (!sizes[sets].includes(values.length))
      throw new Error(
        `${name} is ${kind}, so its ${sets} takes ${sizes[sets].join(" or ")} number(s), not ${values.length}`,
      );
    if (sets === "position") data.qpos.set(values.map(Number), model.jnt_qposadr[joint]);
    else data.qvel.set(values.map(Number), model.jnt_dofadr[joint]);
  }
}
