// Finds things in a 3D view by their colour, as someone who looks at it would.
import type { Locator } from "playwright-core";
import { vi } from "vitest";

export interface Patch {
  /** One of its pixels near its middle, in the page's coordinates. */
  x: number;
  y: number;
  count: number;
}

async function patchIn({ png, colour }: { png: string; colour: string }): Promise<Patch | undefined> {
  const bytes = Uint8Array.from(atob(png), (character) => character.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes]));
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context?.drawImage(image, 0, 0);
  const pixels = context?.getImageData(0, 0, image.width, image.height).data ?? new Uint8ClampedArray();
  const found: { x: number; y: number }[] = [];
  for (let at = 0; at < image.width * image.height; at++) {
    const [red = 0, green = 0, blue = 0] = pixels.subarray(4 * at, 4 * at + 3);
    const matches = colour === "orange" ? red > 2.5 * blue + 20 && red > 1.3 * green : green > 2 * (red + blue) + 20;
    if (matches) found.push({ x: at % image.width, y: Math.floor(at / image.width) });
  }
  const mean = (axis: "x" | "y"): number => found.reduce((sum, each) => sum + each[axis], 0) / found.length;
  const [x, y] = [mean("x"), mean("y")];
  const [nearest] = found.sort((a, b) => Math.hypot(a.x - x, a.y - y) - Math.hypot(b.x - x, b.y - y));
  return nearest && { ...nearest, count: found.length };
}

/** Waits until something of that colour is drawn. */
export function placeOfColour(canvas: Locator, colour: "orange" | "green"): Promise<Patch> {
  const look = async (): Promise<Patch> => {
    const png = (await canvas.screenshot()).toString("base64");
    const [patch, box] = [await canvas.page().evaluate(patchIn, { png, colour }), await canvas.boundingBox()];
    if (!patch || !box) throw new Error(`nothing ${colour} is drawn`);
    return { ...patch, x: box.x + patch.x, y: box.y + patch.y };
  };
  return vi.waitFor(look, { timeout: 30_000 });
}
