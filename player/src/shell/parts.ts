// Small questions about a model's parts, and which of them is selected.

import { useMemo, useState } from "preact/hooks";
import type { ComponentView, Endpoint, ModelView } from "../../../web/src/view/index.ts";

const NO_COMPONENT: ComponentView = {
  name: "",
  title: "",
  symbol: "",
  role: "component",
  ports: [],
  values: [],
  machine: null,
};

export function componentOf(model: ModelView, part: number): ComponentView {
  return model.components[model.parts[part]?.component ?? -1] ?? NO_COMPONENT;
}

export function partName(model: ModelView, part: number): string {
  return model.parts[part]?.name ?? "";
}

export function portPath(model: ModelView, [part, port]: Endpoint): string {
  return `${partName(model, part)}.${componentOf(model, part).ports[port]?.name}`;
}

export function partsWhere(model: ModelView, test: (component: ComponentView) => boolean): number[] {
  const passing = model.components.map(test);
  return model.parts.flatMap((part, index) => (passing[part.component] ? [index] : []));
}

export function partsWithMachines(model: ModelView): number[] {
  return partsWhere(model, (component) => component.machine !== null);
}

export function partsWithInputs(model: ModelView): number[] {
  return partsWhere(model, (component) => component.ports.some((port) => port.accepts.length > 0));
}

export interface Selection {
  machines: number[];
  selected: number;
  /** The last part selected that has a machine. */
  machinePart: number | undefined;
  select(part: number): void;
}

/** It goes by names, so that it outlasts an edit of the model. */
export function useSelection(model: ModelView): Selection {
  const machines = useMemo(() => partsWithMachines(model), [model]);
  const [names, setNames] = useState({ part: "", machine: "" });
  return useMemo(() => {
    const named = model.parts.findIndex(({ name }) => name === names.part);
    return {
      machines,
      selected: named >= 0 ? named : (machines[0] ?? 0),
      machinePart: machines.find((part) => partName(model, part) === names.machine) ?? machines[0],
      select(part) {
        const name = partName(model, part);
        setNames((old) => ({ part: name, machine: machines.includes(part) ? name : old.machine }));
      },
    };
  }, [model, names]);
}
