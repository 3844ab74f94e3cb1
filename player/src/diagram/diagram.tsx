// The diagram of parts. Only what is in view is drawn, and from far away only as coloured blocks.

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Frame, grouped } from "../../../web/src/view/index.ts";
import { overlaps } from "../layout/curves.ts";
import type { Point, Rect } from "../layout/types.ts";
import { NO_SIZE, useCanvas } from "../shell/canvas.ts";
import { useConnection, useFocus } from "../shell/context.ts";
import { MAX_LABELLED_PARTS, partsDrawer } from "../shell/drawings.ts";
import { Panel } from "../shell/panel.tsx";
import { partName } from "../shell/parts.ts";
import { cameraTransform, Viewport, visibleRect, ZoomButtons } from "../shell/viewport.tsx";
import { Dots, type DotsFrame } from "./dots.tsx";
import type { Drawing, DrawnPart } from "./drawing.ts";
import { PartContent, PartOutline } from "./part-box.tsx";

const MAX_COLOURED_PARTS = 5000;
const STATE_COLOURS = 6;
const NO_DRAWING: Drawing = { width: 0, height: 0, direction: "right", parts: [], wires: [], junctions: [] };

type DiagramFrame = DotsFrame & Pick<Frame, "parts" | "overview">;

interface DiagramProps {
  frame: DiagramFrame;
  selected: number;
  onSelect(part: number): void;
}

export function Diagram({ frame, selected, onSelect }: DiagramProps): VNode {
  const { model } = useConnection();
  const large = model.parts.length > MAX_LABELLED_PARTS;
  const { body, size, drawing, control } = useCanvas(partsDrawer(model), NO_DRAWING);
  const { camera } = control;
  const view = useMemo(() => visibleRect(camera, size), [camera, size]);
  const inView = useMemo(
    () => (large ? drawing.parts.filter((part) => overlaps(part.rect, view)) : drawing.parts),
    [drawing, large && view],
  );
  const far = inView.length > MAX_LABELLED_PARTS;
  useFocus({
    parts: far ? [] : inView.map((part) => part.index),
    overview: far && model.parts.length <= MAX_COLOURED_PARTS,
  });

  function pick(point: Point): void {
    const hit = inView.findLast((part) => overlaps(part.rect, { ...point, ...NO_SIZE }));
    if (hit) onSelect(hit.index);
  }

  return (
    <Panel area="diagram" title="Diagram" tools={<ZoomButtons control={control} />}>
      <div {...body}>
        <Viewport label="Parts and links" control={control} onPick={pick}>
          <svg class="drawing" aria-hidden="true">
            <g transform={cameraTransform(camera)}>
              {far ? (
                <FarView drawing={drawing} states={frame.overview} />
              ) : (
                <NearView
                  drawing={drawing}
                  parts={inView}
                  view={large ? view : null}
                  frame={frame}
                  selected={selected}
                />
              )}
            </g>
          </svg>
          <Dots drawing={drawing} frame={frame} camera={camera} />
        </Viewport>
      </div>
      {large && (
        <p class="panel-foot">
          {grouped(inView.length)} parts in view{frame.overview.length > 0 && ", coloured by state"}
          {far && ". Zoom in to read them."}
        </p>
      )}
    </Panel>
  );
}

interface NearViewProps {
  drawing: Drawing;
  parts: DrawnPart[];
  view: Rect | null;
  frame: DiagramFrame;
  selected: number;
}

function NearView({ drawing, parts, view, frame, selected }: NearViewProps): VNode {
  const { model } = useConnection();
  const scenery = useMemo(() => {
    const outlines = (composite: boolean): VNode[] =>
      parts
        .filter((part) => part.composite === composite)
        .map((part) => <PartOutline key={part.index} part={part} selected={part.index === selected} />);
    const wires = drawing.wires.filter((wire) => !view || overlaps(wire.bounds, view));
    return (
      <g>
        {outlines(true)}
        {wires.map((wire) => (
          <g key={wire} class={`wire ${wire.kind}`}>
            <title>{wire.title}</title>
            <path class="reach" d={wire.path} />
            <path class="line" d={wire.path} />
            {wire.arrow && <path class="arrow" d={wire.arrow} />}
          </g>
        ))}
        {drawing.junctions.map((junction) => (
          <circle key={junction} class="junction" cx={junction.x} cy={junction.y} r={4} />
        ))}
        {outlines(false)}
      </g>
    );
  }, [drawing, parts, view, selected]);
  const live = new Map(frame.parts.map((part) => [part.part, part]));
  return (
    <>
      {scenery}
      {parts.map((part) => (
        <PartContent
          key={part.index}
          part={part}
          direction={drawing.direction}
          name={partName(model, part.index)}
          live={live.get(part.index)}
        />
      ))}
    </>
  );
}

function FarView({ drawing, states }: { drawing: Drawing; states: number[] }): VNode {
  const blocks = useMemo(
    () =>
      drawing.parts.map(
        ({ rect }) => `M${Math.round(rect.x)} ${Math.round(rect.y)}h${rect.width}v${rect.height}h${-rect.width}z`,
      ),
    [drawing],
  );
  const lines = useMemo(
    () =>
      [...drawing.wires.map((wire) => wire.path), ...blocks.filter((_, part) => drawing.parts[part]?.composite)].join(
        "",
      ),
    [drawing],
  );
  const fills = useMemo(() => {
    const paths = new Array<string>(STATE_COLOURS + 1).fill("");
    for (const { index, composite } of drawing.parts) {
      const state = states[index] ?? -1;
      if (!composite) paths[state < 0 ? STATE_COLOURS : state % STATE_COLOURS] += blocks[index] ?? "";
    }
    return paths.map((path, colour) => ({ path, style: `far-block colour-${colour}` }));
  }, [drawing, states.join()]);
  return (
    <>
      <path class="far-lines" d={lines} />
      {fills.map(({ path, style }) => (
        <path key={style} class={style} d={path} />
      ))}
    </>
  );
}
