// What part of a drawing a panel shows, and how large.

import { useMemo, useState } from "preact/hooks";
import { fitScale, MARGIN, READABLE_SCALE } from "../layout/fit.ts";
import { boundsOf, holds } from "../layout/geometry.ts";
import type { Point, Rect, Size } from "../layout/types.ts";

export interface Camera extends Point {
  scale: number;
}

export interface CameraControl {
  camera: Camera;
  fitted: boolean;
  pan(dx: number, dy: number): void;
  zoom(factor: number, about?: Point): void;
  fit(): void;
}

const MAX_SCALE = 4;
const CLOSE_SCALE = 0.9;

/** It keeps `content` fitted to the panel until it is moved. `onMove` hears of each move by hand. */
export function useCamera(
  content: Size,
  panel: Size,
  onMove: () => void,
): CameraControl & { show(rects: Rect[]): void } {
  const fitted = useMemo((): Camera => {
    const scale = fitScale(content, panel);
    return { scale, x: (panel.width - content.width * scale) / 2, y: (panel.height - content.height * scale) / 2 };
  }, [content.width, content.height, panel]);
  const [moved, setMoved] = useState({ from: fitted, camera: fitted });
  const change = (move: (camera: Camera) => Camera): void =>
    setMoved((old) => ({ from: fitted, camera: move(old.from === fitted ? old.camera : fitted) }));
  const byHand = (move: (camera: Camera) => Camera): void => {
    onMove();
    change(move);
  };
  const camera = moved.from === fitted ? moved.camera : fitted;
  return {
    camera,
    fitted: camera === fitted,
    pan: (dx, dy) => byHand((old) => ({ ...old, x: old.x + dx, y: old.y + dy })),
    zoom: (factor, about = { x: panel.width / 2, y: panel.height / 2 }) =>
      byHand((old) => {
        const scale = Math.min(Math.max(old.scale * factor, fitted.scale / 2), MAX_SCALE);
        const ratio = scale / old.scale;
        return { scale, x: about.x - (about.x - old.x) * ratio, y: about.y - (about.y - old.y) * ratio };
      }),
    fit: () => byHand(() => fitted),
    show: (rects) =>
      change((old) => {
        const wanted = wantedOf(rects, panel);
        if (old.scale >= READABLE_SCALE && holds(visibleRect(old, panel), wanted)) return old;
        return fitted.scale >= READABLE_SCALE ? fitted : closeOn(wanted, old, content, panel);
      }),
  };
}

/** All of them if they can be read together, else the first. */
function wantedOf(rects: Rect[], panel: Size): Rect {
  const all = boundsOf(rects);
  return fitScale(all, panel) >= READABLE_SCALE ? all : (rects[0] ?? all);
}

/** What is too large for the panel shows its top left corner, where its name is. */
function closeOn(wanted: Rect, old: Camera, content: Size, panel: Size): Camera {
  const scale = Math.max(Math.min(Math.max(old.scale, CLOSE_SCALE), fitScale(wanted, panel)), READABLE_SCALE);
  const offset = (axis: "x" | "y", length: "width" | "height"): number => {
    const spare = panel[length] - content[length] * scale;
    if (spare >= 0) return spare / 2;
    const centred = Math.max((panel[length] - wanted[length] * scale) / 2, MARGIN) - wanted[axis] * scale;
    return Math.min(Math.max(centred, spare - MARGIN), MARGIN);
  };
  return { scale, x: offset("x", "width"), y: offset("y", "height") };
}

export function visibleRect({ x, y, scale }: Camera, panel: Size): Rect {
  return { x: -x / scale, y: -y / scale, width: panel.width / scale, height: panel.height / scale };
}

/** Where a point of the drawing is in its panel. */
export function seenAt(point: Point, { x, y, scale }: Camera): Point {
  return { x: x + point.x * scale, y: y + point.y * scale };
}

export function cameraTransform({ x, y, scale }: Camera): string {
  return `translate(${x} ${y}) scale(${scale})`;
}
