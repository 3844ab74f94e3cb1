// A drawing that can be panned and zoomed: by mouse, touch, keys and buttons.

import type { ComponentChildren, VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { fitScale } from "../layout/fit.ts";
import type { Point, Rect, Size } from "../layout/types.ts";
import { classes } from "./context.ts";
import { IconButton } from "./icons.tsx";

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
const ZOOM_STEP = 1.4;
const PAN_STEP = 60;
const DRAG_THRESHOLD = 4;

/** It keeps `content` fitted to the panel until someone moves it. */
export function useCamera(content: Size, panel: Size): CameraControl {
  const [moved, setMoved] = useState<{ content: Size; camera: Camera } | null>(null);
  const fitted = useMemo((): Camera => {
    const scale = fitScale(content, panel);
    return { scale, x: (panel.width - content.width * scale) / 2, y: (panel.height - content.height * scale) / 2 };
  }, [content, panel]);
  const change = (move: (camera: Camera) => Camera): void =>
    setMoved((old) => ({ content, camera: move(old?.content === content ? old.camera : fitted) }));
  const camera = moved?.content === content ? moved.camera : fitted;
  return {
    camera,
    fitted: camera === fitted,
    pan: (dx, dy) => change((old) => ({ ...old, x: old.x + dx, y: old.y + dy })),
    zoom: (factor, about = { x: panel.width / 2, y: panel.height / 2 }) =>
      change((old) => {
        const scale = Math.min(Math.max(old.scale * factor, fitted.scale / 2), MAX_SCALE);
        const ratio = scale / old.scale;
        return { scale, x: about.x - (about.x - old.x) * ratio, y: about.y - (about.y - old.y) * ratio };
      }),
    fit: () => setMoved(null),
  };
}

export function visibleRect({ x, y, scale }: Camera, panel: Size): Rect {
  return { x: -x / scale, y: -y / scale, width: panel.width / scale, height: panel.height / scale };
}

export function cameraTransform({ x, y, scale }: Camera): string {
  return `translate(${x} ${y}) scale(${scale})`;
}

/** Where a page scrolls, the wheel is left to it unless Ctrl is held. */
export function wheelZooms(event: WheelEvent): boolean {
  const page = document.documentElement;
  return event.ctrlKey || event.metaKey || (window.top === window && page.scrollHeight <= page.clientHeight);
}

interface ViewportProps {
  label: string;
  control: CameraControl;
  /** A press that did not become a drag, in the drawing's coordinates. */
  onPick?(point: Point): void;
  children: ComponentChildren;
}

export function Viewport({ label, control, onPick, children }: ViewportProps): VNode {
  const pointers = useRef(new Map<number, Point>());
  const travelled = useRef(0);

  function press(event: PointerEvent): void {
    if (event.button !== 0) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    pointers.current.set(event.pointerId, localPoint(event));
    travelled.current = 0;
  }

  function move(event: PointerEvent): void {
    const before = pointers.current.get(event.pointerId);
    if (!before) return;
    const after = localPoint(event);
    travelled.current += distance(before, after);
    pointers.current.set(event.pointerId, after);
    const other = [...pointers.current].find(([id]) => id !== event.pointerId)?.[1];
    if (other) control.zoom(distance(after, other) / (distance(before, other) || 1), other);
    else if (travelled.current > DRAG_THRESHOLD) control.pan(after.x - before.x, after.y - before.y);
  }

  function release(event: PointerEvent): void {
    if (!pointers.current.delete(event.pointerId) || travelled.current > DRAG_THRESHOLD) return;
    const { x, y } = localPoint(event);
    const { camera } = control;
    onPick?.({ x: (x - camera.x) / camera.scale, y: (y - camera.y) / camera.scale });
  }

  function wheel(event: WheelEvent): void {
    if (!wheelZooms(event)) return;
    event.preventDefault();
    control.zoom(Math.exp(-Math.min(Math.max(event.deltaY, -100), 100) / 400), localPoint(event));
  }

  function key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const actions: Record<string, () => void> = {
      w: () => control.pan(0, PAN_STEP),
      a: () => control.pan(PAN_STEP, 0),
      s: () => control.pan(0, -PAN_STEP),
      d: () => control.pan(-PAN_STEP, 0),
      z: () => control.zoom(ZOOM_STEP),
      x: () => control.zoom(1 / ZOOM_STEP),
      f: control.fit,
    };
    actions[event.key.toLowerCase()]?.();
  }

  return (
    <div
      class={classes("viewport", !control.fitted && "moved")}
      role="application"
      aria-label={`${label}. W, A, S and D pan, Z and X zoom, F fits.`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that its label names
      tabIndex={0}
      onPointerDown={press}
      onPointerMove={move}
      onPointerUp={release}
      onPointerCancel={(event) => pointers.current.delete(event.pointerId)}
      onWheel={wheel}
      onKeyDown={key}
    >
      {children}
    </div>
  );
}

interface Zoomable {
  fitted: boolean;
  zoom(factor: number): void;
  fit(): void;
}

export function ZoomButtons({ control }: { control: Zoomable }): VNode {
  return (
    <span class="zoom-buttons">
      <IconButton icon="minus" label="Zoom out" onClick={() => control.zoom(1 / ZOOM_STEP)} />
      <IconButton icon="plus" label="Zoom in" onClick={() => control.zoom(ZOOM_STEP)} />
      <IconButton icon="fit" label="Fit" disabled={control.fitted} onClick={control.fit} />
    </span>
  );
}

function localPoint(event: MouseEvent): Point {
  const bounds = (event.currentTarget as Element).getBoundingClientRect();
  return { x: event.clientX - bounds.left, y: event.clientY - bounds.top };
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
