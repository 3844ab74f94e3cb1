// Forces from outside on MuJoCo's bodies. Only sums, products and quotients go into them, which are the same in every
// JavaScript engine.

import type { BodyInput, LongTime } from "../src/types.ts";
import type { Vector } from "../src/view/index.ts";
import { type Physics, triple } from "./physics.ts";

export type Push = { t: LongTime } & BodyInput<LongTime>;

/** A drag is a critically damped spring of this many radians a second, whatever the body's mass. */
const DRAG_RATE = 12;

const plus = (a: Vector, b: Vector): Vector => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
const times = (a: Vector, factor: number): Vector => [a[0] * factor, a[1] * factor, a[2] * factor];
const minus = (a: Vector, b: Vector): Vector => plus(a, times(b, -1));
const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Vector, b: Vector): Vector => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** How much of the `length` nanoseconds from `from` it lasts, so that a pulse shorter than a step keeps its impulse. */
function shareOf({ t, duration }: Push, from: number, length: number): number {
  const end = duration === null ? Infinity : Number(t) + Number(duration);
  return Math.max(Math.min(end, from + length) - Math.max(Number(t), from), 0) / length;
}

function pointOf({ data }: Physics, body: number, { at }: Push): Vector {
  if (!at) return triple(data.xipos, body);
  const { xmat } = data;
  const turned = [0, 1, 2].map((row) => dot(triple(xmat, 3 * body + row), at)) as Vector;
  return plus(triple(data.xpos, body), turned);
}

function springOf({ model, data }: Physics, body: number, point: Vector, to: Vector): Vector {
  const lever = minus(point, triple(data.xipos, body));
  const mass = 1 / (model.body_invweight0[2 * body] + dot(lever, lever) * model.body_invweight0[2 * body + 1]);
  if (!Number.isFinite(mass)) return [0, 0, 0];
  // MuJoCo gives a body's velocity at the centre of mass of its whole tree.
  const fromCentre = minus(point, triple(data.subtree_com, model.body_rootid[body]));
  const velocity = plus(triple(data.cvel, 2 * body + 1), cross(triple(data.cvel, 2 * body), fromCentre));
  return times(minus(times(minus(to, point), DRAG_RATE), times(velocity, 2)), mass * DRAG_RATE);
}

/** Sets the forces for one step. */
export function applyPushes(physics: Physics, pushes: Push[], from: number, length: number): void {
  const { mujoco, model, data } = physics;
  // What the scratch data holds of these may be another run's.
  mujoco.mj_kinematics(model, data);
  mujoco.mj_comPos(model, data);
  mujoco.mj_comVel(model, data);
  const applied: Float64Array = data.xfrc_applied.fill(0);
  for (const push of pushes) {
    const body = physics.find("body", push.body);
    const point = pointOf(physics, body, push);
    const whole = push.kind === "force" ? push.force : springOf(physics, body, point, push.to);
    const force = times(whole, shareOf(push, from, length));
    const torque = cross(minus(point, triple(data.xipos, body)), force);
    applied.set([...plus(triple(applied, 2 * body), force), ...plus(triple(applied, 2 * body + 1), torque)], 6 * body);
  }
}

/** For a view. A force has no length of its own, so it is drawn `length` long. */
export function arrowsOf(physics: Physics, pushes: Push[], now: number, length: number): [Vector, Vector][] {
  return pushes
    .filter((push) => shareOf(push, now, 1) > 0)
    .map((push) => {
      const point = pointOf(physics, physics.find("body", push.body), push);
      if (push.kind === "drag") return [point, push.to];
      return [point, plus(point, times(push.force, length / (Math.hypot(...push.force) || 1)))];
    });
}
