// The MJCF's lights, over a soft one from the sky and one on the camera, so that a world with none can still be seen.

import {
  type Camera,
  DirectionalLight,
  Group,
  HemisphereLight,
  PointLight,
  type Sphere,
  SpotLight,
  Vector3,
} from "three";
import type { Light } from "../../../web/src/view/index.ts";

type Lamp = DirectionalLight | PointLight | SpotLight;

/** Each one costs every pixel. MuJoCo's own viewer stops at as many. */
const MOST_LIGHTS = 7;
const SUN: Light = {
  kind: "directional",
  position: [0, 0, 0],
  direction: [-0.3, 0.4, -1],
  rgb: [0.7, 0.7, 0.7],
  cutoff: 0,
  castsShadow: true,
};

/** MuJoCo's lights do not fade with distance, unless they are told to. */
function lampOf({ kind }: Light): Lamp {
  if (kind === "directional") return new DirectionalLight();
  return Object.assign(kind === "spot" ? new SpotLight() : new PointLight(), { decay: 0 });
}

export class Lighting extends Group {
  private readonly headlight = new DirectionalLight(0xffffff, 0.7);
  private lamps: Lamp[] = [];
  private kinds = "";

  constructor() {
    super();
    const sky = new HemisphereLight(0xffffff, 0x8890a0, 1.1);
    sky.position.set(0, 0, 1);
    this.add(sky, this.headlight);
  }

  /** The shadows are sharp within `bounds`. */
  show(given: Light[], bounds: Sphere): void {
    const lights = given.length > 0 ? given.slice(0, MOST_LIGHTS) : [SUN];
    const kinds = lights.map(({ kind }) => kind).join();
    if (this.kinds !== kinds) {
      this.kinds = kinds;
      for (const lamp of this.lamps) lamp.removeFromParent().dispose();
      this.lamps = lights.map(lampOf);
      this.add(...this.lamps);
    }
    const caster = lights.findIndex(({ castsShadow, kind }) => castsShadow && kind !== "point");
    lights.forEach((light, at) => {
      const lamp = this.lamps[at] as Lamp;
      lamp.color.fromArray(light.rgb);
      lamp.intensity = 2.4 / Math.sqrt(lights.length);
      lamp.castShadow = at === caster;
      aim(lamp, light, bounds);
    });
  }

  followCamera(camera: Camera): void {
    this.headlight.position.set(0, 0, 1).applyQuaternion(camera.quaternion);
  }
}

function aim(lamp: Lamp, { position, direction, cutoff }: Light, { center, radius }: Sphere): void {
  const ahead = new Vector3().fromArray(direction).normalize();
  lamp.position.fromArray(position);
  if (lamp instanceof PointLight) return;
  if (lamp instanceof SpotLight) {
    Object.assign(lamp, { angle: (Math.min(cutoff, 80) * Math.PI) / 180, penumbra: 0.6 });
    Object.assign(lamp.shadow.camera, { near: radius / 20, far: lamp.position.distanceTo(center) + 4 * radius });
  } else {
    const reach = 1.5 * radius;
    lamp.position.copy(center).addScaledVector(ahead, -2 * reach);
    Object.assign(lamp.shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: 0,
      far: 5 * reach,
    });
  }
  lamp.shadow.camera.updateProjectionMatrix();
  lamp.shadow.mapSize.setScalar(1024);
  lamp.shadow.normalBias = radius / 150;
  lamp.target.position.copy(lamp.position).add(ahead);
  lamp.target.updateMatrixWorld();
}
