// The canvases: a plot's lines, grid and value axis, and the time axis under all plots. uPlot is given every position
// as a share from 0 to 1, since its own scales give up on values that are tiny, huge or far from 0.

import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Size } from "../layout/types.ts";
import { useSize } from "../shell/context.ts";
import { type Axis, FONT_SIZE, RIGHT_MARGIN, shareOf } from "./axes.ts";
import type { Line } from "./lines.ts";

export const PLOT_COLOURS = 6;
/** Above and below the lines, for the half of a label that reaches past its tick. */
export const PLOT_PADDING = 5;
const DOT_RADIUS = 3;

export interface Stroke extends Line {
  colour: number;
  dashed: boolean;
  rough: boolean;
  /** It is the pinned run's. */
  pinned: boolean;
}

export interface Picture {
  time: Axis;
  value: Axis;
  strokes: Stroke[];
  /** Of the first difference from the pinned run. */
  markedTime: number | undefined;
}

/** What all canvases share, so that their times line up. */
export interface Look {
  theme: string;
  axisWidth: number;
}

type Options = Pick<uPlot.Options, "padding" | "axes" | "hooks">;

const UNIT_SQUARE: uPlot.AlignedData = [
  [0, 1],
  [0, 1],
];

/** Draws in `holder` whenever `content` changes. `options` reads the latest content through its second argument. */
export function useChart<Content>(
  holder: RefObject<HTMLElement | null>,
  size: Size | null,
  { theme, axisWidth }: Look,
  content: Content,
  options: (styles: CSSStyleDeclaration, latest: () => Content) => Options,
): void {
  const chart = useRef<uPlot | null>(null);
  const latest = useRef(content);
  latest.current = content;
  useLayoutEffect(() => {
    if (!holder.current || !size) return;
    const all: uPlot.Options = {
      ...size,
      ...options(getComputedStyle(holder.current), () => latest.current),
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false, range: [0, 1] }, y: { range: [0, 1] } },
      series: [{}, { paths: () => null, points: { show: false } }],
    };
    chart.current = new uPlot(all, UNIT_SQUARE, holder.current);
    return () => chart.current?.destroy();
  }, [size, theme, axisWidth]);
  useLayoutEffect(() => chart.current?.redraw(false, true), [content]);
}

export function axisOptions(styles: CSSStyleDeclaration, axis: () => Axis): uPlot.Axis {
  return {
    font: `${FONT_SIZE}px ${styles.getPropertyValue("--mono")}`,
    stroke: styles.getPropertyValue("--muted"),
    grid: { stroke: styles.getPropertyValue("--grid"), width: 1 },
    ticks: { show: false },
    space: 1,
    splits: () => axis().ticks.map((tick) => shareOf(tick, axis().range)),
    values: () => axis().labels,
  };
}

export function usePicture(
  holder: RefObject<HTMLElement | null>,
  size: Size | null,
  look: Look,
  picture: Picture,
): void {
  useChart(holder, size, look, picture, (styles, latest) => {
    const colours = Array.from({ length: PLOT_COLOURS }, (_, index) => styles.getPropertyValue(`--colour-${index}`));
    return {
      padding: [PLOT_PADDING, RIGHT_MARGIN, PLOT_PADDING, 0],
      axes: [
        { ...axisOptions(styles, () => latest().time), size: 0, values: () => [] },
        { ...axisOptions(styles, () => latest().value), size: look.axisWidth },
      ],
      hooks: { draw: [(chart) => drawStrokes(chart, latest(), colours, styles.getPropertyValue("--wire"))] },
    };
  });
}

function drawStrokes(
  { ctx, bbox }: uPlot,
  { time, value, strokes, markedTime }: Picture,
  colours: string[],
  grey: string,
): void {
  const { pxRatio } = uPlot;
  const mark = shareOf(markedTime ?? -1, time.range);
  ctx.fillStyle = colours[3] ?? grey;
  if (mark >= 0 && mark <= 1 && markedTime !== undefined)
    ctx.fillRect(bbox.left + mark * bbox.width - pxRatio / 2, bbox.top, pxRatio, bbox.height);
  for (const { corners, endsInView, colour, dashed, rough, pinned } of strokes) {
    const path = new Path2D();
    let last: [x: number, y: number] | null = null;
    for (const [t, level] of corners) {
      const continues = last !== null;
      last =
        level === null
          ? null
          : [
              bbox.left + shareOf(t, time.range) * bbox.width,
              bbox.top + (1 - shareOf(level, value.range)) * bbox.height,
            ];
      if (last) path[continues ? "lineTo" : "moveTo"](...last);
    }
    const style = pinned ? grey : colours[colour];
    ctx.save();
    Object.assign(ctx, {
      strokeStyle: style,
      fillStyle: style,
      lineWidth: (pinned ? 3 : 1.75) * pxRatio,
      lineJoin: "bevel",
    });
    ctx.globalAlpha = rough ? 0.25 : pinned ? 0.5 : 1;
    ctx.setLineDash(dashed ? [5 * pxRatio, 3 * pxRatio] : []);
    ctx.stroke(path);
    if (last && endsInView && !pinned) {
      ctx.beginPath();
      ctx.arc(...last, DOT_RADIUS * pxRatio, 0, 2 * Math.PI);
      ctx.fill();
    }
    ctx.restore();
  }
}

export function TimeAxis({ time, look }: { time: Axis; look: Look }): VNode {
  const [holder, size] = useSize<HTMLDivElement>();
  useChart(holder, size, look, time, (styles, latest) => ({
    padding: [0, RIGHT_MARGIN, 0, look.axisWidth],
    axes: [{ ...axisOptions(styles, latest), size: (size?.height ?? 1) - 1 }, { show: false }],
  }));
  return <div class="time-axis" ref={holder} role="img" aria-label={`Time axis: ${time.labels.join(", ")}`} />;
}
