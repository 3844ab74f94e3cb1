// What there is to see of MuJoCo's present state. MuJoCo's own visualiser chooses the shapes, so they are those that its
// viewer shows: the geoms and sites of groups 0 to 2, tendons, flexes and skins.

import type { MjvCamera, MjvGeom, MjvLight, MjvOption, MjvPerturb, MjvScene } from "@mujoco/mujoco";
import type { Light, Look, Shape, Surface, WorldFrame } from "../src/view/index.ts";
import { type Physics, triple } from "./physics.ts";
import { gathered } from "./scenery.ts";

/** In the order of mjtGeom. The last is a signed distance field, which comes with a mesh. */
const SOLIDS = ["plane", "terrain", "sphere", "capsule", "ellipsoid", "cylinder", "box", "mesh", "mesh"] as const;
const LIGHTS = ["spot", "directional", "point"] as const;
/** Beside the geoms and sites: for contacts, rays and tendons. */
const SPARE_SHAPES = 2000;
const MISSED_RAY: Look = {
  rgba: [1, 0.8, 0.1, 0.35],
  specular: 0,
  shininess: 0,
  emission: 0,
  texture: -1,
  repeat: [1, 1],
  isUniform: false,
};

function lookOf(geom: MjvGeom): Look {
  const { specular, shininess, emission, texid: texture } = geom;
  const [rgba, repeat] = [[...geom.rgba], [...geom.texrepeat]];
  return { rgba, specular, shininess, emission, texture, repeat, isUniform: geom.texuniform !== 0 };
}

/** An item of such a list is a copy, which must be deleted. */
function readEach<Item extends { delete(): void }>(
  list: { get(index: number): Item | undefined },
  count: number,
  read: (item: Item) => void,
): void {
  for (let index = 0; index < count; index++) {
    const item = list.get(index) as Item;
    read(item);
    item.delete();
  }
}

export class Sight {
  private readonly scene: MjvScene;
  private readonly options: MjvOption;
  private readonly perturbation: MjvPerturb;
  private readonly camera: MjvCamera;

  constructor(private readonly physics: Physics) {
    const { mujoco, model } = physics;
    this.scene = new mujoco.MjvScene(model, model.ngeom + model.nsite + SPARE_SHAPES);
    this.options = new mujoco.MjvOption();
    this.options.flags[mujoco.mjtVisFlag.mjVIS_CONTACTPOINT.value] = 1;
    this.perturbation = new mujoco.MjvPerturb();
    this.camera = new mujoco.MjvCamera();
  }

  /** The data must have been through `mj_forward`. */
  look(): Omit<WorldFrame, "pushes"> {
    const { mujoco, model, data } = this.physics;
    const { scene, options, perturbation, camera } = this;
    mujoco.mjv_updateScene(model, data, options, perturbation, camera, mujoco.mjtCatBit.mjCAT_ALL.value, scene);
    const frame: Omit<WorldFrame, "pushes"> = { shapes: [], surfaces: [], lights: [] };
    const { geoms, lights } = scene;
    readEach(geoms, scene.ngeom, (geom) => {
      const kind = geom.type === mujoco.mjtGeom.mjGEOM_LINE.value ? "line" : SOLIDS[geom.type];
      if (kind) frame.shapes.push(this.shapeOf(geom, kind));
      else frame.surfaces.push(...this.surfacesOf(geom));
    });
    geoms.delete();
    frame.shapes.push(...this.missedRays());
    readEach(lights, scene.nlight, (light) => frame.lights.push(...this.lightsOf(light)));
    return frame;
  }

  private shapeOf(geom: MjvGeom, kind: Shape["kind"]): Shape {
    const { mjOBJ_GEOM, mjOBJ_SENSOR, mjOBJ_UNKNOWN } = this.physics.mujoco.mjtObj;
    const { objtype, dataid } = geom;
    return {
      kind,
      role: objtype === mjOBJ_SENSOR.value ? "ray" : objtype === mjOBJ_UNKNOWN.value ? "contact" : "solid",
      geom: objtype === mjOBJ_GEOM.value ? geom.objid : -1,
      // Each mesh has two numbers, of which the second is for its hull.
      asset: kind === "mesh" ? dataid >> 1 : dataid,
      size: [...geom.size],
      // MuJoCo moves an endless plane about under a camera of its own.
      position:
        kind === "plane" && objtype === mjOBJ_GEOM.value
          ? triple(this.physics.data.geom_xpos, geom.objid)
          : [...geom.pos],
      rotation: [...geom.mat],
      look: lookOf(geom),
    };
  }

  private surfacesOf(geom: MjvGeom): Surface[] {
    const { mujoco, model } = this.physics;
    const { scene } = this;
    const { objid: id, type } = geom;
    const part = <Items extends Int32Array | Float32Array>(all: Items, width: number, first: number, count: number) =>
      all.subarray(width * first, width * (first + count)) as Items;
    const surface = (isLines: boolean, positions: Float32Array): Surface[] => [
      { isLines, positions: [...positions], look: lookOf(geom) },
    ];
    if (type === mujoco.mjtGeom.mjGEOM_SKIN.value) {
      const faces = part<Int32Array>(model.skin_face, 3, model.skin_faceadr[id], model.skin_facenum[id]);
      return surface(false, gathered(scene.skinvert, 3, model.skin_vertadr[id], faces));
    }
    if (type !== mujoco.mjtGeom.mjGEOM_FLEX.value) return [];
    if (model.flex_dim[id] > 1)
      return surface(false, part(scene.flexface, 9, scene.flexfaceadr[id], scene.flexfaceused[id]));
    const edges = part<Int32Array>(model.flex_edge, 2, model.flex_edgeadr[id], model.flex_edgenum[id]);
    return surface(true, gathered(scene.flexvert, 3, model.flex_vertadr[id], edges));
  }

  /** MuJoCo draws only the rays that hit something. */
  private missedRays(): Shape[] {
    const { mujoco, model, data } = this.physics;
    return [...model.sensor_type].flatMap((type, sensor): Shape[] => {
      const isRay = type === mujoco.mjtSensor.mjSENS_RANGEFINDER.value && model.sensor_dim[sensor] === 1;
      const isFromSite = isRay && model.sensor_objtype[sensor] === mujoco.mjtObj.mjOBJ_SITE.value;
      if (!isFromSite || data.sensordata[model.sensor_adr[sensor]] >= 0) return [];
      const site = model.sensor_objid[sensor];
      const size = [0, 0, model.sensor_cutoff[sensor] || model.stat.extent];
      const [position, rotation] = [triple(data.site_xpos, site), [...data.site_xmat.subarray(9 * site, 9 * site + 9)]];
      return [{ kind: "line", role: "ray", geom: -1, asset: -1, size, position, rotation, look: MISSED_RAY }];
    });
  }

  /** The view has a headlight of its own. Light from an image is left out. */
  private lightsOf(light: MjvLight): Light[] {
    const kind = LIGHTS[light.type];
    if (light.headlight || !kind) return [];
    const [position, direction, rgb] = [[...light.pos], [...light.dir], [...light.diffuse]];
    return [{ kind, position, direction, rgb, cutoff: light.cutoff, castsShadow: light.castshadow !== 0 }];
  }
}
