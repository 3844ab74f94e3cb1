// The way a dot takes from one port to another, along the wires as they are drawn.

import type { Endpoint, ModelView, WireView } from "../../../web/src/view/index.ts";
import { groupBy } from "../layout/collections.ts";
import { moved, turnPoint, walker } from "../layout/geometry.ts";
import type { PlacedPort, Point } from "../layout/types.ts";
import { componentOf } from "../shell/parts.ts";
import type { Drawing } from "./drawing.ts";

export type Journey = ReturnType<typeof walker>;

/** How far outside its port a message from a person comes into view. */
const APPROACH = 48;
/** How far along a folded composite's side such a message enters, when its port is hidden inside. */
const DOOR = 14;

export class Journeys {
  private readonly leaving: Map<string, WireView[]>;
  private readonly drawn: Map<WireView | null, Point[]>;
  private readonly known = new Map<string, Journey | null>();

  constructor(
    private readonly model: ModelView,
    private readonly drawing: Drawing,
  ) {
    this.leaving = groupBy(model.wires, ({ from }) => String(from));
    this.drawn = new Map(drawing.wires.map(({ view, points }) => [view, points]));
  }

  /** Null when all of it is inside a folded composite. */
  between(from: Endpoint | null, to: Endpoint): Journey | null {
    const key = `${from}>${to}`;
    let journey = this.known.get(key);
    if (journey === undefined) {
      // A reply goes against the wires.
      const points = from ? (this.search(from, to) ?? this.search(to, from)?.reverse()) : this.approach(to);
      journey = points?.length ? walker(points) : null;
      this.known.set(key, journey);
    }
    return journey;
  }

  private search(from: Endpoint, to: Endpoint): Point[] | undefined {
    const ways = new Map<string, WireView[]>([[String(from), []]]);
    for (const [port, way] of ways) {
      if (port === String(to) && way.length > 0) return way.flatMap((wire) => this.drawn.get(wire) ?? []);
      for (const wire of this.leaving.get(port) ?? []) {
        if (!ways.has(String(wire.to))) ways.set(String(wire.to), [...way, wire]);
      }
    }
    return undefined;
  }

  private approach([part, index]: Endpoint): Point[] | undefined {
    const { holders, direction } = this.drawing;
    const holder = holders[part];
    if (!holder) return undefined;
    const view = holder.index === part ? componentOf(this.model, part).ports[index] : undefined;
    const door: PlacedPort = { ...moved(turnPoint({ x: 0, y: DOOR }, direction), holder.rect), side: "start" };
    const port = holder.ports.find((drawn) => drawn.view === view) ?? door;
    return [moved(port, turnPoint({ x: port.side === "start" ? -APPROACH : APPROACH, y: 0 }, direction)), port];
  }
}
