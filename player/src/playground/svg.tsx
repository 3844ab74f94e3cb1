// The diagram, the state chart and the plots as SVG files that need no style sheet, in the colours of the theme.

import { render, type VNode } from "preact";
import { type Connection, type Frame, grouped, type LaneView, type PlotFrame } from "../../../web/src/view/index.ts";
import { NearView } from "../diagram/near-view.tsx";
import { type Axis, FONT_SIZE, fitNames, type Range, RIGHT_MARGIN, shareOf, timeAxis } from "../plots/axes.ts";
import { PLOT_COLOURS } from "../plots/chart.tsx";
import { drawLanes, LANE_HEIGHT } from "../plots/lanes.ts";
import { drawingOf, groupsOf } from "../plots/lines.ts";
import { ConnectionContext } from "../shell/context.ts";
import { partsSubject } from "../shell/drawings.ts";

const MARGIN = 16;
const MOST_PARTS = 2000;
// biome-ignore format: a list of names
const PAINTED = [
  "fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap", "stroke-linejoin",
  "font-family", "font-size", "font-weight", "font-style", "text-anchor", "paint-order", "visibility",
];
const PLOT = { width: 960, left: 130, legend: 18, height: 130, gap: 14, timeAxis: 20 };
const PLOT_WIDTH = PLOT.width - PLOT.left - RIGHT_MARGIN;

function fileOf(picture: VNode, ...content: Element[]): string {
  const holder = document.createElement("div");
  render(picture, holder);
  const svg = holder.firstElementChild as Element;
  svg.append(...content);
  // XML has no way to write most control characters, which a model's strings may hold.
  return `${new XMLSerializer().serializeToString(svg).replace(/(?![\t\n\r])\p{Cc}/gu, "\ufffd")}\n`;
}

function Sheet({ box, fill, children }: { box: DOMRectInit; fill: string; children?: VNode }): VNode {
  const [x, y, width, height] = [box.x, box.y, box.width, box.height].map((length = 0) => Math.round(length));
  return (
    // biome-ignore lint/a11y/noSvgWithoutTitle: it is a file, and its name says what it shows
    <svg viewBox={`${x} ${y} ${width} ${height}`} width={width} height={height}>
      <rect x={x} y={y} width={width} height={height} fill={fill} />
      {children}
    </svg>
  );
}

/** Each element gets the properties in which it differs from the one around it. */
function painted(source: Element, around?: CSSStyleDeclaration): Element {
  const style = getComputedStyle(source);
  const copy = source.cloneNode() as Element;
  for (const name of copy.getAttributeNames()) if (/^(class|style|data-)/.test(name)) copy.removeAttribute(name);
  for (const name of PAINTED) {
    const value = style.getPropertyValue(name);
    if (value !== around?.getPropertyValue(name)) copy.setAttribute(name, value);
  }
  if (style.opacity !== "1") copy.setAttribute("opacity", style.opacity);
  for (const child of source.childNodes)
    copy.append(child instanceof Element ? painted(child, style) : child.cloneNode());
  return copy;
}

/** All that the panel has drawn, whatever its camera shows. */
export function drawingSvg(panel: Element): string {
  const drawing = panel.querySelector<SVGGElement>(".drawing > g");
  if (!drawing) throw new Error("There is nothing drawn to export.");
  const { x, y, width, height } = drawing.getBBox();
  const copy = painted(drawing);
  copy.removeAttribute("transform");
  const box = { x: x - MARGIN, y: y - MARGIN, width: width + 2 * MARGIN, height: height + 2 * MARGIN };
  return fileOf(<Sheet box={box} fill={getComputedStyle(drawing).getPropertyValue("--canvas")} />, copy);
}

/** The panel of a large model has only what is in view, and from far away no text. So the whole is drawn here, at rest. */
export function largeDiagramSvg(panel: Element, connection: Connection): string {
  const { model } = connection;
  if (model.parts.length > MOST_PARTS)
    throw new Error(`A diagram of more than ${grouped(MOST_PARTS)} parts cannot be exported.`);
  const subject = partsSubject(model);
  const drawing = subject.draw(new Set(subject.betterFolded), "right");
  const holder = panel.appendChild(document.createElement("div"));
  try {
    render(
      <ConnectionContext.Provider value={connection}>
        <svg class="drawing" aria-hidden="true">
          <g>
            <NearView drawing={drawing} parts={drawing.parts} view={null} frames={[]} selected={-1} />
          </g>
        </svg>
      </ConnectionContext.Provider>,
      holder,
    );
    return drawingSvg(holder);
  } finally {
    holder.remove();
  }
}

interface Pen {
  time: Axis;
  styles: CSSStyleDeclaration;
  ink(name: string): string;
  xOf(t: number): number;
}

