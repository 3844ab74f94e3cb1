// The plots, over one time axis.

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Frame, formatTime } from "../../../web/src/view/index.ts";
import { useConnection, useFocus, useSize } from "../shell/context.ts";
import { Empty, Panel } from "../shell/panel.tsx";
import { ZoomButtons } from "../shell/viewport.tsx";
import { AddPlot } from "./add-plot.tsx";
import { type Range, zoomRange } from "./axes.ts";
import { axisWidthFor, PLOT_COLOURS, Plot, TimeAxis } from "./plot.tsx";

export function Plots({ frame, theme }: { frame: Frame; theme: string }): VNode {
  const { model } = useConnection();
  const [body, size] = useSize<HTMLDivElement>();
  const [zoomed, setZoomed] = useState<Range | null>(null);
  const [cursor, setCursor] = useState<number | null>(null);
  // While the run is back in time the axis stays still, so that the scrubber is easy to follow.
  const whole: Range = [0, Math.max(frame.reached, Math.min(model.pace.ns, model.end), 10)];
  const chosen = zoomed && zoomed[0] < whole[1] ? zoomed : null;
  const range = chosen ?? whole;
  useFocus({ plotRange: chosen, plotColumns: Math.max(Math.round((size?.width ?? 600) - 100), 50) });

  const zoom = (factor: number, about = Math.min(Math.max(frame.now, range[0]), range[1])): void =>
    setZoomed(zoomRange(range, factor, about, whole));

  function onWheel(event: WheelEvent): void {
    const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
    const span = range[1] - range[0];
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      zoom(event.deltaY < 0 ? 1.25 : 0.8, cursor ?? undefined);
    } else if (chosen && sideways !== 0) {
      event.preventDefault();
      const shift = (sideways / (size?.width ?? 600)) * span;
      setZoomed(zoomRange([range[0] + shift, range[1] + shift], 1, range[0] + shift, whole));
    }
  }

  const names = frame.plots.map((plot) => plot.name);
  const axisWidth = axisWidthFor(frame.plots, size?.width ?? 600);
  const adder = useMemo(() => <AddPlot plotted={names} />, [names.join()]);
  const tools = (
    <>
      {cursor !== null && <span class="tally cursor-time">at {formatTime(cursor)}</span>}
      {adder}
      <ZoomButtons control={{ zoom, fit: () => setZoomed(null), fitted: chosen === null }} />
    </>
  );
  return (
    <Panel area="plots" title="Plots" tools={tools}>
      <div class="panel-body plot-list" ref={body} onWheel={onWheel} data-range={range.join(" ")}>
        {names.length === 0 && <Empty>Add a plot of any state, variable or message field.</Empty>}
        {frame.plots.map((plot, index) => (
          <Plot
            key={plot.name}
            plot={plot}
            colour={index % PLOT_COLOURS}
            theme={theme}
            axisWidth={axisWidth}
            range={range}
            cursor={cursor}
            onCursor={setCursor}
            onRange={setZoomed}
          />
        ))}
        {names.length > 0 && <TimeAxis axisWidth={axisWidth} range={range} theme={theme} />}
      </div>
    </Panel>
  );
}
