// One part: its name, its ports, and its state and first variables as they are now.

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { boxValues, type PartFrame } from "../../../web/src/view/index.ts";
import { clip, textWidth } from "../layout/text.ts";
import type { Direction } from "../layout/types.ts";
import { classes } from "../shell/context.ts";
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
  VALUE_WIDTH,
  valuesHeight,
} from "./box-shape.ts";
import type { DrawnPart, DrawnPort } from "./drawing.ts";

interface PartProps {
  part: DrawnPart;
  direction: Direction;
}

export function PartOutline({ part, selected }: { part: DrawnPart; selected: boolean }): VNode {
  return <rect class={classes("part", part.composite && "composite", selected && "selected")} {...part.rect} rx={8} />;
}

export function PartContent({ part, direction, name, live }: PartProps & { name: string; live?: PartFrame }): VNode {
  const { rect, component } = part;
  const portRow = (side: string): number =>
    direction === "down" && !part.composite && part.ports.some((port) => port.side === side) ? ROW_HEIGHT : 0;
  const top = rect.y + portRow("start");
  const left = rect.x + INSET;
  const room = (part.composite ? contentWidth(part) : rect.width) - 2 * INSET;
  const valuesTop = part.composite
    ? top + TITLE_HEIGHT + (component.machine ? STATE_HEIGHT : 0) - 4
    : rect.y + rect.height - portRow("end") - valuesHeight(component);
  const values = useMemo(() => boxValues(component).map((index) => component.values[index]?.name ?? ""), [component]);

  const fixed = useMemo(
    () => (
      <g>
        <title>{`${name}: ${caption(part)}`}</title>
        <text class="part-name" x={left} y={top + 19}>
          {clip(part.name, room, NAME_SIZE)}
        </text>
        <text class="part-caption" x={left} y={top + 32}>
          {clip(caption(part), room, PORT_SIZE)}
        </text>
        {values.length > 0 && !part.composite && (
          <path class="rule" d={`M${rect.x + 1} ${valuesTop}h${rect.width - 2}`} />
        )}
        {values.map((value, row) => (
          <text key={value} class="value-name" x={left} y={valuesTop + (row + 1) * ROW_HEIGHT}>
            {clip(value, room - VALUE_WIDTH, TEXT_SIZE)}
          </text>
        ))}
        {part.ports.map((port) => (
          <PortMark key={port.view.name} port={port} part={part} direction={direction} />
        ))}
      </g>
    ),
    [part],
  );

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
      {live?.values.map((text, row) => (
        <text key={values[row]} class="value" x={left + room} y={valuesTop + (row + 1) * ROW_HEIGHT}>
          {clip(text, Math.max(VALUE_WIDTH, room - textWidth(`${values[row]} `, TEXT_SIZE)), TEXT_SIZE)}
        </text>
      ))}
    </g>
  );
}

function PortMark({ port, part, direction }: PartProps & { port: DrawnPort }): VNode {
  const { x, y, view } = port;
  const atStart = port.side === "start";
  // A composite's wire goes on inside the box, so the name stands beside the wire.
  const label =
    direction === "right"
      ? { x: x + (atStart ? INSET : -INSET), y: y + (part.composite ? -5 : 3.5), anchor: atStart ? "start" : "end" }
      : { x: x + (part.composite ? 7 : 0), y: y + (atStart ? 15 : -8), anchor: part.composite ? "start" : "middle" };
  const style = `port ${view.kind} ${view.direction}`;
  return (
    <>
      {view.kind === "physical" ? (
        <rect class={style} x={x - 4} y={y - 4} width={8} height={8} />
      ) : (
        <circle class={style} cx={x} cy={y} r={4} />
      )}
      <text class={`port-name ${label.anchor}`} x={label.x} y={label.y}>
        {view.name}
      </text>
    </>
  );
}
