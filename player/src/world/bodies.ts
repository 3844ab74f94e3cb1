// The shapes of a frame as three.js's objects. Each place in the frame's list keeps its object from frame to frame.

import { ArrowHelper, Box3, type BufferGeometry, Group, LineSegments, Mesh, Vector3 } from "three";
import type { Scenery, Shape, WorldFrame } from "../../../web/src/view/index.ts";
import { fromTriangles, geometryKey, geometryOf } from "./geometries.ts";
import { Materials } from "./materials.ts";

export interface Drawn {
  object: Mesh | LineSegments;
  shape: Shape;
}

const PUSH_COLOUR = 0xe5484d;

export class Bodies extends Group {
  drawn: Drawn[] = [];
  private readonly materials: Materials;
  private geometries = new Map<string, BufferGeometry>();
  /** What changes its form, and so is made anew for each frame. */
  private passing: (Mesh | LineSegments)[] = [];
  private readonly arrows: ArrowHelper[] = [];

  constructor(readonly scenery: Scenery) {
    super();
    this.materials = new Materials(scenery.textures);
  }

  show({ shapes, surfaces, pushes }: WorldFrame, shows: Record<Shape["role"], boolean>): void {
    const before = this.geometries;
    this.geometries = new Map();
    this.clear();
    this.drawn = shapes
      .filter(({ role }) => shows[role])
      .map((shape, at) => ({ shape, object: this.place(shape, this.drawn[at]?.object, before) }));
    for (const [key, geometry] of before) if (!this.geometries.has(key)) geometry.dispose();

    for (const { geometry } of this.passing) geometry.dispose();
    this.passing = surfaces.map(({ isLines, positions, look }) => {
      const geometry = fromTriangles({ positions: Float32Array.from(positions) });
      const material = this.materials.of({ ...look, texture: -1 }, isLines ? "line" : "two-sided");
      return Object.assign(new (isLines ? LineSegments : Mesh)(geometry, material), { castShadow: true });
    });
    const arrows = pushes.map(([from, to], at) => this.point(at, new Vector3(...from), new Vector3(...to)));
    for (const object of [...this.drawn.map(({ object }) => object), ...this.passing, ...arrows]) this.add(object);
    this.updateMatrixWorld();
  }

  /** Of what is solid, but for planes, which often have no end. */
  bounds(onlyWhatMoves: boolean): Box3 {
    const box = new Box3();
    for (const { object, shape } of this.drawn) {
      const counts = onlyWhatMoves
        ? this.scenery.handles[shape.geom]
        : shape.role === "solid" && shape.kind !== "plane";
      if (counts) box.expandByObject(object);
    }
    for (const object of this.passing) box.expandByObject(object);
    return box;
  }

  override dispose(): void {
    this.removeFromParent();
    const geometries = [...this.geometries.values(), ...this.passing.map(({ geometry }) => geometry)];
    for (const thing of [...geometries, ...this.arrows, this.materials]) thing.dispose();
  }

  private place(shape: Shape, last: Drawn["object"] | undefined, before: Map<string, BufferGeometry>): Drawn["object"] {
    const { kind, role, size, position, rotation, look } = shape;
    const Kind = kind === "line" ? LineSegments : Mesh;
    const object = last instanceof Kind ? last : new Kind();
    const key = geometryKey(shape);
    object.geometry = this.geometries.get(key) ?? before.get(key) ?? geometryOf(shape, this.scenery);
    this.geometries.set(key, object.geometry);
    object.material = this.materials.of(look, kind === "line" ? "line" : "solid");
    object.castShadow = role === "solid" && kind !== "plane" && look.rgba[3] === 1;
    object.receiveShadow = role === "solid";
    object.matrixAutoUpdate = false;
    const rows = [0, 1, 2].flatMap((row) => [...rotation.slice(3 * row, 3 * row + 3), position[row] ?? 0]);
    object.matrix.fromArray([...rows, 0, 0, 0, 1]).transpose();
    if (kind === "line") object.matrix.scale(new Vector3(1, 1, size[2]));
    object.matrixWorldNeedsUpdate = true;
    return object;
  }

  private point(at: number, from: Vector3, to: Vector3): ArrowHelper {
    this.arrows[at] ??= new ArrowHelper(undefined, undefined, 1, PUSH_COLOUR);
    const arrow = this.arrows[at];
    const length = from.distanceTo(to);
    const head = Math.min(length / 2, this.scenery.extent / 25);
    arrow.position.copy(from);
    arrow.setDirection(to.sub(from).normalize());
    arrow.setLength(length, head, head / 2);
    return arrow;
  }
}
