// A drawing that can be panned and zoomed: by mouse, touch, keys and buttons.

import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import { distance } from "../layout/geometry.ts";
import type { Point, Rect } from "../layout/types.ts";
import type { CameraControl } from "./camera.ts";
import { classes } from "./context.ts";
import { IconButton } from "./icons.tsx";

const ZOOM_STEP = 1.4;
const PAN_STEP = 60;
const DRAG_THRESHOLD = 4;

/** A frame cannot tell whether the page around it does. */
export function pageScrolls(): boolean {
  const page = document.documentElement;
  return window.top !== window || page.scrollHeight > page.clientHeight;
}

/** Where a page scrolls, the wheel is left to it unless Ctrl is held. */
export function wheelZooms(event: WheelEvent): boolean {
  return event.ctrlKey || event.metaKey || !pageScrolls();
}

interface ViewportProps {
  label: string;
  control: CameraControl;
  /** A press that did not become a drag, in the drawing's coordinates. */
  onPick?(point: Point): void;
  /** Where on the screen it floats over the page, if it does. */
  floating?: Rect;
  children: ComponentChildren;
}

export function Viewport({ label, control, onPick, floating, children }: ViewportProps): VNode {
  const pointers = useRef(new Map<number, Point>());
  const travelled = useRef(0);
  /** Whether one pointer moves the drawing. Null until it has gone far enough to tell. */
  const drags = useRef<boolean | null>(null);

  function press(event: PointerEvent): void {
    if (event.button !== 0) return;
    // A button keeps its own press, or it would get no click. The moves still come here.
    (buttonUnder(event) ?? (event.currentTarget as Element)).setPointerCapture(event.pointerId);
    pointers.current.set(event.pointerId, localPoint(event));
    travelled.current = 0;
    drags.current = null;
  }

  function move(event: PointerEvent): void {
    const before = pointers.current.get(event.pointerId);
    if (!before) return;
    const after = localPoint(event);
    travelled.current += distance(before, after);
    pointers.current.set(event.pointerId, after);
    const other = [...pointers.current].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const middle = { x: (before.x + other.x) / 2, y: (before.y + other.y) / 2 };
      control.zoom(distance(after, other) / (distance(before, other) || 1), middle);
      control.pan((after.x - before.x) / 2, (after.y - before.y) / 2);
    } else if (travelled.current > DRAG_THRESHOLD) {
      const [dx, dy] = [after.x - before.x, after.y - before.y];
      // A swipe belongs to the page, unless it sets off sideways over a drawing that is zoomed in.
      drags.current ??=
        event.pointerType !== "touch" || !pageScrolls() || (!control.fitted && Math.abs(dx) > 2 * Math.abs(dy));
      if (drags.current) control.pan(dx, dy);
    }
  }

  function keepPageStill(event: TouchEvent): void {
    if (event.cancelable && (event.touches.length > 1 || drags.current)) event.preventDefault();
  }

  function release(event: PointerEvent): void {
    if (!pointers.current.delete(event.pointerId) || travelled.current > DRAG_THRESHOLD || buttonUnder(event)) return;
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
      class={classes("viewport", floating && "floating")}
      style={floating && { top: `${floating.y}px`, height: `${floating.height}px` }}
      role="application"
      aria-label={`${label}. W, A, S and D pan, Z and X zoom, F fits.`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that its label names
      tabIndex={0}
      onPointerDown={press}
      onPointerMove={move}
      onPointerUp={release}
      onPointerCancel={(event) => pointers.current.delete(event.pointerId)}
      onTouchMove={keepPageStill}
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

function buttonUnder(event: Event): Element | null {
  return (event.target as Element).closest("button");
}

function localPoint(event: MouseEvent): Point {
  const bounds = (event.currentTarget as Element).getBoundingClientRect();
  return { x: event.clientX - bounds.left, y: event.clientY - bounds.top };
}
