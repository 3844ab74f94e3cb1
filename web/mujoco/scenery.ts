// The meshes, terrains and textures of a compiled MJCF, as a view draws them.

import type { MjModel } from "@mujoco/mujoco";
import type { Handle, Scenery, Texture, Triangles } from "../src/view/index.ts";
import { type Physics, triple } from "./physics.ts";

function listOf<Item>(length: number, item: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => item(index));
}

/** The rows of `table`, each `width` wide, that `indices` name from `first` on. */
export function gathered(table: Float32Array, width: number, first: number, indices: Int32Array): Float32Array {
  const rows = new Float32Array(indices.length * width);
  for (let at = 0; at < rows.length; at++)
    rows[at] = table[(first + (indices[Math.floor(at / width)] ?? 0)) * width + (at % width)] ?? 0;
  return rows;
}

function meshOf(model: MjModel, mesh: number): Triangles {
  const first = model.mesh_faceadr[mesh];
  const corners = (faces: Int32Array): Int32Array => faces.subarray(3 * first, 3 * (first + model.mesh_facenum[mesh]));
  const uvs = model.mesh_texcoordadr[mesh];
  return {
    positions: gathered(model.mesh_vert, 3, model.mesh_vertadr[mesh], corners(model.mesh_face)),
    normals: gathered(model.mesh_normal, 3, model.mesh_normaladr[mesh], corners(model.mesh_facenormal)),
    ...(uvs >= 0 && { uvs: gathered(model.mesh_texcoord, 2, uvs, corners(model.mesh_facetexcoord)) }),
  };
}

/** The grid has a rim of points at the depth of its base, which makes its four sides. */
function terrainOf(model: MjModel, terrain: number): Triangles {
  const [rows, columns]: [number, number] = [model.hfield_nrow[terrain], model.hfield_ncol[terrain]];
  const [halfX = 0, halfY = 0, height = 0, base = 0] = model.hfield_size.subarray(4 * terrain);
  const heights: Float32Array = model.hfield_data.subarray(model.hfield_adr[terrain]);
  const point = (row: number, column: number): number[] => {
    const [y, x] = [Math.min(Math.max(row, 0), rows - 1), Math.min(Math.max(column, 0), columns - 1)];
    const z = y === row && x === column ? height * (heights[y * columns + x] ?? 0) : -base;
    return [halfX * ((2 * x) / (columns - 1) - 1), halfY * ((2 * y) / (rows - 1) - 1), z];
  };
  const positions = new Float32Array((rows + 1) * (columns + 1) * 18);
  for (let row = -1, at = 0; row < rows; row++) {
    for (let column = -1; column < columns; column++, at += 18) {
      const [near, far] = [point(row, column), point(row + 1, column + 1)];
      positions.set([...near, ...point(row, column + 1), ...far, ...near, ...far, ...point(row + 1, column)], at);
    }
  }
  return { positions };
}

function textureOf({ mujoco, model }: Physics, texture: number): Texture {
  const type = model.tex_type[texture];
  // No shape has the sky's texture, which is often the largest.
  const width = type === mujoco.mjtTexture.mjTEXTURE_SKYBOX.value ? 0 : model.tex_width[texture];
  const [height, channels] = [model.tex_height[texture], model.tex_nchannel[texture]];
  const bytes: Uint8Array = model.tex_data.subarray(Number(model.tex_adr[texture]));
  const rgba = new Uint8Array(4 * width * height).fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let colour = 0; colour < 3; colour++)
      rgba[4 * pixel + colour] = bytes[channels * pixel + (channels < 3 ? 0 : colour)] ?? 0;
  }
  return { isCube: type === mujoco.mjtTexture.mjTEXTURE_CUBE.value, width, height, rgba };
}

function handleOf(physics: Physics, geom: number): Handle | null {
  const { model } = physics;
  const body = model.geom_bodyid[geom];
  if (!physics.canMove(body)) return null;
  return {
    body: physics.nameOf("body", body),
    position: [...model.geom_pos.subarray(3 * geom, 3 * geom + 3)],
    quaternion: [...model.geom_quat.subarray(4 * geom, 4 * geom + 4)],
  };
}

/** It goes by the MJCF's first pose, so an arm that starts folded reaches further. */
function reachesOf({ mujoco, model, data }: Physics): Scenery["reaches"] {
  mujoco.mj_resetData(model, data);
  mujoco.mj_kinematics(model, data);
  const byTree = new Map<number, Scenery["reaches"][number]>();
  for (let geom = 0; geom < model.ngeom; geom++) {
    const tree = model.body_treeid[model.geom_bodyid[geom]];
    const joint = model.body_jntadr[model.tree_bodyadr[tree]];
    if (tree < 0 || model.jnt_type[joint] === mujoco.mjtJoint.mjJNT_FREE.value) continue;
    const { centre = triple(data.xanchor, joint), radius = 0 } = byTree.get(tree) ?? {};
    const distance = Math.hypot(...triple(data.geom_xpos, geom).map((each, axis) => each - (centre[axis] ?? 0)));
    byTree.set(tree, { centre, radius: Math.max(radius, distance + model.geom_rbound[geom]) });
  }
  return [...byTree.values()];
}

export function sceneryOf(physics: Physics): Scenery {
  const { model } = physics;
  return {
    meshes: listOf(model.nmesh, (mesh) => meshOf(model, mesh)),
    terrains: listOf(model.nhfield, (terrain) => terrainOf(model, terrain)),
    textures: listOf(model.ntex, (texture) => textureOf(physics, texture)),
    handles: listOf(model.ngeom, (geom) => handleOf(physics, geom)),
    reaches: reachesOf(physics),
    extent: model.stat.extent,
    azimuth: model.vis.global.azimuth,
    elevation: model.vis.global.elevation,
  };
}
