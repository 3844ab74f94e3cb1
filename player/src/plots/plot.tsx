// One plot, drawn by uPlot. Its time range and cursor are shared with the other plots.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { formatDuration, type PlotFrame, shortNumber } from "../../../web/src/view/index.ts";
import { clip, textWidth } from "../layout/text.ts";
import { useConnection, useSize } from "../shell/context.ts";
import { IconButton } from "../shell/icons.tsx";
import { ALL_STEPS, type Range, timeTicks, valueRange, WHOLE_STEPS } from "./axes.ts";

export const PLOT_COLOURS = 6;
const AXIS_WIDTH = { least: 64, most: 150 };
const FONT_SIZE = 10;
const LABEL_HEIGHT = 11;

interface PlotProps {
  plot: PlotFrame;
  colour: number;
  theme: string;
  axisWidth: number;
  range: Range;
  cursor: number | null;
  onCursor(t: number | null): void;
  onRange(range: Range | null): void;
}

/** One width for the value axes of all plots, so that their times line up. */
export function axisWidthFor(plots: PlotFrame[], panelWidth: number): number {
  const labels = plots.flatMap((plot) => plot.labels?.slice(0, 100) ?? []);
  const wanted = Math.max(AXIS_WIDTH.least, ...labels.map((label) => textWidth(label, FONT_SIZE) + 16));
  return Math.round(Math.min(wanted, AXIS_WIDTH.most, Math.max(panelWidth / 3, AXIS_WIDTH.least)));
}

export function Plot(props: PlotProps): VNode {
  const { plot, colour, theme, axisWidth, range, cursor } = props;
  const connection = useConnection();
  const [holder, size] = useSize<HTMLDivElement>();
  const chart = useRef<uPlot | null>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    if (!holder.current || !size) return;
    const options = { ...size, ...chartOptions(holder.current, () => latest.current) };
    chart.current = new uPlot(options, [plot.t, plot.v], holder.current);
    return () => chart.current?.destroy();
  }, [size, theme, colour, axisWidth]);

  useLayoutEffect(() => chart.current?.setData([plot.t, plot.v]), [plot, range[0], range[1]]);

  const style = { minHeight: `${Math.min(Math.max((plot.labels?.length ?? 0) * LABEL_HEIGHT + 12, 56), 180)}px` };
  return (
    <figure class={`plot colour-${colour}`} data-plot={plot.name}>
      <figcaption>
        <span class="plot-name">{plot.name}</span>
        <span class="plot-value">{cursor === null ? plot.current : valueAt(plot, cursor)}</span>
        <IconButton
          icon="close"
          label={`Remove the plot of ${plot.name}`}
          onClick={() => connection.send({ type: "unwatch", name: plot.name })}
        />
      </figcaption>
      <div class="plot-area" style={style} ref={holder} />
    </figure>
  );
}

/** The time axis under the plots: a chart with no line, so that its ticks match their grid. */
export function TimeAxis({ range, theme, axisWidth }: Pick<PlotProps, "range" | "theme" | "axisWidth">): VNode {
  const [holder, size] = useSize<HTMLDivElement>();
  const chart = useRef<uPlot | null>(null);
  const latest = useRef(range);
  latest.current = range;
  useLayoutEffect(() => {
    if (!holder.current || !size) return;
    const axis = {
      ...timeAxis(holder.current),
      size: size.height - 1,
      values: (_: uPlot, at: number[]) => timeTicks(at),
    };
    const options: uPlot.Options = {
      ...size,
      padding: [0, 26, 0, axisWidth],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false, range: () => latest.current } },
      axes: [axis, { show: false }],
      series: [{}, {}],
    };
    chart.current = new uPlot(options, [range, [null, null]], holder.current);
    return () => chart.current?.destroy();
  }, [size, theme, axisWidth]);
  useLayoutEffect(() => chart.current?.setData([range, [null, null]]), range);
  return <div class="time-axis" ref={holder} />;
}

