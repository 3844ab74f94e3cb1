// The stretch of time that the plots show, and the mouse, fingers and keys that read and change it.

import type { HTMLAttributes } from "preact";
import { useRef, useState } from "preact/hooks";
import { type Frame, LONGEST_EXACT, roundLength } from "../../../web/src/view/index.ts";
import type { Range } from "./axes.ts";

/** Where times are rounded, a shorter span would have too few to draw with. */
const LEAST_SPAN_NS = { exact: 10, rounded: 100_000 };
/** A press that moves less is a click or a tap. */
const DRAG_PIXELS = { mouse: 4, finger: 12 };
const DOUBLE_TAP_MS = 350;
const KEY_ZOOM = 1.4;
const KEY_PAN = 0.15;

export interface Zoom {
  range: Range;
  /** Of the run. */
  end: number;
  fitted: boolean;
  /** Shows this much time, with `time` at this share of the width. */
  place(span: number, time: number, share: number): void;
  /** About a share of the width, or else about now. */
  zoom(factor: number, share?: number): void;
  /** By a share of the width. */
  pan(share: number): void;
  fit(): void;
}

/** The zoom is dropped whenever `restarts` changes. */
export function useZoom(whole: Range, { now, end, restarts }: Frame): Zoom {
  const [chosen, setChosen] = useState<{ range: Range; restarts: number } | null>(null);
  const fitted = chosen?.restarts !== restarts || chosen.range[0] >= whole[1];
  const range = fitted ? whole : chosen.range;
  const span = range[1] - range[0];

  function place(wanted: number, time: number, share: number): void {
    const length = Math.round(Math.max(wanted, LEAST_SPAN_NS[time > LONGEST_EXACT ? "rounded" : "exact"]));
    const start = Math.round(Math.min(Math.max(time - share * length, whole[0]), whole[1] - length));
    setChosen(length < whole[1] - whole[0] ? { range: [start, start + length], restarts } : null);
  }

  return {
    range,
    end,
    fitted,
    place,
    zoom: (factor, share = withinUnit((now - range[0]) / span)) => place(span / factor, timeAt(range, share), share),
    pan: (share) => place(span, timeAt(range, share), 0),
    fit: () => setChosen(null),
  };
}

function withinUnit(share: number): number {
  return Math.min(Math.max(share, 0), 1);
}

function timeAt([from, to]: Range, share: number): number {
  return from + share * (to - from);
}

/** The time at a share of the width, with no more digits than a pixel can tell. */
export function roundTimeAt({ range, end }: Zoom, share: number, width: number): number {
  const quantum = roundLength((range[1] - range[0]) / width, end);
  return Math.min(Math.max(Math.round(timeAt(range, share) / quantum) * quantum, range[0]), range[1]);
}

export interface Gestures {
  /** Where the pointer is, and where a drag began, as shares of the plots' width. */
  pointer: number | null;
  anchor: number | null;
  leave(): void;
  handlers: HTMLAttributes<HTMLDivElement>;
}

interface Press {
  start: number;
  share: number;
  /** The time that was under it when the last finger came down. A pinch keeps that time there. */
  time: number;
}

