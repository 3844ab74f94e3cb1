// The diagram of parts. Only what is in view is drawn, and from far away only as coloured blocks.

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type FaultsFrame, type Frame, grouped } from "../../../web/src/view/index.ts";
import { holds, overlaps } from "../layout/geometry.ts";
import type { Point } from "../layout/types.ts";
import { cameraTransform, visibleRect } from "../shell/camera.ts";
import { useCanvas } from "../shell/canvas.ts";
import { useConnection, useFocus } from "../shell/context.ts";
import { partsSubject } from "../shell/drawings.ts";
import { FoldAllButton, FoldButtons, type FoldHandle, FoldMarks } from "../shell/fold-buttons.tsx";
import { MAX_LABELLED } from "../shell/folding.ts";
import { Panel } from "../shell/panel.tsx";
import { partName } from "../shell/parts.ts";
import { Viewport, ZoomButtons } from "../shell/viewport.tsx";
import { Dots, type DotsFrame } from "./dots.tsx";
import type { Drawing } from "./drawing.ts";
import { FarView } from "./far-view.tsx";
import { FaultBar, type FaultTarget, linkAt } from "./fault-bar.tsx";
import { FaultMarks } from "./fault-marks.tsx";
import { Journeys } from "./journeys.ts";
import { NearView } from "./near-view.tsx";
import { foldPlace as placeInBox } from "./part-box.tsx";
import { foldPlace as placeBySymbol } from "./part-symbol.tsx";
import { usePeek } from "./peek.ts";

const MAX_COLOURED_PARTS = 5000;
/** A click this many pixels from a link is on it. */
const LINK_REACH = 7;
const NO_DRAWING: Drawing = {
  width: 0,
  height: 0,
  direction: "right",
  domains: new Map(),
  parts: [],
  holders: [],
  wires: [],
  junctions: [],
};

interface DiagramProps {
  frame: DotsFrame & Pick<Frame, "parts" | "overview"> & { /** Null when nothing runs. */ faults: FaultsFrame | null };
  selected: number;
  onSelect(part: number): void;
}

export function Diagram({ frame, selected, onSelect }: DiagramProps): VNode {
  const { model } = useConnection();
  const canvas = useCanvas(partsSubject(model), NO_DRAWING);
  const { body, size, drawing, control, folding } = canvas;
  const journeys = useMemo(() => new Journeys(model, drawing), [drawing]);
  const peek = usePeek(frame, journeys, control.camera, body.ref);
  const camera = peek?.camera ?? control.camera;
  const large = drawing.parts.length > MAX_LABELLED;
  const view = useMemo(() => visibleRect(camera, peek?.rect ?? size), [camera, size]);
  const inView = useMemo(
    () => (large ? drawing.parts.filter((part) => overlaps(part.rect, view)) : drawing.parts),
    [drawing, large && view],
  );
  const indices = useMemo(() => [...new Set(inView.map((part) => part.index))], [inView]);
  const far = indices.length > MAX_LABELLED;
  useFocus({ parts: far ? [] : indices, overview: far && model.parts.length <= MAX_COLOURED_PARTS });

  // A part that is chosen in another panel comes into view. One that is clicked here is in view already.
  const known = useRef(partName(model, selected));
  useLayoutEffect(() => {
    if (known.current !== partName(model, selected)) canvas.reveal([selected]);
    known.current = partName(model, selected);
  }, [selected]);

  const [target, setTarget] = useState<FaultTarget | null>(null);
  useLayoutEffect(() => setTarget(null), [model]);

  function pick(point: Point): void {
    const hit = inView.findLast((part) => holds(part.rect, point));
    // A link inside a composite lies over it.
    const link = hit && !hit.open ? undefined : linkAt(drawing, point, LINK_REACH / camera.scale);
    const isLow = point.y * camera.scale + camera.y > size.height / 2;
    setTarget(link ? { link, isLow } : hit ? { part: hit.index, isLow } : null);
    if (link || !hit) return;
    known.current = partName(model, hit.index);
    onSelect(hit.index);
  }

  const handles = useMemo(
    () =>
      (far ? [] : inView.filter((part) => part.inside > 0)).map(
        (part): FoldHandle => ({
          node: part.index,
          name: partName(model, part.index),
          open: part.open,
          at: part.symbol ? placeBySymbol(part.name, part.symbol) : placeInBox(part, drawing.direction),
        }),
      ),
    [inView],
  );
  const legend = [...drawing.domains.values()];
  if (drawing.wires.some(({ kind }) => kind === "signal")) legend.push({ name: "signal", style: "ink-signal" });

  return (
    <Panel area="diagram" title="Diagram" tools={<ZoomButtons control={control} />}>
      <div {...body}>
        <Viewport label="Parts and links" control={control} onPick={pick} floating={peek?.rect}>
          <svg class="drawing" aria-hidden="true">
            <g transform={cameraTransform(camera)}>
              {far ? (
                <FarView drawing={drawing} states={frame.overview} />
              ) : (
                <NearView
                  drawing={drawing}
                  parts={inView}
                  view={large ? view : null}
                  frames={frame.parts}
                  selected={selected}
                />
              )}
              {frame.faults && <FaultMarks drawing={drawing} faults={frame.faults} target={target} labelled={!far} />}
              <FoldMarks handles={handles} />
            </g>
          </svg>
          <Dots journeys={journeys} frame={frame} camera={camera} />
          <FoldButtons handles={handles} camera={camera} size={size} onToggle={folding.toggle} />
        </Viewport>
        {target && frame.faults && !model.readOnly && (
          <FaultBar target={target} faults={frame.faults} onClose={() => setTarget(null)} />
        )}
      </div>
      {(model.parts.length > MAX_LABELLED || folding.exists || model.hasNetwork) && (
        <div class="panel-foot drawing-foot">
          {legend.map(({ name, style }) => (
            <span key={name} class={`legend ${style}`}>
              {name}
            </span>
          ))}
          {large && (
            <span>
              {grouped(indices.length)} parts in view{frame.overview.length > 0 && ", coloured by state"}
              {far && ". Zoom in to read them."}
            </span>
          )}
          <FoldAllButton folding={folding} />
        </div>
      )}
    </Panel>
  );
}
