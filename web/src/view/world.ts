// What a 3D view knows of a MuJoCo plant. Lengths are in metres, and z is up.

import type { Vector } from "../types.ts";

/** Triangles, each with three corners of its own. */
export interface Triangles {
  positions: Float32Array;
  normals?: Float32Array;
  uvs?: Float32Array;
}

export interface Texture {
  /** The six faces of a cube lie one below the other. */
  isCube: boolean;
  width: number;
  height: number;
  rgba: Uint8Array;
}

/** Where a geom sits on a body that can be pushed. */
export interface Handle {
  body: string;
  position: number[];
  /** w, x, y, z */
  quaternion: number[];
}

/** What stays the same through a run. It is large, so it is sent only when asked for. */
export interface Scenery {
  meshes: Triangles[];
  terrains: Triangles[];
  textures: Texture[];
  /** By geom. */
  handles: (Handle | null)[];
  /** About where each jointed thing that is fixed to the world, such as an arm, can get to. */
  reaches: { centre: Vector; radius: number }[];
  /** The MJCF's own idea of its size, and of where to look from, in degrees. */
  extent: number;
  azimuth: number;
  elevation: number;
}

export interface Shape {
  kind: "plane" | "terrain" | "sphere" | "capsule" | "ellipsoid" | "cylinder" | "box" | "mesh" | "line";
  role: "solid" | "contact" | "ray";
  /** -1 for what is no geom, such as a site or a tendon. */
  geom: number;
  /** Of a mesh or a terrain. */
  asset: number;
  /** Half of each side. A line runs along z for the whole of the last. */
  size: number[];
  position: number[];
  /** A matrix, row by row. */
  rotation: number[];
  look: Look;
}

export interface Look {
  rgba: number[];
  specular: number;
  shininess: number;
  emission: number;
  /** -1 for none. */
  texture: number;
  repeat: number[];
  /** Whether it repeats by the metre, and not by the shape. */
  isUniform: boolean;
}

/** A flex or a skin. */
export interface Surface {
  isLines: boolean;
  positions: number[];
  look: Look;
}

export interface Light {
  kind: "spot" | "directional" | "point";
  position: number[];
  direction: number[];
  rgb: number[];
  /** In degrees. */
  cutoff: number;
  castsShadow: boolean;
}

export interface WorldFrame {
  /** Why there is nothing to show. */
  fault?: string;
  shapes: Shape[];
  surfaces: Surface[];
  lights: Light[];
  /** Each push that is acting: from its point on the body, the way that it pulls. */
  pushes: [from: Vector, to: Vector][];
}
