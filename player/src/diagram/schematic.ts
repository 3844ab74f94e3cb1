// Reads a physical network as an engineer would draw it: from its source onwards, with a ground beside each port that
// is grounded, and each element between a wire and the electrical ground hanging from that wire.

import { connectedGroups, groupBy } from "../layout/collections.ts";
import { commonParent } from "../layout/segments.ts";
import type { Side } from "../layout/types.ts";
import { GLYPHS } from "./glyphs.ts";
import type { ShownPart, ShownPort, ShownWire } from "./shown.ts";

/** Ports that are joined, inside one composite. */
export interface PhysicalNet {
  level: ShownPart;
  /** Without its ground. */
  members: ShownPort[];
  ground: ShownPart | null;
  title: string;
}

export interface Schematic {
  nets: PhysicalNet[];
  /** The side of its part that each physical port and each pin takes. */
  sides: Map<ShownPort, Side>;
  /** Each part that hangs from a wire: the pin that is on the wire, and the ground under it. */
  shunts: Map<ShownPart, { live: ShownPort; ground: ShownPart }>;
  /** The parts at which drawing began. */
  firsts: Set<ShownPart>;
}

const MAX_TITLE_LINES = 12;

export function readSchematic(parts: ShownPart[], wires: ShownWire[]): Schematic {
  const schematic: Schematic = { nets: [], sides: new Map(), shunts: new Map(), firsts: new Set() };
  for (const port of parts.flatMap(({ ports }) => ports)) {
    const side = sideOfPin(port) ?? (port.view.kind === "physical" ? "start" : null);
    if (side) schematic.sides.set(port, side);
  }
  const joins = wires.filter(({ view }) => view.kind === "join");
  const levels = groupBy(joins, ({ from, to }) => commonParent(from.owner, to.owner));
  // From the outside in, since the sides of a composite's ports decide where its inside begins.
  for (const [level, own] of [...levels].sort(([a], [b]) => a.index - b.index)) {
    const nets = connectedGroups(own, ({ from, to }) => [from, to]).map((group) => readNet(level, group));
    orient(level, nets, schematic);
    for (const net of nets) schematic.nets.push(net);
  }
  return schematic;
}

/** While its symbol is not mirrored. */
function sideOfPin(port: ShownPort): Side | undefined {
  return port.owner.places[port.owner.pins.indexOf(port)]?.side;
}

function readNet(level: ShownPart, joins: ShownWire[]): PhysicalNet {
  const ports = [...new Set(joins.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a.owner.index - b.owner.index);
  const grounds = ports.filter(({ owner }) => owner.glyph?.role === "grounds" && owner.ports.length === 1);
  const ground = grounds.length === 1 && ports.length > 1 ? (grounds[0]?.owner ?? null) : null;
  const titles = [...new Set(joins.map(({ title }) => title))];
  if (titles.length > MAX_TITLE_LINES) titles.splice(MAX_TITLE_LINES, Infinity, "…");
  return { level, members: ports.filter(({ owner }) => owner !== ground), ground, title: titles.join("\n") };
}

/** Walks outwards from a source, and turns each part towards the net by which it is reached. */
function orient(level: ShownPart, nets: PhysicalNet[], { sides, shunts, firsts }: Schematic): void {
  const netOf = new Map(nets.flatMap((net) => net.members.map((port) => [port, net])));
  const waiting = new Set([...netOf.keys()].map(({ owner }) => owner).filter((owner) => owner !== level));
  const isGrounded = (port: ShownPort): boolean => !!netOf.get(port)?.ground;
  const isWalled = (port?: ShownPort): boolean => !!port && netOf.get(port)?.ground?.glyph === GLYPHS.fixed;
  const liveNets = (ports: ShownPort[]): PhysicalNet[] =>
    ports.flatMap((port) => (isGrounded(port) ? [] : (netOf.get(port) ?? [])));

  function isMirrored({ pins, glyph }: ShownPart, through: ShownPort | null): boolean {
    if (glyph?.places) return !!through && sideOfPin(through) === "end";
    // A spring and a damper on one wall then lie side by side.
    if (pins.length === 2 && pins.some(isWalled)) return false;
    if (through && pins.includes(through)) return through !== pins[0];
    if (pins.length < 2) return true;
    const grounded = pins.find(isGrounded);
    return grounded ? grounded !== pins[0] : glyph?.role === "drives";
  }

  function turn(part: ShownPart, through: ShownPort | null): PhysicalNet[] {
    waiting.delete(part);
    const first = isMirrored(part, through) ? "end" : "start";
    const starts = (port: ShownPort): boolean =>
      part.pins.includes(port) ? sideOfPin(port) === first : port === through;
    for (const port of part.ports) if (sides.has(port)) sides.set(port, starts(port) ? "start" : "end");
    const [live, other] = part.pins.toSorted((a, b) => Number(isGrounded(a)) - Number(isGrounded(b)));
    const ground = other && netOf.get(other)?.ground;
    const hangs = ground?.glyph === GLYPHS.ground && !part.glyph?.places;
    if (live && ground && hangs && liveNets([live]).length > 0) shunts.set(part, { live, ground });
    return liveNets(part.ports.toSorted((a, b) => Number(starts(a)) - Number(starts(b))));
  }

  function walk(first: PhysicalNet[]): void {
    const reached = new Set(first);
    for (const net of reached) {
      for (const port of net.members) {
        if (waiting.has(port.owner)) for (const next of turn(port.owner, port)) reached.add(next);
      }
    }
  }

  const lateness = ({ glyph, pins, ports }: ShownPart): number => {
    const drives = glyph?.role === "drives";
    const reasons = [
      drives && pins.length >= 2,
      isWalled(pins[0]),
      drives,
      liveNets(ports).length === 1 && !isWalled(pins[1]),
    ];
    return [...reasons, true].indexOf(true);
  };
  walk(liveNets(level.ports.filter((port) => sides.get(port) === "start")));
  for (const part of [...waiting].sort((a, b) => lateness(a) - lateness(b) || a.index - b.index)) {
    if (!waiting.has(part)) continue;
    firsts.add(part);
    walk(turn(part, null));
  }
}