function plotOf(values: PlotFrame[], firstColour: number, top: number, { time, ink, xOf }: Pen): VNode {
  const { lines, names, axis } = drawingOf(values, time.range);
  const value = axis(PLOT.height);
  const labels = names ? fitNames(value.labels, PLOT.left - MARGIN) : value.labels;
  const areaTop = top + values.length * PLOT.legend;
  const yOf = (level: number): number => areaTop + (1 - shareOf(level, value.range)) * PLOT.height;
  const grid = [
    ...value.ticks.map((tick) => `M${PLOT.left} ${yOf(tick).toFixed(2)}h${PLOT_WIDTH}`),
    ...time.ticks.map((tick) => `M${xOf(tick).toFixed(2)} ${areaTop}v${PLOT.height}`),
  ];
  return (
    <g>
      <path d={grid.join("")} stroke={ink("grid")} />
      {value.ticks.map((tick, at) => (
        <text key={tick} x={PLOT.left - 6} y={yOf(tick) + 3.5} text-anchor="end">
          {labels[at]}
        </text>
      ))}
      {lines.map(({ corners }, at) => {
        const stroke = ink(`colour-${(firstColour + at) % PLOT_COLOURS}`);
        const path = corners.map(([t, level], corner) =>
          level === null
            ? ""
            : `${(corners[corner - 1]?.[1] ?? null) === null ? "M" : "L"}${xOf(t).toFixed(2)} ${yOf(level).toFixed(2)}`,
        );
        return (
          <g key={values[at]?.name}>
            <text x={PLOT.left} y={top + at * PLOT.legend + 10} fill={stroke} font-weight="700">
              {values[at]?.name}
            </text>
            <path d={path.join("")} fill="none" stroke={stroke} stroke-width={1.75} stroke-linejoin="bevel" />
          </g>
        );
      })}
    </g>
  );
}

/** Its bars are an image, since the page draws them only on a canvas. */
function scheduleOf({ schedule }: Frame, lanes: LaneView[], top: number, { time, styles }: Pen): VNode {
  const SHARPNESS = 3;
  const area = { x: 0, y: 0, width: PLOT_WIDTH, height: lanes.length * LANE_HEIGHT };
  const canvas = Object.assign(document.createElement("canvas"), {
    width: area.width * SHARPNESS,
    height: area.height * SHARPNESS,
  });
  const context = canvas.getContext("2d");
  context?.scale(SHARPNESS, SHARPNESS);
  if (context && schedule) drawLanes(context, area, time.range, schedule, styles);
  const names = fitNames(
    lanes.map(({ name }) => name),
    PLOT.left - MARGIN,
  );
  return (
    <g>
      <image {...area} x={PLOT.left} y={top} href={canvas.toDataURL()} />
      {names.map((name, row) => (
        <text key={row} x={PLOT.left - 6} y={top + row * LANE_HEIGHT + 15} text-anchor="end">
          {name}
        </text>
      ))}
    </g>
  );
}

/** Over the stretch of time that the panel shows. */
export function plotsSvg(panel: Element, frame: Frame, allLanes: LaneView[]): string {
  const list = panel.querySelector<HTMLElement>(".plot-list");
  const { firstLane = 0, lanes: drawn = [] } = frame.schedule ?? {};
  if (!list || frame.plots.length + drawn.length === 0) throw new Error("Nothing is plotted. Add a plot first.");
  const time = timeAxis(list.dataset.range?.split(" ").map(Number) as Range, PLOT_WIDTH, frame.end);
  const styles = getComputedStyle(list.querySelector(".schedule") ?? list);
  const ink = (name: string): string => styles.getPropertyValue(`--${name}`);
  const pen = { time, styles, ink, xOf: (t: number) => PLOT.left + shareOf(t, time.range) * PLOT_WIDTH };

  const parts: VNode[] = [];
  let [top, colour] = [MARGIN, 0];
  if (drawn.length > 0) {
    parts.push(scheduleOf(frame, allLanes.slice(firstLane, firstLane + drawn.length), top, pen));
    top += drawn.length * LANE_HEIGHT + PLOT.gap;
  }
  for (const values of groupsOf(frame.plots).values()) {
    parts.push(plotOf(values, colour, top, pen));
    top += values.length * PLOT.legend + PLOT.height + PLOT.gap;
    colour += values.length;
  }
  return fileOf(
    <Sheet box={{ width: PLOT.width, height: top + PLOT.timeAxis }} fill={ink("panel")}>
      <g font-family={ink("mono")} font-size={FONT_SIZE} fill={ink("muted")}>
        {parts}
        {time.ticks.map((tick, at) => (
          <text key={tick} x={pen.xOf(tick)} y={top + 4} text-anchor="middle">
            {time.labels[at]}
          </text>
        ))}
      </g>
    </Sheet>,
  );
}
