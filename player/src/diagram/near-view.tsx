// The parts that are in view, with their wires.

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { PartFrame } from "../../../web/src/view/index.ts";
import { overlaps } from "../layout/geometry.ts";
import type { Rect } from "../layout/types.ts";
import { useConnection } from "../shell/context.ts";
import { partName } from "../shell/parts.ts";
import type { Drawing } from "./drawing.ts";
import type { DrawnPart } from "./figures.ts";
import { PartBox, PartOutline } from "./part-box.tsx";
import { PartSymbol } from "./part-symbol.tsx";

interface NearViewProps {
  drawing: Drawing;
  parts: DrawnPart[];
  /** Null for all of it. */
  view: Rect | null;
  frames: PartFrame[];
  selected: number;
}

export function NearView({ drawing, parts, view, frames, selected }: NearViewProps): VNode {
  const { model } = useConnection();
  const scenery = useMemo(() => {
    const outlines = (open: boolean): VNode[] =>
      parts
        .filter((part) => part.open === open)
        .map((part) => <PartOutline key={part} part={part} selected={part.index === selected} />);
    const isInView = (rect: Rect): boolean => !view || overlaps(rect, view);
    return (
      <g>
        {outlines(true)}
        {outlines(false)}
        {drawing.wires
          .filter(({ bounds }) => isInView(bounds))
          .map((wire) => (
            <g key={wire} class={`wire ${wire.kind} ${wire.ink}`}>
              <title>{wire.title}</title>
              <path class="reach" d={wire.path} />
              <path class="line" d={wire.path} />
              {wire.arrow && <path class="arrow" d={wire.arrow} />}
            </g>
          ))}
        {drawing.junctions
          .filter((junction) => isInView({ ...junction, width: 0, height: 0 }))
          .map((junction) => (
            <circle key={junction} class={`junction ${junction.ink}`} cx={junction.x} cy={junction.y} r={3} />
          ))}
      </g>
    );
  }, [drawing, parts, view, selected]);
  const live = new Map(frames.map((frame) => [frame.part, frame]));
  return (
    <>
      {scenery}
      {parts.map((part) => {
        const props = { part, drawing, name: partName(model, part.index), live: live.get(part.index) };
        return part.symbol ? (
          <PartSymbol key={part} {...props} symbol={part.symbol} />
        ) : (
          <PartBox key={part} {...props} />
        );
      })}
    </>
  );
}
