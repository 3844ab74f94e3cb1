// The plots and the schedule, over one time axis and under one pointer.

import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Frame, formatTime, type PlotFrame } from "../../../web/src/view/index.ts";
import { classes, useConnection, useDismiss, useFocus, useSize } from "../shell/context.ts";
import { Empty, Panel } from "../shell/panel.tsx";
import { ZoomButtons } from "../shell/viewport.tsx";
import { AddPlot } from "./add-plot.tsx";
import { type Range, RIGHT_MARGIN, shareOf, timeAxis } from "./axes.ts";
import { TimeAxis } from "./chart.tsx";
import { groupsOf } from "./lines.ts";
import { Plot } from "./plot.tsx";
import { laneNamesWidth, Schedule } from "./schedule.tsx";
import { Timing } from "./timing.tsx";
import { roundTimeAt, useGestures, useZoom } from "./zoom.ts";

/** The value axes widen in steps, so that the plots seldom shift while a run plays. */
const AXIS_WIDTH = { least: 64, step: 16, forNames: 144 };

export function Plots({ frame, theme }: { frame: Frame; theme: string }): VNode {
  const { model } = useConnection();
  const [list, size] = useSize<HTMLDivElement>();
  const [adding, setAdding] = useState<{ beside: string } | null>(null);
  const [axisWidths, setAxisWidths] = useState<Record<number, number>>({});
  const groups = useMemo(() => groupsOf(frame.plots), [frame.plots]);

  const panelWidth = size?.width ?? 600;
  const hasSchedule = model.platform.lanes.length > 0;
  const nameRoom = Math.min(Math.max(panelWidth / 3, AXIS_WIDTH.least), AXIS_WIDTH.forNames);
  const laneNames = useMemo(() => laneNamesWidth(model.platform.lanes), [model]);
  const widestAxis = Math.max(
    AXIS_WIDTH.least,
    Math.min(laneNames, nameRoom),
    ...[...groups.keys()].map((group) => axisWidths[group] ?? 0),
  );
  const look = { theme, axisWidth: Math.ceil(widestAxis / AXIS_WIDTH.step) * AXIS_WIDTH.step };
  const width = Math.max(panelWidth - look.axisWidth - RIGHT_MARGIN, 50);

  // While the run is back in time the axis stays still, so that the scrubber is easy to follow.
  const whole: Range = [0, Math.max(frame.reached, Math.min(model.pace.ns, frame.end), 10)];
  const zoom = useZoom(whole, frame);
  const { range } = zoom;
  const time = useMemo(() => timeAxis(range, width, frame.end), [...range, width, frame.end]);
  const { pointer, anchor, leave, handlers } = useGestures(zoom, look.axisWidth, width);
  // A press elsewhere ends the reading that a finger left.
  useDismiss<HTMLDivElement>(pointer !== null, leave).current = list.current;
  useFocus({
    plotRange: zoom.fitted ? null : range,
    plotColumns: Math.round(width),
    plotCursor: pointer === null ? null : roundTimeAt(zoom, pointer, width),
  });

  // The time and the values come from one frame, so they belong together even when frames lag behind the pointer.
  const read = pointer === null ? null : frame.plotReading;
  function reading(value: PlotFrame): string {
    if (!read) return value.current;
    return read.values?.[frame.plots.indexOf(value)] ?? (read.t > frame.now ? "–" : "…");
  }

  const places = frame.plots.map(({ name, group }) => `${group} ${name}`);
  const placed = useRef(places);
  useEffect(() => {
    const added = frame.plots[places.findLastIndex((place) => !placed.current.includes(place))];
    placed.current = places;
    const entry = added && list.current?.querySelector(`[data-value="${CSS.escape(added.name)}"]`);
    entry?.closest(".plot")?.scrollIntoView({ block: "nearest" });
  }, [places.join()]);

  const adder = useMemo(() => {
    const host = frame.plots.find(({ name }) => name === adding?.beside);
    const taken = (host ? groups.get(host.group) : frame.plots)?.map(({ name }) => name) ?? [];
    const others = frame.plots.map(({ name }) => name).filter((name) => !taken.includes(name));
    return <AddPlot taken={taken} first={others} request={host ? adding : null} onClose={() => setAdding(null)} />;
  }, [places.join(), adding]);
  const tools = (
    <>
      {read && <span class="tally cursor-time">at {formatTime(read.t, frame.end)}</span>}
      {adder}
      <ZoomButtons control={zoom} />
    </>
  );

  const cursor = read ? Math.min(Math.max(shareOf(read.t, range), 0), 1) : 0;
  const style = {
    "--left": `${look.axisWidth}px`,
    "--width": `${width}px`,
    "--cursor": cursor,
    "--anchor": anchor ?? cursor,
  };
  return (
    <Panel area="plots" title="Plots" tools={tools}>
      {frame.savingSeries !== null && <Saving share={frame.savingSeries} />}
      {/* biome-ignore lint/a11y/useSemanticElements: these are not the fields of a form */}
      <div
        class={classes("panel-body plot-list", read && "reading")}
        ref={list}
        role="group"
        aria-label="Plotted values. A and D pan, Z and X zoom, F fits."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that its label names
        tabIndex={0}
        style={style}
        data-range={range.join(" ")}
        {...handlers}
      >
        {model.platform.isOn && <Timing tables={frame.timing} />}
        {hasSchedule && <Schedule frame={frame} time={time} look={look} readAt={read?.t ?? null} />}
        {groups.size === 0 && !hasSchedule && <Empty>Add a plot of any state, variable or message field.</Empty>}
        {[...groups].map(([group, values]) => (
          <Plot
            key={group}
            values={values}
            firstColour={[...groups.values()].flat().findIndex((value) => value.group === group)}
            time={time}
            look={look}
            nameRoom={nameRoom}
            markedTime={frame.experiment.pinned?.difference?.t}
            reading={reading}
            onAxisWidth={(wanted) => setAxisWidths((old) => ({ ...old, [group]: wanted }))}
            onAdd={() => setAdding({ beside: values[0]?.name ?? "" })}
          />
        ))}
        {(groups.size > 0 || hasSchedule) && <TimeAxis time={time} look={look} />}
      </div>
    </Panel>
  );
}

function Saving({ share }: { share: number }): VNode {
  const connection = useConnection();
  return (
    <div class="saving">
      Saving the series
      <progress aria-label="Saving the series" value={share} />
      <button type="button" onClick={() => connection.send({ type: "cancelSeries" })}>
        Cancel
      </button>
    </div>
  );
}