function baseAxis(holder: HTMLElement): uPlot.Axis {
  const styles = getComputedStyle(holder);
  return {
    font: `${FONT_SIZE}px ${styles.getPropertyValue("--mono")}`,
    stroke: styles.getPropertyValue("--muted"),
    grid: { stroke: styles.getPropertyValue("--grid"), width: 1 },
    ticks: { show: false },
  };
}

function timeAxis(holder: HTMLElement): uPlot.Axis {
  return { ...baseAxis(holder), space: (_chart, _axis, from) => (from > 0 ? 90 : 60), incrs: WHOLE_STEPS };
}

function chartOptions(holder: HTMLElement, current: () => PlotProps): Omit<uPlot.Options, "width" | "height"> {
  const stroke = getComputedStyle(holder).getPropertyValue("--colour").trim();
  const { stepped, labels, isDuration } = current().plot;
  const { axisWidth } = current();
  const named = (): string[] => current().plot.labels ?? [];
  const valueAxis: uPlot.Axis = labels
    ? {
        splits: (chart) => {
          const stride = Math.ceil((named().length * LABEL_HEIGHT) / Math.max(chart.height - 8, 1));
          return [...named().keys()].filter((index) => index % stride === 0);
        },
        values: (_, ticks) => ticks.map((tick) => clip(named()[tick] ?? "", axisWidth - 10, FONT_SIZE)),
      }
    : {
        space: 20,
        incrs: () => (current().plot.v.every(Number.isInteger) ? WHOLE_STEPS : ALL_STEPS),
        values: (_, ticks) => ticks.map((tick) => (isDuration ? formatDuration(tick) : shortNumber(tick))),
      };
  return {
    padding: [5, 26, 5, 0],
    legend: { show: false },
    scales: {
      x: { time: false, range: () => current().range },
      y: { range: (_, low, high) => (labels ? [-0.4, Math.max(named().length, 1) - 0.6] : valueRange(low, high)) },
    },
    axes: [
      { ...timeAxis(holder), size: 0, values: () => [] },
      { ...baseAxis(holder), size: axisWidth, ...valueAxis },
    ],
    series: [
      {},
      {
        stroke,
        width: 1.75,
        // Only the newest point is marked.
        points: { show: true, size: 6, fill: stroke, filter: (chart) => [chart.data[0].length - 1] },
        paths: stepped ? uPlot.paths.stepped?.({ align: 1 }) : undefined,
      },
    ],
    cursor: {
      y: false,
      points: { show: false },
      drag: { x: true, y: false, setScale: false, dist: 4 },
      sync: { key: "plots" },
      bind: {
        dblclick: () => () => {
          current().onRange(null);
          return null;
        },
      },
    },
    hooks: {
      setCursor: [
        (chart) => {
          const { left = -1 } = chart.cursor;
          if (left < 0 || holder.matches(":hover")) current().onCursor(left < 0 ? null : timeAt(chart, left));
        },
      ],
      setSelect: [
        (chart) => {
          const { left, width } = chart.select;
          const [from, to] = [left, left + width].map((x) => timeAt(chart, x)) as Range;
          if (to > from) current().onRange([from, to]);
          chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
        },
      ],
    },
  };
}

/** The time at a pixel, with no more digits than a pixel can tell. */
function timeAt(chart: uPlot, x: number): number {
  const time = chart.posToVal(x, "x");
  const quantum = 10 ** Math.max(Math.floor(Math.log10(chart.posToVal(x + 1, "x") - time)), 0);
  return Math.round(time / quantum) * quantum;
}

function valueAt({ t, v, labels, stepped, isDuration }: PlotFrame, time: number): string {
  const index = t.findLastIndex((at) => at <= time);
  const [value, next] = [v[index], v[index + 1]];
  if (value === undefined || value === null || time > (t.at(-1) ?? 0)) return "–";
  if (labels) return labels[value] ?? "";
  if (isDuration) return formatDuration(value);
  if (stepped || next === undefined || next === null)
    return Number.isInteger(value) ? String(value) : shortNumber(value);
  const [start = 0, end = 1] = [t[index], t[index + 1]];
  return shortNumber(value + ((next - value) * (time - start)) / (end - start));
}
