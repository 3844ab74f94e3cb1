// The way a dot takes from one port to another, along the wires as they are drawn.

import type { Endpoint } from "../../../web/src/view/index.ts";
import { flatten, walker } from "../layout/curves.ts";
import { append } from "../layout/segments.ts";
import type { Point } from "../layout/types.ts";
import type { Drawing, DrawnWire } from "./drawing.ts";

export type Journey = ReturnType<typeof walker>;

/** How far outside its port a message from a person comes into view. */
const APPROACH = 48;

export class Journeys {
  private readonly leaving = new Map<string, DrawnWire[]>();
  private readonly known = new Map<string, Journey | null>();

  constructor(private readonly drawing: Drawing) {
    for (const wire of drawing.wires) if (wire.ends) append(this.leaving, String(wire.ends[0]), wire);
  }

  between(from: Endpoint | null, to: Endpoint): Journey | null {
    const key = `${from}>${to}`;
    let journey = this.known.get(key);
    if (journey === undefined) {
      // A reply goes against the wires.
      const points = from ? (this.search(from, to) ?? this.search(to, from)?.reverse()) : this.approach(to);
      journey = points ? walker(points) : null;
      this.known.set(key, journey);
    }
    return journey;
  }

  private search(from: Endpoint, to: Endpoint): Point[] | undefined {
    const ways = new Map<string, DrawnWire[]>([[String(from), []]]);
    for (const [port, way] of ways) {
      if (port === String(to) && way.length > 0) return way.flatMap((wire) => flatten(wire.curve));
      for (const wire of this.leaving.get(port) ?? []) {
        const next = String(wire.ends?.[1]);
        if (!ways.has(next)) ways.set(next, [...way, wire]);
      }
    }
    return undefined;
  }

  private approach([part, index]: Endpoint): Point[] | undefined {
    const port = this.drawing.parts[part]?.ports[index];
    if (!port) return undefined;
    const offset = port.side === "start" ? -APPROACH : APPROACH;
    const across = this.drawing.direction === "right";
    return [{ x: port.x + (across ? offset : 0), y: port.y + (across ? 0 : offset) }, port];
  }
}
