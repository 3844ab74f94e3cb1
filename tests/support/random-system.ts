// Seeded random systems as the views are told of them: nested parts, symbols, grounds, joins, signals and links.
// Nobody could solve their networks, but a diagram must draw them all the same.
import { GLYPHS } from "../../player/src/diagram/glyphs.ts";
import type { ComponentView, Endpoint, ModelView, PartView, PortView, WireView } from "../../web/src/view/index.ts";
import { Random } from "./random.ts";

const DOMAINS = ["v, i", "v, i", "v, i", "phi, tau", "mmf, flux"];

function randomComponent(random: Random, index: number): ComponentView {
  const symbol = random.pick([
    "",
    "",
    "ground",
    "fixed",
    ...random.several(5, 5, () => random.pick(Object.keys(GLYPHS))),
  ]);
  const name = (): string => "n".repeat(random.integer(1, 14));
  const pin = (domain: string): PortView => ({
    name: name(),
    kind: "physical",
    direction: "none",
    domain,
    accepts: [],
  });
  const other = (): PortView =>
    random.chance(0.25)
      ? pin(random.pick(DOMAINS))
      : {
          name: name(),
          kind: random.pick(["data", "signal"]),
          direction: random.pick(["in", "out"]),
          domain: "",
          accepts: [],
        };
  const domain = random.pick(DOMAINS);
  const isGround = GLYPHS[symbol]?.role === "grounds";
  const pins = isGround ? 1 : random.pick(symbol ? [0, 1, 2, 2, GLYPHS[symbol]?.places?.length ?? 2] : [0, 0, 3]);
  return {
    name: `C${index}`,
    title: "",
    symbol,
    role: "component",
    ports: [
      ...random.several(pins, pins, () => pin(domain)),
      ...random.several(0, isGround ? 0 : symbol ? 2 : 5, other),
    ],
    values: random.several(0, 3, () => ({ name: name(), kind: "quantity", isDuration: false })),
    machine: null,
  };
}

export function randomSystem(seed: number, partCount: number, nesting: number): ModelView {
  const random = new Random(seed);
  const components = random.several(6, 12, (index) => randomComponent(random, index));
  const parts: PartView[] = [];
  for (let index = 0; index < partCount; index++) {
    // Parts stand depth first, so a part's parent is the part before it or one around that.
    let parent = index - 1;
    while (parent >= 0 && !random.chance(nesting)) parent = parts[parent]?.parent ?? -1;
    const name = `${parts[parent] ? `${parts[parent]?.name}.` : ""}part${index}`;
    parts.push({ name, title: "", parent, component: random.integer(0, components.length - 1) });
  }
  const ports = parts.flatMap(({ component }, part) =>
    (components[component]?.ports ?? []).map((view, port) => ({ view, end: [part, port] as Endpoint })),
  );
  const wires = ports.flatMap(({ view, end }): WireView[] => {
    const peers = ports.filter(
      (peer) =>
        peer.end !== end &&
        peer.view.kind === view.kind &&
        peer.view.domain === view.domain &&
        peer.view.direction !== "out",
    );
    if (view.direction === "in" || peers.length === 0) return [];
    const kind = ({ data: "link", signal: "signal", physical: "join" } as const)[view.kind];
    return random.several(0, kind === "join" ? 1 : 2, () => ({
      kind,
      from: end,
      to: random.pick(peers).end,
      detail: "",
    }));
  });
  const unused = {
    title: "",
    seed: "1",
    end: 0,
    pace: { ns: 1, reason: "" },
    readOnly: false,
    hasNetwork: true,
    hasWaits: false,
    hasWorld: false,
  };
  return {
    ...unused,
    system: "S",
    platform: { isOn: false, isLeftOut: false, lanes: [], buses: [], measures: [] },
    notSimulated: [],
    messages: [],
    components,
    parts,
    wires,
    pushable: [],
    defaultPlots: [],
  };
}
