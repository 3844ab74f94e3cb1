// A part drawn as its symbol, with its name and values beside it.

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { centreOf, isNear, pathData } from "../layout/geometry.ts";
import { clip, fitValue, textWidth } from "../layout/text.ts";
import type { Point } from "../layout/types.ts";
import { FOLD_ROOM } from "../shell/folding.ts";
import { caption, valueNames } from "./box-shape.ts";
import { inkOf } from "./domains.ts";
import { type PartProps, PortMark } from "./part-box.tsx";
import { type DrawnSymbol, LABEL_LINE, LABEL_NAME_SIZE, LABEL_SIZE } from "./symbol-shape.ts";

/** The text keeps to the side of its label that the symbol is on. */
function alignment({ label, centre }: DrawnSymbol): { x: number; anchor: "start" | "middle" | "end" } {
  const middle = centreOf(label).x;
  if (isNear(middle, centre.x)) return { x: middle, anchor: "middle" };
  return middle > centre.x ? { x: label.x, anchor: "start" } : { x: label.x + label.width, anchor: "end" };
}

/** Where the button that unfolds it goes: beside its name. */
export function foldPlace(name: string, symbol: DrawnSymbol): Point {
  const { x, anchor } = alignment(symbol);
  const width = Math.min(textWidth(name, LABEL_NAME_SIZE), symbol.label.width - 2 * FOLD_ROOM);
  const offset = { start: width, middle: width / 2, end: -width - FOLD_ROOM }[anchor];
  return { x: x + offset + FOLD_ROOM / 2, y: symbol.label.y + LABEL_LINE / 2 };
}

export function PartSymbol({ part, symbol, drawing, name, live }: PartProps & { symbol: DrawnSymbol }): VNode {
  const { component } = part;
  const { label } = symbol;
  const { x, anchor } = alignment(symbol);
  const lineAt = (line: number): number => label.y + (line + 1) * LABEL_LINE - 2;

  const fixed = useMemo(() => {
    const { glyph, centre, along, across, leads, fork } = symbol;
    const turned = `matrix(${along.x} ${along.y} ${across.x} ${across.y} ${centre.x} ${centre.y})`;
    const ink = part.pins[0] ? inkOf(part.pins[0].view, drawing.domains) : "";
    return (
      <g>
        <title>{`${name}: ${caption(part)}`}</title>
        {leads.map((lead) => (
          <path key={lead} class={`lead ${inkOf(lead.view, drawing.domains)}`} d={pathData(lead.points)} />
        ))}
        <g class={`glyph ${ink}`} data-symbol={component.symbol}>
          {glyph.body && <path class="body" d={glyph.body} transform={turned} />}
          {glyph.lines && <path d={glyph.lines} transform={turned} />}
          {glyph.solid && <path class="solid" d={glyph.solid} transform={turned} />}
          {glyph.upright && <path d={glyph.upright} transform={`translate(${centre.x} ${centre.y})`} />}
        </g>
        {fork && <circle class={`junction ${ink}`} cx={fork.x} cy={fork.y} r={3} />}
        {part.ports.map((port) => port.view.kind === "data" && <PortMark key={port} port={port} drawing={drawing} />)}
        {label.width > 0 && (
          <text class="part-name" x={x} y={lineAt(0)}>
            {clip(part.name, label.width - (part.inside > 0 ? 2 * FOLD_ROOM : 0), LABEL_NAME_SIZE)}
          </text>
        )}
      </g>
    );
  }, [part]);

  const names = useMemo(() => valueNames(component), [component]);
  const shown = label.width > 0 ? live : undefined;
  return (
    <g data-part={name} class="symbol" text-anchor={anchor}>
      {fixed}
      {shown?.state && (
        <text class="symbol-state" x={x} y={lineAt(1)}>
          {clip(shown.state, label.width, LABEL_SIZE)}
        </text>
      )}
      {shown?.values.map((value, row) => {
        const fitted = fitValue(names[row] ?? "", value, label.width, LABEL_SIZE);
        return (
          <text key={names[row]} x={x} y={lineAt(row + (component.machine ? 2 : 1))} font-size={fitted.fontSize}>
            <tspan class="value-name">{fitted.name}</tspan> <tspan class="value">{fitted.value}</tspan>
          </text>
        );
      })}
    </g>
  );
}
