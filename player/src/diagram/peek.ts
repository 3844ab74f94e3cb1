// Where panels are stacked, the diagram is often off the screen when someone presses Send. A piece of it then floats
// over the page for a moment, so that they see their message arrive and keep their place in the form.

import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { holds, moved } from "../layout/geometry.ts";
import type { Point, Rect } from "../layout/types.ts";
import { type Camera, seenAt } from "../shell/camera.ts";
import type { DotsFrame } from "./dots.tsx";
import type { Journeys } from "./journeys.ts";

export interface Peek {
  camera: Camera;
  /** On the screen. */
  rect: Rect;
}

const PEEK_HEIGHT = 220;
const PEEK_MS = 2500;
const PEEK_SCALE = 0.9;

/** The floating piece, while there is one. */
export function usePeek(
  frame: DotsFrame,
  journeys: Journeys,
  camera: Camera,
  canvas: RefObject<HTMLElement | null>,
): Peek | null {
  const [peek, setPeek] = useState<Peek | null>(null);
  const sent = frame.flights.find(({ from, fresh, t }) => from === null && fresh && t === frame.now);
  useLayoutEffect(() => {
    const arrival: Point | undefined = sent && journeys.between(null, sent.to)?.(1);
    const panel = canvas.current?.getBoundingClientRect();
    if (!arrival || !panel) return;
    const onScreen = moved(seenAt(arrival, camera), panel);
    const isCovered = !canvas.current?.contains(document.elementFromPoint(onScreen.x, onScreen.y));
    const scrolls = document.documentElement.scrollHeight > innerHeight;
    if (!scrolls || (holds(panel, onScreen) && !isCovered)) return;
    // The controls of time stay at the top of the page, and Play is often pressed next.
    const top = document.querySelector(".transport")?.getBoundingClientRect().bottom ?? 0;
    const rect = { x: 0, y: Math.max(top, 0), width: innerWidth, height: PEEK_HEIGHT };
    const [x, y] = [rect.width / 2 - arrival.x * PEEK_SCALE, rect.height / 3 - arrival.y * PEEK_SCALE];
    setPeek({ camera: { scale: PEEK_SCALE, x, y }, rect });
  }, [sent?.index, sent && frame.epoch]);
  useLayoutEffect(() => {
    if (!peek) return;
    const timer = setTimeout(() => setPeek(null), PEEK_MS);
    return () => clearTimeout(timer);
  }, [peek]);
  return peek;
}