/** For the element round the plots. Their lines start `left` pixels into it, and are `width` wide. */
export function useGestures(zoom: Zoom, left: number, width: number): Gestures {
  const [pointer, setPointer] = useState<number | null>(null);
  const [anchor, setAnchor] = useState<number | null>(null);
  const presses = useRef(new Map<number, Press>()).current;
  const pinched = useRef(false);
  const lastTap = useRef({ at: -Infinity, share: 0 });

  const shareAt = (event: MouseEvent): number =>
    (event.clientX - (event.currentTarget as Element).getBoundingClientRect().left - left) / width;
  const isDrag = (event: PointerEvent, { start, share }: Press): boolean =>
    Math.abs(share - start) * width > (event.pointerType === "touch" ? DRAG_PIXELS.finger : DRAG_PIXELS.mouse);
  const isOnLines = (event: MouseEvent): boolean => (event.target as Element).closest(".plot-area") !== null;

  function leave(): void {
    setPointer(null);
    setAnchor(null);
  }

  function onPointerDown(event: PointerEvent): void {
    // A second finger may land anywhere: a plot is often lower than two fingers are apart.
    const area = (event.target as Element).closest(presses.size > 0 ? ".plot" : ".plot-area");
    if (event.button !== 0 || !area) return;
    area.setPointerCapture(event.pointerId);
    const share = shareAt(event);
    presses.set(event.pointerId, { start: share, share, time: 0 });
    for (const press of presses.values()) press.time = timeAt(zoom.range, press.share);
    pinched.current = presses.size > 1;
    if (pinched.current) leave();
    else setPointer(withinUnit(share));
  }

  function onPointerMove(event: PointerEvent): void {
    const share = shareAt(event);
    const press = presses.get(event.pointerId);
    if (!press) {
      const isInside = isOnLines(event) && Math.abs(share - 0.5) <= 0.5 + 1 / width;
      if (event.pointerType !== "touch") setPointer(isInside ? withinUnit(share) : null);
      return;
    }
    press.share = share;
    const other = [...presses.values()].find((candidate) => candidate !== press);
    if (other) {
      const span = (press.time - other.time) / (share - other.share);
      if (span > 0) zoom.place(span, other.time, other.share);
    } else if (!pinched.current) {
      setPointer(withinUnit(share));
      setAnchor(isDrag(event, press) ? withinUnit(press.start) : null);
    }
  }

  function onPointerUp(event: PointerEvent): void {
    const press = presses.get(event.pointerId);
    presses.delete(event.pointerId);
    if (!press || pinched.current) return;
    setAnchor(null);
    if (isDrag(event, press)) {
      const [start, end] = [press.start, press.share].map((share) =>
        roundTimeAt(zoom, withinUnit(share), width),
      ) as Range;
      if (start !== end) zoom.place(Math.abs(end - start), Math.min(start, end), 0);
      if (event.pointerType === "touch") leave();
    } else if (event.pointerType === "touch") {
      // Not every phone makes a `dblclick` of two taps.
      const { at, share } = lastTap.current;
      const isNear = Math.abs(share - press.share) * width < 2 * DRAG_PIXELS.finger;
      if (isNear && event.timeStamp - at < DOUBLE_TAP_MS) zoom.fit();
      lastTap.current = { at: event.timeStamp, share: press.share };
    }
  }

  /** The browser has taken the gesture, to scroll. */
  function onPointerCancel(event: PointerEvent): void {
    presses.delete(event.pointerId);
    leave();
  }

  function onWheel(event: WheelEvent): void {
    const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      zoom.zoom(event.deltaY < 0 ? 1.25 : 0.8, pointer ?? undefined);
    } else if (!zoom.fitted && sideways !== 0) {
      event.preventDefault();
      zoom.pan(sideways / width);
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const actions: Record<string, () => void> = {
      a: () => zoom.pan(-KEY_PAN),
      d: () => zoom.pan(KEY_PAN),
      z: () => zoom.zoom(KEY_ZOOM, pointer ?? undefined),
      x: () => zoom.zoom(1 / KEY_ZOOM, pointer ?? undefined),
      f: zoom.fit,
    };
    actions[event.key.toLowerCase()]?.();
  }

  const handlers = {
    onPointerDown,
    onPointerMove,
    onPointerUp,
    onPointerCancel,
    // A finger's reading stays when it lifts, since the finger was in the way.
    onPointerLeave: (event: PointerEvent) => event.pointerType === "touch" || leave(),
    onClick: (event: MouseEvent) => isOnLines(event) || leave(),
    onDblClick: (event: MouseEvent) => isOnLines(event) && zoom.fit(),
    onWheel,
    onKeyDown,
  };
  return { pointer, anchor, leave, handlers };
}
