// The measurements of a part's box, shared by its layout and its drawing.

import { boxValues, type ComponentView } from "../../../web/src/view/index.ts";
import { totalSpan } from "../layout/nested.ts";
import { textWidth } from "../layout/text.ts";
import type { Direction, Measure, Port } from "../layout/types.ts";

export const NAME_SIZE = 13;
export const TEXT_SIZE = 11;
export const PORT_SIZE = 10;
export const INSET = 10;
export const TITLE_HEIGHT = 40;
export const STATE_HEIGHT = 24;
export const ROW_HEIGHT = 16;
export const VALUE_WIDTH = textWidth("-0.0012345", TEXT_SIZE);
const MIN_WIDTH = 80;
const MAX_TEXT_WIDTH = 230;

export function caption({ title, component }: BoxContent): string {
  const name = title || component.title || component.name;
  return component.role === "component" ? name : `${name} · ${component.role}`;
}

export function portRoom(name: string, direction: Direction): { span: number; depth: number } {
  const width = textWidth(name, PORT_SIZE);
  return direction === "right" ? { span: ROW_HEIGHT + 2, depth: width } : { span: width + 14, depth: ROW_HEIGHT };
}

export function valuesHeight(component: ComponentView): number {
  const rows = boxValues(component).length;
  return rows === 0 ? 0 : rows * ROW_HEIGHT + 10;
}

function stateWidth({ machine }: ComponentView): number {
  if (!machine) return 0;
  const longest = machine.states.reduce((most, state) => Math.max(most, textWidth(state.label, TEXT_SIZE)), 0);
  const regions = machine.states.filter((state) => machine.states[state.parent]?.kind === "parallel").length;
  return longest * Math.max(regions, 1) + 20;
}

export interface BoxContent {
  name: string;
  title: string;
  component: ComponentView;
  composite: boolean;
}

/** The width that its name, state and values need. */
export function contentWidth(content: BoxContent): number {
  const { name, component } = content;
  const textWidths = [
    textWidth(name, NAME_SIZE),
    textWidth(caption(content), PORT_SIZE),
    stateWidth(component),
    ...boxValues(component).map((value) => textWidth(`${component.values[value]?.name} `, TEXT_SIZE) + VALUE_WIDTH),
  ];
  return Math.max(MIN_WIDTH, Math.min(Math.max(...textWidths), MAX_TEXT_WIDTH) + 2 * INSET);
}

export function measureBox(content: BoxContent, direction: Direction, start: Port[], end: Port[]): Measure {
  const { component, composite } = content;
  const width = contentWidth(content);
  const header = TITLE_HEIGHT + (component.machine ? STATE_HEIGHT : 0);
  const footer = valuesHeight(component);
  if (composite) return { width, height: header + footer, header: header + footer - 8, footer: 0 };
  const depth = (ports: Port[]): number => ports.reduce((most, port) => Math.max(most, port.depth), 0);
  if (direction === "down") return { width, height: depth(start) + header + footer + depth(end), header, footer };
  const below = footer + 4;
  return {
    width: Math.max(width, depth(start) + depth(end) + 3 * INSET),
    height: header + Math.max(totalSpan(start), totalSpan(end)) + below,
    header,
    footer: below,
  };
}
