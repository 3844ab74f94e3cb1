// A dot for each message. It keeps to the model's clock, except that a journey too short to see is
// stretched on the wall clock.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Flight, type Frame, MAX_FLIGHTS } from "../../../web/src/view/index.ts";
import { overlaps } from "../layout/geometry.ts";
import { textWidth } from "../layout/text.ts";
import type { Rect } from "../layout/types.ts";
import { type Camera, cameraTransform } from "../shell/camera.ts";
import { classes } from "../shell/context.ts";
import type { Journeys } from "./journeys.ts";

const SHORTEST_JOURNEY_MS = 450;
/** Whoever has just pressed Send has yet to look up. */
const OWN_JOURNEY_MS = 1200;
const MAX_LABELLED_DOTS = 8;
const LABEL_SIZE = 10;
/** Dots set off along one wire no more often than this, or they would merge into a line. */
const MIN_GAP_MS = 60;
/** A lost message fades out this far along its wire. */
const LOST_AT = 0.6;

export type DotsFrame = Pick<Frame, "now" | "epoch" | "playing" | "flights">;

interface Dot {
  flight: Flight;
  born: number;
}

class Swarm {
  readonly dots = new Map<number, Dot>();
  private readonly lastDeparture = new Map<string, number>();
  private frame: DotsFrame | null = null;

  take(frame: DotsFrame, clock: number): void {
    if (frame === this.frame) return;
    if (frame.epoch !== this.frame?.epoch) this.dots.clear();
    this.frame = frame;
    for (const flight of frame.flights) {
      if (this.dots.size >= MAX_FLIGHTS) break;
      if (this.dots.has(flight.index)) continue;
      const way = `${flight.from}>${flight.to}`;
      const crowded = clock - (this.lastDeparture.get(way) ?? -Infinity) < MIN_GAP_MS;
      if (flight.arrive <= frame.now && crowded) continue;
      if (flight.fresh) this.lastDeparture.set(way, clock);
      this.dots.set(flight.index, { flight, born: flight.fresh ? clock : -Infinity });
    }
  }
}

export function Dots({ journeys, frame, camera }: { journeys: Journeys; frame: DotsFrame; camera: Camera }): VNode {
  const swarm = useRef(new Swarm()).current;
  const [, redraw] = useState(0);
  const clock = performance.now();
  swarm.take(frame, clock);

  let gliding = false;
  const radius = Math.max(5, 2.5 / camera.scale);
  const labelled = swarm.dots.size <= MAX_LABELLED_DOTS && camera.scale > 0.3;
  const marks: VNode[] = [];
  const taken: Rect[] = [];
  // Many dots are one path of round points, which costs far less than an element for each.
  const crowd = { dots: "", lost: "" };
  for (const [index, { flight, born }] of swarm.dots) {
    const byModel = flight.arrive > frame.now ? (frame.now - flight.t) / (flight.arrive - flight.t) : 1;
    const byWall = (clock - born) / (flight.from ? SHORTEST_JOURNEY_MS : OWN_JOURNEY_MS);
    const progress = Math.min(byModel, byWall);
    const journey = journeys.between(flight.from, flight.to);
    if (progress >= 1) swarm.dots.delete(index);
    if (progress >= 1 || !journey) continue;
    gliding ||= byWall < byModel;
    const fraction = flight.lost ? progress * LOST_AT : progress;
    const { x, y } = journey(fraction);
    const opacity = flight.lost ? Math.min(1, 3 - 3 * progress) : undefined;
    if (!labelled) {
      crowd[flight.lost ? "lost" : "dots"] += `M${x.toFixed(1)} ${y.toFixed(1)}h0`;
      continue;
    }
    // The name keeps off the boxes at both ends, and gives way to that of an earlier dot.
    const text = flight.lost ? `${flight.msg} lost` : flight.msg;
    const width = textWidth(text, LABEL_SIZE);
    const label = journey(fraction, width / 2 + 10);
    const room = { x: label.x - width / 2, y: label.y, width, height: LABEL_SIZE };
    const isFree = !taken.some((other) => overlaps(other, room));
    if (isFree) taken.push(room);
    marks.push(
      <g opacity={opacity}>
        <circle class={classes("dot", flight.lost && "lost")} cx={x} cy={y} r={radius} />
        {isFree && (
          <text class="dot-label" x={label.x} y={label.y - LABEL_SIZE}>
            {text}
          </text>
        )}
      </g>,
    );
  }

  useLayoutEffect(() => {
    if (!gliding || frame.playing) return;
    const request = requestAnimationFrame(redraw);
    return () => cancelAnimationFrame(request);
  });

  return (
    <svg class="dots" aria-hidden="true">
      <g transform={cameraTransform(camera)}>
        <path class="crowd" d={crowd.dots} stroke-width={2 * radius} />
        <path class="crowd lost" d={crowd.lost} stroke-width={2 * radius} />
        {marks}
      </g>
    </svg>
  );
}
