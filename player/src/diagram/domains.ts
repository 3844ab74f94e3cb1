// The physical domains of a model: what each is called, and its colour.

import type { ModelView, PortView } from "../../../web/src/view/index.ts";

export interface Domain {
  name: string;
  /** The class that gives its ink. */
  style: string;
}

/** By the members of their connectors. */
const LIBRARIES = new Map([
  ["v, i", "electrical"],
  ["s, f", "translational"],
  ["phi, tau", "rotational"],
  ["T, Q", "thermal"],
  ["p, q", "hydraulic"],
]);
const OWN_COLOURS = 4;

/** A connector of the model's own goes by its members. */
export function domainsOf(model: ModelView): Map<string, Domain> {
  const members = new Set(model.components.flatMap(({ ports }) => ports.flatMap(({ domain }) => domain || [])));
  let own = 0;
  const describe = (domain: string): Domain => {
    const library = LIBRARIES.get(domain);
    return { name: library ?? domain, style: `ink-${library ?? own++ % OWN_COLOURS}` };
  };
  return new Map([...members].map((domain) => [domain, describe(domain)]));
}

export function inkOf(port: PortView, domains: Map<string, Domain>): string {
  return domains.get(port.domain)?.style ?? `ink-${port.kind}`;
}
