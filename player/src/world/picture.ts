// Draws a world with WebGL, through a camera that the pointer turns and zooms. It draws only when something has changed.

import { Box3, PerspectiveCamera, Scene, Sphere, Vector3, WebGLRenderer } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Scenery, Shape, WorldFrame } from "../../../web/src/view/index.ts";
import { Bodies } from "./bodies.ts";
import { Lighting } from "./lighting.ts";

const FIELD_OF_VIEW = 35;
const RADIANS = Math.PI / 180;

/** In a setting this many times its size, a robot would be a speck. */
const VAST = 20;

/** Round what there is, and where it may go. */
function roomFor(bodies: Bodies): Box3 {
  const { extent, reaches } = bodies.scenery;
  const sizeOf = (box: Box3): number => box.getSize(new Vector3()).length();
  const [all, moving] = [bodies.bounds(false), bodies.bounds(true)];
  if (all.isEmpty()) return all.setFromCenterAndSize(new Vector3(), new Vector3().setScalar(extent));
  if (!moving.isEmpty() && sizeOf(all) > VAST * sizeOf(moving)) return moving.expandByScalar(sizeOf(moving) / 2);
  for (const { centre, radius } of reaches)
    all.union(new Sphere(new Vector3(...centre), 0.8 * radius).getBoundingBox(new Box3()));
  return all.union(moving.expandByScalar(sizeOf(moving) / 6));
}

export class Picture {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  shows: Record<Shape["role"], boolean> = { solid: true, contact: true, ray: true };
  bodies: Bodies | undefined;
  /** Whether the camera is to keep what moves in the middle. */
  isFollowing = (): boolean => false;
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly lighting = new Lighting();
  private readonly controls: OrbitControls;
  private readonly observer = new ResizeObserver(() => this.redraw());
  private frame: WorldFrame | undefined;
  /** Of the whole world, when it was last fitted. */
  private bounds: Sphere | undefined;
  private request: number | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    context: WebGL2RenderingContext,
  ) {
    this.renderer = new WebGLRenderer({ canvas, context, alpha: true });
    this.renderer.shadowMap.enabled = true;
    this.scene.add(this.lighting);
    this.camera.up.set(0, 0, 1);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.addEventListener("change", () => this.redraw());
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
    this.observer.observe(canvas);
  }

  setScenery(scenery: Scenery): void {
    if (scenery === this.bodies?.scenery) return;
    this.bodies?.dispose();
    this.bodies = new Bodies(scenery);
    this.scene.add(this.bodies);
    this.redraw();
  }

  show(frame: WorldFrame): void {
    this.frame = frame;
    this.redraw();
  }

  /** From where the MJCF says to look, and near enough that its bodies fill the picture. */
  fit(): void {
    this.bounds = undefined;
    this.redraw();
  }

  zoom(factor: number): void {
    this.camera.position.lerp(this.controls.target, 1 - 1 / factor);
    this.redraw();
  }

  redraw(): void {
    this.request ??= requestAnimationFrame(() => {
      this.draw();
      this.request = undefined;
    });
  }

  close(): void {
    cancelAnimationFrame(this.request ?? 0);
    this.observer.disconnect();
    this.controls.dispose();
    this.renderer.dispose();
    // A browser has few contexts, and would keep this one until it collects its garbage.
    this.renderer.forceContextLoss();
  }

  private draw(): void {
    const { bodies, frame, camera, controls, renderer } = this;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!bodies || !frame || width === 0 || height === 0) return;
    const ratio = Math.min(devicePixelRatio, 2);
    if (this.canvas.width !== Math.floor(width * ratio) || this.canvas.height !== Math.floor(height * ratio))
      renderer.setDrawingBufferSize(width, height, ratio);
    camera.aspect = width / height;
    bodies.show(frame, this.shows);
    this.bounds ??= this.aimAt(bodies);
    const moving = this.isFollowing() ? bodies.bounds(true) : undefined;
    if (moving && !moving.isEmpty()) {
      const shift = moving.getCenter(new Vector3()).sub(controls.target);
      for (const point of [camera.position, controls.target]) point.add(shift);
    }
    controls.update();
    const distance = camera.position.distanceTo(controls.target);
    Object.assign(camera, { near: distance / 50, far: 10 * distance + 60 * bodies.scenery.extent });
    camera.updateProjectionMatrix();
    this.lighting.show(frame.lights, new Sphere(controls.target, this.bounds.radius));
    this.lighting.followCamera(camera);
    renderer.render(this.scene, camera);
  }

  private aimAt(bodies: Bodies): Sphere {
    const { camera, controls } = this;
    const { extent, azimuth, elevation } = bodies.scenery;
    const box = roomFor(bodies);
    const bounds = box.getBoundingSphere(new Sphere());
    const [turn, tilt] = [azimuth * RADIANS, elevation * RADIANS];
    const ahead = new Vector3(Math.cos(turn) * Math.cos(tilt), Math.sin(turn) * Math.cos(tilt), Math.sin(tilt));
    controls.target.copy(bounds.center);
    camera.position.copy(bounds.center).sub(ahead);
    camera.lookAt(bounds.center);
    // Each corner of the box asks for some distance, to be in the picture.
    const slope = Math.tan((FIELD_OF_VIEW / 2) * RADIANS);
    const half = box.getSize(new Vector3()).multiplyScalar(0.5);
    const distances = [0, 1, 2, 3, 4, 5, 6, 7].map((corner) => {
      const signs = new Vector3(...[1, 2, 4].map((bit) => (corner & bit ? 1 : -1)));
      const { x, y, z } = signs.multiply(half).applyQuaternion(camera.quaternion.clone().invert());
      return z + Math.max(Math.abs(x) / camera.aspect, Math.abs(y)) / slope;
    });
    camera.position.copy(bounds.center).addScaledVector(ahead, -Math.max(...distances));
    Object.assign(controls, { minDistance: extent / 100, maxDistance: 50 * Math.max(bounds.radius, extent) });
    return bounds;
  }
}
