// A drawing in a panel: laid out in the direction that fits best, with a camera on it.

import type { RefObject } from "preact";
import { useMemo } from "preact/hooks";
import { bestFit, fitScale, MARGIN } from "../layout/fit.ts";
import type { Direction, Size } from "../layout/types.ts";
import { useSize } from "./context.ts";
import { type CameraControl, useCamera } from "./viewport.tsx";

export const NO_SIZE: Size = { width: 0, height: 0 };

export interface Canvas<Drawing> {
  /** For the panel's body. */
  body: { ref: RefObject<HTMLDivElement | null>; class: string; style: Record<string, string> };
  size: Size;
  drawing: Drawing;
  control: CameraControl;
}

/** `blank` stands in until the panel has a size. */
export function useCanvas<Drawing extends Size>(
  draw: (direction: Direction) => Drawing,
  blank: Drawing,
): Canvas<Drawing> {
  const [ref, size] = useSize<HTMLDivElement>();
  const drawing = useMemo(() => {
    if (!size || !ref.current) return blank;
    // Where panels are stacked, this one may grow to the height that its style allows.
    const height = Number.parseFloat(getComputedStyle(ref.current).maxHeight) || size.height;
    return bestFit(draw, { width: size.width, height });
  }, [draw, size]);
  const scale = Math.min(fitScale(drawing, { width: size?.width ?? 0, height: Infinity }), 1);
  const style = { "--wanted-height": `${Math.ceil(drawing.height * scale) + 2 * MARGIN}px` };
  const control = useCamera(drawing, size ?? NO_SIZE);
  return { body: { ref, class: "panel-body canvas", style }, size: size ?? NO_SIZE, drawing, control };
}
