// One measure against one swept name: a line for each combination of the others, with each mean's interval.

import type { VNode } from "preact";
import { groupBy } from "../layout/collections.ts";
import { clip } from "../layout/text.ts";
import { type Axis, FONT_SIZE, nameAxis, numberAxis, shareOf, widest } from "../plots/axes.ts";
import { classes, useSize } from "../shell/context.ts";
import { labelOf, type Row, type SweepData } from "./data.ts";

export interface Measure {
  name: string;
  isDuration: boolean;
  /** The mean, and the ends of its interval. NaN for what is missing. */
  of(row: Row): [mean: number, low: number, high: number];
  text(row: Row): string;
}

interface ChartProps {
  data: SweepData;
  rows: Row[];
  axis: number;
  measure: Measure;
  onOpen(row: Row): void;
}

const HEIGHT = 280;
const MARGIN = { top: 10, right: 30, bottom: 24 };
const COLOURS = 6;
const MOST_IN_LEGEND = 12;

/** Numbers and durations lie on a scale. Anything else is evenly spaced, as written. */
function across({ axes, result }: SweepData, axis: number, width: number): [Axis, (row: Row) => number] {
  const { name = "", texts = [] } = axes[axis] ?? {};
  const values = result.points.map(({ set }) => set[name]);
  // Labels are wider than they are tall, so the axis is asked for as if it were shorter.
  if (values.every((value) => typeof value === "number"))
    return [numberAxis(values, width / 3, /[a-z]$/.test(texts[0] ?? "")), ({ point }) => values[point] ?? 0];
  const names = texts.map((text) => clip(text, 120, FONT_SIZE));
  return [nameAxis(names, (width * 12) / (widest(names) + 12)), (row) => texts.indexOf(row.texts[axis] ?? "")];
}

export function Chart({ data, rows, axis, measure, onOpen }: ChartProps): VNode {
  const [holder, size] = useSize<HTMLDivElement>();
  const height = HEIGHT - MARGIN.top - MARGIN.bottom;
  const up = numberAxis(rows.flatMap(measure.of).filter(Number.isFinite), height, measure.isDuration);
  const left = widest(up.labels) + 12;
  const width = Math.max((size?.width ?? 0) - left - MARGIN.right, 50);
  const [along, placeOf] = across(data, axis, width);
  const x = (value: number): number => left + shareOf(value, along.range) * width;
  const y = (value: number): number => MARGIN.top + (1 - shareOf(value, up.range)) * height;
  const drawn = rows.filter((row) => Number.isFinite(measure.of(row)[0])).sort((a, b) => placeOf(a) - placeOf(b));
  const lines = [...groupBy(drawn, (row) => labelOf(data, row, axis))];

  function dot(row: Row): VNode {
    const [mean, low, high] = measure.of(row);
    const at = x(placeOf(row));
    const text = `${labelOf(data, row)}: ${measure.text(row)}`;
    return (
      // The table's buttons do the same for a keyboard.
      <g key={row.point} class={classes("dot", row.failed > 0 && "failed")} onPointerUp={() => onOpen(row)}>
        <title>{text}</title>
        {Number.isFinite(low) && <path d={`M${at} ${y(low)}V${y(high)}m-3 0h6M${at - 3} ${y(low)}h6`} />}
        <circle cx={at} cy={y(mean)} r={4} />
      </g>
    );
  }

  return (
    <figure class="panel sweep-chart">
      <figcaption class="panel-head">
        <h2>{measure.name}</h2>
        <span class="tally">against {data.axes[axis]?.name}</span>
      </figcaption>
      <div ref={holder}>
        <svg width="100%" height={HEIGHT} role="img" aria-label={`${measure.name} against ${data.axes[axis]?.name}`}>
          {up.ticks.map((tick, at) => (
            <g key={tick} class="tick">
              <path d={`M${left} ${y(tick)}h${width}`} />
              <text x={left - 6} y={y(tick) + 3} text-anchor="end">
                {up.labels[at]}
              </text>
            </g>
          ))}
          {along.ticks.map((tick, at) => (
            <g key={tick} class="tick">
              <path d={`M${x(tick)} ${MARGIN.top}v${height}`} />
              <text x={x(tick)} y={HEIGHT - 8} text-anchor="middle">
                {along.labels[at]}
              </text>
            </g>
          ))}
          {lines.map(([label, line], at) => (
            <g key={label} class={`colour-${at % COLOURS}`}>
              <polyline points={line.map((row) => `${x(placeOf(row))},${y(measure.of(row)[0])}`).join(" ")} />
              {line.map(dot)}
            </g>
          ))}
        </svg>
      </div>
      {lines.length > 1 && (
        <ul class="sweep-legend">
          {lines.slice(0, MOST_IN_LEGEND).map(([label], at) => (
            <li key={label} class={`colour-${at % COLOURS}`}>
              {label}
            </li>
          ))}
          {lines.length > MOST_IN_LEGEND && <li>and {lines.length - MOST_IN_LEGEND} more</li>}
        </ul>
      )}
    </figure>
  );
}
