// Dragging a body: the point that was taken hold of is pulled towards the pointer, in a plane that faces the camera.

import { type Camera, Plane, Quaternion, Raycaster, Vector2, Vector3 } from "three";
import type { Command, Vector } from "../../../web/src/view/index.ts";
import type { Bodies } from "./bodies.ts";

export interface DragHost {
  readonly camera: Camera;
  /** Nothing, while the run takes no inputs. */
  pushable(): Bodies | undefined;
  send(command: Command): void;
}

interface Hold {
  pointer: number;
  body: string;
  at: Vector;
  plane: Plane;
  /** Unset until the pointer moves, so that a click is no input. */
  to?: Vector;
}

/** Each pull is an input that lasts a little longer than this, so one that is held is sent again and again. */
const PULL_EVERY_MS = 50;

/** To a tenth of a millimetre, which keeps saved inputs short. */
const rounded = (point: Vector3): Vector => point.toArray().map((each) => Math.round(each * 1e4) / 1e4) as Vector;

export class Dragging {
  private readonly caster = new Raycaster();
  private hold: Hold | undefined;
  private timer: ReturnType<typeof setInterval> | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly host: DragHost,
  ) {
    // It comes before the camera's own listener, which then does not hear of a press on a body.
    canvas.addEventListener("pointerdown", (event) => this.press(event), { capture: true });
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener(
      "lostpointercapture",
      ({ pointerId }) => pointerId === this.hold?.pointer && this.release(),
    );
  }

  get isHolding(): boolean {
    return this.hold !== undefined;
  }

  release(): void {
    clearInterval(this.timer);
    this.pull("release");
    this.hold = undefined;
  }

  private press(event: PointerEvent): void {
    if (this.hold) event.stopImmediatePropagation();
    if (this.hold || event.button !== 0 || !event.isPrimary) return;
    this.hold = this.holdUnder(event);
    if (!this.hold) return;
    event.stopImmediatePropagation();
    this.canvas.setPointerCapture(event.pointerId);
    this.timer = setInterval(() => this.pull("hold"), PULL_EVERY_MS);
  }

  private move(event: PointerEvent): void {
    const { hold } = this;
    if (!hold) {
      if (event.buttons === 0) this.canvas.style.cursor = this.holdUnder(event) ? "pointer" : "";
      return;
    }
    const to = event.pointerId === hold.pointer && this.castAt(event).ray.intersectPlane(hold.plane, new Vector3());
    if (!to) return;
    const isFirst = !hold.to;
    hold.to = rounded(to);
    if (isFirst) this.pull("grab");
  }

  private pull(phase: Extract<Command, { type: "drag" }>["phase"]): void {
    const { body = "", at, to } = this.hold ?? {};
    if (at && to) this.host.send({ type: "drag", body, at, to, phase });
  }

  private castAt({ clientX, clientY }: PointerEvent): Raycaster {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const place = new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    this.caster.setFromCamera(place, this.host.camera);
    return this.caster;
  }

  private holdUnder(event: PointerEvent): Hold | undefined {
    const bodies = this.host.pushable();
    const geoms = bodies?.drawn.filter(({ shape }) => shape.geom >= 0) ?? [];
    const [hit] = this.castAt(event).intersectObjects(geoms.map(({ object }) => object));
    const handle = bodies?.scenery.handles[geoms.find(({ object }) => object === hit?.object)?.shape.geom ?? -1];
    if (!hit || !handle) return undefined;
    const [w, x, y, z] = handle.quaternion;
    const onGeom = hit.object.worldToLocal(hit.point.clone());
    const at = onGeom.applyQuaternion(new Quaternion(x, y, z, w)).add(new Vector3().fromArray(handle.position));
    const plane = new Plane().setFromNormalAndCoplanarPoint(
      this.host.camera.getWorldDirection(new Vector3()),
      hit.point,
    );
    return { pointer: event.pointerId, body: handle.body, at: rounded(at), plane };
  }
}
