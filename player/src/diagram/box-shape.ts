// The measurements of a part's box, shared by its layout and its drawing.

import { boxValues, type ComponentView, counted } from "../../../web/src/view/index.ts";
import { most } from "../layout/collections.ts";
import { totalSpan } from "../layout/nested.ts";
import { textWidth } from "../layout/text.ts";
import type { Direction, Measure, Port } from "../layout/types.ts";
import { FOLD_ROOM } from "../shell/folding.ts";
import type { ShownPart, ShownPort } from "./shown.ts";

export const NAME_SIZE = 13;
export const TEXT_SIZE = 11;
export const PORT_SIZE = 10;
export const INSET = 10;
export const TITLE_HEIGHT = 40;
export const STATE_HEIGHT = 24;
export const ROW_HEIGHT = 16;
const VALUE_WIDTH = textWidth("-0.0012345", TEXT_SIZE);
const MIN_WIDTH = 80;
const MAX_TEXT_WIDTH = 230;

type BoxContent = Omit<ShownPart, "ports">;

export function caption({ title, component, inside, open }: BoxContent): string {
  const role = component.role !== "component" && component.role;
  const hidden = inside > 0 && !open && counted(inside, "part");
  return [title || component.title || component.name, role, hidden].filter(Boolean).join(" · ");
}

/** A symbol has places of its own for its ports, and does not name them. */
export function portRoom({ owner, view }: ShownPort, direction: Direction): { span: number; depth: number } {
  if (owner.glyph) return { span: 0, depth: 0 };
  const width = textWidth(view.name, PORT_SIZE);
  if (direction === "right") return { span: ROW_HEIGHT + 2, depth: width };
  // An open composite's wire goes on inside the box, so the name stands to one side of it.
  return { span: (owner.open ? 2 * width : width) + 14, depth: ROW_HEIGHT };
}

export function valueNames(component: ComponentView): string[] {
  return boxValues(component).map((index) => component.values[index]?.name ?? "");
}

export function valuesHeight(component: ComponentView): number {
  const rows = boxValues(component).length;
  return rows === 0 ? 0 : rows * ROW_HEIGHT + 10;
}

export function stateWidth({ machine }: ComponentView): number {
  if (!machine) return 0;
  const longest = most(machine.states, (state) => textWidth(state.label, TEXT_SIZE));
  const regions = machine.states.filter((state) => machine.states[state.parent]?.kind === "parallel").length;
  return longest * Math.max(regions, 1) + 20;
}

/** The width that its name, state and values need. */
export function contentWidth(content: BoxContent): number {
  const { name, component, inside } = content;
  const textWidths = [
    textWidth(name, NAME_SIZE) + (inside > 0 ? FOLD_ROOM : 0),
    textWidth(caption(content), PORT_SIZE),
    stateWidth(component),
    ...valueNames(component).map((value) => textWidth(`${value} `, TEXT_SIZE) + VALUE_WIDTH),
  ];
  return Math.max(MIN_WIDTH, Math.min(Math.max(...textWidths), MAX_TEXT_WIDTH) + 2 * INSET);
}

export function measureBox(content: BoxContent, direction: Direction, start: Port[], end: Port[]): Measure {
  const { component, open } = content;
  const width = contentWidth(content);
  const header = TITLE_HEIGHT + (component.machine ? STATE_HEIGHT : 0);
  const footer = valuesHeight(component);
  if (open) return { width, height: header + footer, header: header + footer - 2 };
  const depth = (ports: Port[]): number => most(ports, (port) => port.depth);
  if (direction === "down") return { width, height: depth(start) + header + footer + depth(end) };
  const below = footer + 4;
  return {
    width: Math.max(width, depth(start) + depth(end) + 3 * INSET),
    height: header + Math.max(totalSpan(start), totalSpan(end)) + below,
    header,
    footer: below,
  };
}
