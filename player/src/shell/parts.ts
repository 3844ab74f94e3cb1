// Small questions about a model's parts.

import type { ComponentView, ModelView } from "../../../web/src/view/index.ts";

const NO_COMPONENT: ComponentView = { name: "", title: "", role: "component", ports: [], values: [], machine: null };

export function componentOf(model: ModelView, part: number): ComponentView {
  return model.components[model.parts[part]?.component ?? -1] ?? NO_COMPONENT;
}

export function partName(model: ModelView, part: number): string {
  return model.parts[part]?.name ?? "";
}

export function partsWhere(model: ModelView, test: (component: ComponentView) => boolean): number[] {
  const passing = model.components.map(test);
  return model.parts.flatMap((part, index) => (passing[part.component] ? [index] : []));
}

export function partsWithMachines(model: ModelView): number[] {
  return partsWhere(model, (component) => component.machine !== null);
}
