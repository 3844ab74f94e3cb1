// MuJoCo's colours and textures as three.js's materials. Shapes that look alike share one.

import {
  Color,
  CubeTexture,
  DataTexture,
  DoubleSide,
  FrontSide,
  LinearFilter,
  LinearMipmapLinearFilter,
  LineBasicMaterial,
  type Material,
  MeshPhongMaterial,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture as Uploaded,
} from "three";
import type { Look, Texture } from "../../../web/src/view/index.ts";

export type Finish = "solid" | "two-sided" | "line";

function colourOf([red = 0, green = 0, blue = 0]: number[]): Color {
  return new Color().setRGB(red, green, blue, SRGBColorSpace);
}

/** A cube with one square of pixels has it on every face. */
function upload({ isCube, width, height, rgba }: Texture): Uploaded {
  const faceBytes = 4 * width * width;
  const faceOf = (face: number): DataTexture =>
    new DataTexture(rgba.subarray(height > width ? face * faceBytes : 0).subarray(0, faceBytes), width, width);
  const texture = isCube ? new CubeTexture([0, 1, 2, 3, 4, 5].map(faceOf)) : new DataTexture(rgba, width, height);
  if (!isCube) texture.wrapS = texture.wrapT = RepeatWrapping;
  return Object.assign(texture, {
    colorSpace: SRGBColorSpace,
    generateMipmaps: true,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    needsUpdate: true,
  });
}

/** three.js uses a cube only for reflections, so the shader is told to take its colour from one. */
function paintFromCube(material: Material, cube: Uploaded): void {
  material.onBeforeCompile = (shader) => {
    shader.uniforms.cube = { value: cube };
    shader.vertexShader = `attribute vec3 bearing; varying vec3 vBearing;\n${shader.vertexShader}`.replace(
      "#include <begin_vertex>",
      "$&\nvBearing = bearing;",
    );
    shader.fragmentShader = `uniform samplerCube cube; varying vec3 vBearing;\n${shader.fragmentShader}`.replace(
      "#include <map_fragment>",
      "diffuseColor *= texture(cube, vBearing);",
    );
  };
}

export class Materials {
  private readonly made = new Map<string, Material>();
  private readonly uploaded: Uploaded[] = [];

  constructor(private readonly textures: Texture[]) {}

  of(look: Look, finish: Finish): Material {
    const key = [finish, look.rgba, look.specular, look.shininess, look.emission, look.texture].join();
    const material = this.made.get(key) ?? this.make(look, finish);
    this.made.set(key, material);
    return material;
  }

  dispose(): void {
    for (const thing of [...this.made.values(), ...this.uploaded]) thing?.dispose();
  }

  private make({ rgba, specular, shininess, emission, texture }: Look, finish: Finish): Material {
    const opacity = rgba[3] ?? 1;
    const common = { color: colourOf(rgba), opacity, transparent: opacity < 1, depthWrite: opacity >= 1 };
    if (finish === "line") return new LineBasicMaterial(common);
    const material = new MeshPhongMaterial({
      ...common,
      side: finish === "solid" ? FrontSide : DoubleSide,
      specular: new Color().setScalar(specular / 20),
      shininess: 128 * shininess,
      emissive: colourOf(rgba).multiplyScalar(emission),
    });
    const source = this.textures[texture];
    if (!source?.width) return material;
    this.uploaded[texture] ??= upload(source);
    if (source.isCube) paintFromCube(material, this.uploaded[texture]);
    else material.map = this.uploaded[texture];
    return material;
  }
}
