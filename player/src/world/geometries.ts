// Each kind of shape as three.js's geometry, at its real size and with its axis along z.

import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  PlaneGeometry,
  SphereGeometry,
} from "three";
import type { Scenery, Shape, Triangles } from "../../../web/src/view/index.ts";

const SIDES = 32;
/** How far a plane with no size reaches, in extents of the world. */
const ENDLESS = 20;

export function fromTriangles({ positions, normals, uvs }: Triangles): BufferGeometry {
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
  if (uvs) geometry.setAttribute("uv", new BufferAttribute(uvs, 2));
  if (normals) geometry.setAttribute("normal", new BufferAttribute(normals, 3));
  else geometry.computeVertexNormals();
  return geometry;
}

function bare({ kind, asset, size: [x = 0, y = 0, z = 0] }: Shape, scenery: Scenery): BufferGeometry {
  const empty = { positions: new Float32Array() };
  switch (kind) {
    case "plane":
      return new PlaneGeometry(2 * (x || ENDLESS * scenery.extent), 2 * (y || ENDLESS * scenery.extent));
    case "sphere":
    case "ellipsoid":
      return new SphereGeometry(1, SIDES, SIDES / 2).scale(x, y, z);
    case "capsule":
      return new CapsuleGeometry(x, 2 * z, SIDES / 4, SIDES).rotateX(Math.PI / 2);
    case "cylinder":
      return new CylinderGeometry(x, x, 2 * z, SIDES).rotateX(Math.PI / 2);
    case "box":
      return new BoxGeometry(2 * x, 2 * y, 2 * z);
    case "mesh":
      return fromTriangles(scenery.meshes[asset] ?? empty);
    case "terrain":
      return fromTriangles(scenery.terrains[asset] ?? empty);
    case "line":
      return new BufferGeometry().setAttribute("position", new BufferAttribute(Float32Array.of(0, 0, 0, 0, 0, 1), 3));
  }
}

/** Two shapes with the same key have the same geometry. A line is stretched to its length, so that does not count. */
export function geometryKey({ kind, asset, size, look }: Shape): string {
  return kind === "line" ? kind : [kind, asset, size, look.texture, look.repeat, look.isUniform].join();
}

/** As in MuJoCo, a flat texture is cast along z, unless a mesh says where it goes. A cube's is cast from the middle. */
export function geometryOf(shape: Shape, scenery: Scenery): BufferGeometry {
  const geometry = bare(shape, scenery);
  const { kind, asset, size, look } = shape;
  const texture = scenery.textures[look.texture];
  if (!texture || kind === "line" || (kind === "mesh" && scenery.meshes[asset]?.uvs && !texture.isCube))
    return geometry;
  const points = geometry.getAttribute("position").array;
  const along = (at: number): number => (points[at] ?? 0) / ((!look.isUniform && size[at % 3]) || 1);
  if (texture.isCube) {
    const bearings = Float32Array.from(points, (_, at) => along(at));
    return geometry.setAttribute("bearing", new BufferAttribute(bearings, 3));
  }
  const uvs = Float32Array.from({ length: (points.length / 3) * 2 }, (_, at) => {
    const axis = at % 2;
    return (axis === 0 ? 0.5 : -0.5) * (look.repeat[axis] || 1) * along(3 * (at >> 1) + axis) - 0.5;
  });
  return geometry.setAttribute("uv", new BufferAttribute(uvs, 2));
}
