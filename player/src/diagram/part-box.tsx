// A part drawn as a box: its name, its ports, and its state and first variables as they are now.

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { PartFrame } from "../../../web/src/view/index.ts";
import { clip, fitValue, textWidth } from "../layout/text.ts";
import type { Direction, Point, Side } from "../layout/types.ts";
import { classes } from "../shell/context.ts";
import { FOLD_ROOM } from "../shell/folding.ts";
import {
  caption,
  contentWidth,
  INSET,
  NAME_SIZE,
  PORT_SIZE,
  ROW_HEIGHT,
  STATE_HEIGHT,
  TEXT_SIZE,
  TITLE_HEIGHT,
  valueNames,
  valuesHeight,
} from "./box-shape.ts";
import { inkOf } from "./domains.ts";
import type { Drawing } from "./drawing.ts";
import type { DrawnPart, DrawnPort } from "./figures.ts";

export interface PartProps {
  part: DrawnPart;
  drawing: Drawing;
  /** Its whole path. */
  name: string;
  live?: PartFrame;
}

export function PartOutline({ part, selected }: { part: DrawnPart; selected: boolean }): VNode {
  const shape = part.symbol ? "bare" : part.open && "composite";
  return <rect data-node={part.index} class={classes("part", shape, selected && "selected")} {...part.rect} rx={8} />;
}

/** The room that the names of its ports take at its top or its bottom. */
function portRow({ open, ports }: DrawnPart, side: Side, direction: Direction): number {
  return direction === "down" && !open && ports.some((port) => port.side === side) ? ROW_HEIGHT : 0;
}

/** Where the button that folds it goes: before its name. */
export function foldPlace(part: DrawnPart, direction: Direction): Point {
  return { x: part.rect.x + INSET + 5, y: part.rect.y + portRow(part, "start", direction) + 14.5 };
}

export function PartBox({ part, drawing, name, live }: PartProps): VNode {
  const { rect, component } = part;
  const { direction } = drawing;
  const top = rect.y + portRow(part, "start", direction);
  const left = rect.x + INSET;
  const room = (part.open ? contentWidth(part) : rect.width) - 2 * INSET;
  const valuesTop = part.open
    ? top + TITLE_HEIGHT + (component.machine ? STATE_HEIGHT : 0) - 4
    : rect.y + rect.height - portRow(part, "end", direction) - valuesHeight(component);
  const names = useMemo(() => valueNames(component), [component]);

  const fixed = useMemo(() => {
    const indent = part.inside > 0 ? FOLD_ROOM : 0;
    return (
      <g>
        <title>{`${name}: ${caption(part)}`}</title>
        <text class="part-name" x={left + indent} y={top + 19}>
          {clip(part.name, room - indent, NAME_SIZE)}
        </text>
        <text class="part-caption" x={left} y={top + 33}>
          {clip(caption(part), room, PORT_SIZE)}
        </text>
        {names.length > 0 && !part.open && <path class="rule" d={`M${rect.x + 1} ${valuesTop}h${rect.width - 2}`} />}
        {part.ports.map((port) => (
          <>
            <PortMark port={port} drawing={drawing} />
            <PortName port={port} besideWire={part.open} direction={direction} />
          </>
        ))}
      </g>
    );
  }, [part]);

  const state = clip(live?.state ?? "", room - 16, TEXT_SIZE);
  return (
    <g data-part={name}>
      {fixed}
      {state && (
        <g class="state-pill" transform={`translate(${left} ${top + TITLE_HEIGHT})`}>
          <rect width={textWidth(state, TEXT_SIZE) + 16} height={19} rx={9.5} />
          <text x={8} y={13.5}>
            {state}
          </text>
        </g>
      )}
      {names.map((valueName, row) => {
        const fitted = fitValue(valueName, live?.values[row] ?? "", room, TEXT_SIZE);
        const y = valuesTop + (row + 1) * ROW_HEIGHT;
        return (
          <g key={valueName} font-size={fitted.fontSize}>
            <text class="value-name" x={left} y={y}>
              {fitted.name}
            </text>
            {live && (
              <text class="value" text-anchor="end" x={left + room} y={y}>
                {fitted.value}
              </text>
            )}
          </g>
        );
      })}
    </g>
  );
}

export function PortMark({ port: { x, y, view }, drawing }: { port: DrawnPort; drawing: Drawing }): VNode {
  const style = `port ${view.kind} ${view.direction} ${inkOf(view, drawing.domains)}`;
  return view.kind === "physical" ? (
    <rect class={style} x={x - 4} y={y - 4} width={8} height={8} />
  ) : (
    <circle class={style} cx={x} cy={y} r={4} />
  );
}

function PortName({
  port,
  besideWire,
  direction,
}: {
  port: DrawnPort;
  besideWire: boolean;
  direction: Direction;
}): VNode {
  const { x, y, view } = port;
  const atStart = port.side === "start";
  const place =
    direction === "right"
      ? { x: x + (atStart ? INSET : -INSET), y: y + (besideWire ? -5 : 3.5), anchor: atStart ? "start" : "end" }
      : { x: x + (besideWire ? 6 : 0), y: y + (atStart ? 15 : -8), anchor: besideWire ? "start" : "middle" };
  return (
    <text class={`port-name ${place.anchor}`} x={place.x} y={place.y}>
      {view.name}
    </text>
  );
}
