// What a diagram shows of a model when some composites are folded.

import type { ComponentView, Endpoint, ModelView, PortView, WireView } from "../../../web/src/view/index.ts";
import { must } from "../layout/collections.ts";
import { commonParent } from "../layout/segments.ts";
import { componentOf, partName, portPath } from "../shell/parts.ts";
import { GLYPHS, type Glyph, type Place, place, placesAlong } from "./glyphs.ts";

export interface ShownPart {
  /** -1 for the system. */
  index: number;
  name: string;
  title: string;
  component: ComponentView;
  parent: ShownPart | null;
  /** The number of parts in it, at any depth. */
  inside: number;
  /** It shows the parts in it. */
  open: boolean;
  /** Null for a box. */
  glyph: Glyph | null;
  /** Its component's, then those that stand for ports inside it. */
  ports: ShownPort[];
  /** The ports at the ends of its symbol, and where each of them is. */
  pins: ShownPort[];
  places: Place[];
}

export interface ShownPort {
  owner: ShownPart;
  view: PortView;
  wired: boolean;
}

export interface ShownWire {
  view: WireView;
  title: string;
  from: ShownPort;
  to: ShownPort;
}

export interface Shown {
  system: ShownPart;
  parts: ShownPart[];
  /** For each part of the model: itself, or the folded composite that hides it. */
  holders: ShownPart[];
  /** Each join is between two parts of one composite, or between the composite and a part of it. */
  wires: ShownWire[];
}

/** A symbol has no room for more ports beside its pins. */
const MAX_OTHER_PORTS = 4;
const MAX_SIGNALS_A_SIDE = 2;

export function show(model: ModelView, folded: ReadonlySet<number>): Shown {
  const inside = model.parts.map(() => 0);
  for (const [index, { parent }] of [...model.parts.entries()].reverse()) {
    if (parent >= 0) inside[parent] = (inside[parent] ?? 0) + (inside[index] ?? 0) + 1;
  }
  const createPart = (index: number, parent: ShownPart | null): ShownPart => {
    const { name = "", title = "" } = model.parts[index] ?? {};
    const count = inside[index] ?? model.parts.length;
    const part: ShownPart = {
      index,
      name: name.slice(name.lastIndexOf(".") + 1),
      title,
      component: componentOf(model, index),
      parent,
      inside: count,
      open: count > 0 && !folded.has(index),
      glyph: null,
      ports: [],
      pins: [],
      places: [],
    };
    part.ports = part.component.ports.map((view) => ({ owner: part, view, wired: false }));
    return part;
  };
  const system = createPart(-1, null);
  const holders: ShownPart[] = [];
  for (const [index, { parent }] of model.parts.entries()) {
    const around = holders[parent] ?? system;
    holders.push(around.open ? createPart(index, around) : around);
  }
  const parts = [...new Set(holders)];
  const wires = showWires(model, holders);
  for (const port of wires.flatMap(({ from, to }) => [from, to])) port.wired = true;
  for (const part of parts) chooseSymbol(part);
  return { system, parts, holders, wires };
}

function chooseSymbol(part: ShownPart): void {
  const glyph = GLYPHS[part.component.symbol];
  if (!glyph || part.open) return;
  const physical = part.ports.filter(({ view }) => view.kind === "physical");
  const { pins, places } = physical.length > 0 ? physicalPins(physical, glyph) : signalPins(part.ports, glyph);
  if (pins.length === 0 || part.ports.length > pins.length + MAX_OTHER_PORTS) return;
  Object.assign(part, { glyph, pins, places });
}

type Pins = Pick<ShownPart, "pins" | "places">;

function physicalPins(ports: ShownPort[], glyph: Glyph): Pins {
  const places = glyph.places ?? [place("start", glyph.reach), place("end", glyph.reach)];
  const fitting = glyph.places ? ports : ports.filter(({ view }) => view.domain === ports[0]?.view.domain);
  return { pins: fitting.slice(0, places.length), places: places.slice(0, fitting.length) };
}

/** A block takes its inputs on one side and gives its outputs on the other. */
function signalPins(ports: ShownPort[], glyph: Glyph): Pins {
  const going = (direction: PortView["direction"]): ShownPort[] =>
    ports.filter(({ view }) => view.kind === "signal" && view.direction === direction).slice(0, MAX_SIGNALS_A_SIDE);
  const [inputs, outputs] = [going("in"), going("out")];
  return {
    pins: [...inputs, ...outputs],
    places: [...placesAlong("start", glyph, inputs.length), ...placesAlong("end", glyph, outputs.length)],
  };
}

function showWires(model: ModelView, holders: ShownPart[]): ShownWire[] {
  const wires: ShownWire[] = [];
  const holderOf = ([part]: Endpoint): ShownPart => holders[part] as ShownPart;
  const viewOf = ([part, port]: Endpoint): PortView => componentOf(model, part).ports[port] as PortView;
  const pathOf = (end: Endpoint): string => portPath(model, end);
  const isHidden = (end: Endpoint): boolean => holderOf(end).index !== end[0];
  const addPort = (owner: ShownPart, view: PortView, name: string): ShownPort => {
    const port = { owner, view: { ...view, name }, wired: false };
    owner.ports.push(port);
    return port;
  };

  const standIns = new Map<string, ShownPort>();
  function portAt(end: Endpoint): ShownPort {
    const holder = holderOf(end);
    if (!isHidden(end)) return holder.ports[end[1]] as ShownPort;
    const name = pathOf(end).slice(partName(model, holder.index).length + 1);
    if (!standIns.has(String(end))) standIns.set(String(end), addPort(holder, viewOf(end), name));
    return must(standIns, String(end));
  }

  const gates = new Map<ShownPort, ShownPort>();
  function lifted(wire: ShownWire, port: ShownPort, level: ShownPart): ShownPort {
    const { parent } = port.owner;
    if (port.owner === level || parent === level || !parent) return port;
    if (!gates.has(port)) {
      gates.set(port, addPort(parent, port.view, ""));
      wires.push({ ...wire, from: port, to: must(gates, port) });
    }
    return lifted(wire, must(gates, port), level);
  }

  for (const view of model.wires) {
    const ends = [view.from, view.to];
    if (holderOf(view.from) === holderOf(view.to) && ends.some(isHidden)) continue;
    const title = `${ends.map(pathOf).join(view.kind === "join" ? " — " : " → ")}${view.detail && `\n${view.detail}`}`;
    const wire = { view, title, from: portAt(view.from), to: portAt(view.to) };
    if (view.kind === "join") {
      const level = commonParent(wire.from.owner, wire.to.owner);
      wires.push({ ...wire, from: lifted(wire, wire.from, level), to: lifted(wire, wire.to, level) });
    } else {
      wires.push(wire);
    }
  }
  return wires;
}
