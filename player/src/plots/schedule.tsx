// The schedule: a lane for each core, thread and bus, on the plots' time axis.

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import uPlot from "uplot";
import type { Frame, LaneView } from "../../../web/src/view/index.ts";
import { clip } from "../layout/text.ts";
import { classes, useConnection, useFocus, useSize } from "../shell/context.ts";
import { Choice } from "../shell/panel.tsx";
import { type Axis, FONT_SIZE, RIGHT_MARGIN, widest } from "./axes.ts";
import { axisOptions, type Look, useChart } from "./chart.tsx";
import { Disclosure } from "./disclosure.tsx";
import { describeLane, drawLanes, LANE_HEIGHT } from "./lanes.ts";

/** A frame carries only the lanes on screen, whatever the size of the model. */
const LANES_A_PAGE = 24;
const NAME_MARGINS = 18;
const LEGEND = ["running", "preempted", "blocked", "waiting", "switching", "release", "skip", "miss"];

export function laneNamesWidth(lanes: LaneView[]): number {
  return widest(lanes.slice(0, 10 * LANES_A_PAGE).map(({ name }) => name)) + NAME_MARGINS;
}

interface ScheduleProps {
  frame: Frame;
  time: Axis;
  look: Look;
  /** The time under the pointer. */
  readAt: number | null;
}

export function Schedule({ frame, time, look, readAt }: ScheduleProps): VNode {
  const { lanes } = useConnection().model.platform;
  const [open, setOpen] = useState(true);
  const [wanted, setFirst] = useState(0);
  const [pointed, setPointed] = useState<number | null>(null);
  const first = wanted < lanes.length ? wanted : 0;
  const page = useMemo(() => lanes.slice(first, first + LANES_A_PAGE), [lanes, first]);
  const pages = useMemo(() => pagesOf(lanes), [lanes]);
  useFocus({ scheduleLanes: open ? [first, LANES_A_PAGE] : null });

  const schedule = frame.schedule?.firstLane === first ? frame.schedule : null;
  const lane = page[pointed ?? -1];
  const reading =
    schedule &&
    lane &&
    readAt !== null &&
    `${lane.name}: ${describeLane(schedule, pointed ?? 0, readAt, time.range[0], frame.end)}`;
  return (
    <figure class="plot schedule" aria-busy={schedule?.rough}>
      <figcaption>
        <Disclosure name="Schedule" open={open} onChange={setOpen} />
        {open && pages.length > 1 && <Choice label="Lanes" options={pages} value={first} onChange={setFirst} />}
        {open && (
          <p class="schedule-legend">
            {reading ||
              LEGEND.map((name) => (
                <span key={name} class={`key-${name}`}>
                  {name}
                </span>
              ))}
          </p>
        )}
      </figcaption>
      {open && <Lanes lanes={page} schedule={schedule} time={time} look={look} onPoint={setPointed} />}
    </figure>
  );
}

function pagesOf(lanes: LaneView[]): [number, string][] {
  return Array.from({ length: Math.ceil(lanes.length / LANES_A_PAGE) }, (_, page) => {
    const shown = lanes.slice(page * LANES_A_PAGE, (page + 1) * LANES_A_PAGE);
    return [page * LANES_A_PAGE, `${shown[0]?.name} … ${shown.at(-1)?.name}`];
  });
}

interface LanesProps extends Pick<ScheduleProps, "time" | "look"> {
  lanes: LaneView[];
  schedule: Frame["schedule"];
  onPoint(row: number | null): void;
}

function Lanes({ lanes, schedule, time, look, onPoint }: LanesProps): VNode {
  const [holder, size] = useSize<HTMLDivElement>();
  const picture = useMemo(() => ({ time, schedule }), [time, schedule]);
  useChart(holder, size, look, picture, (styles, latest) => {
    function draw({ ctx, bbox }: uPlot): void {
      const { schedule, time } = latest();
      if (!schedule) return;
      const ratio = uPlot.pxRatio;
      ctx.save();
      ctx.scale(ratio, ratio);
      const area = { x: bbox.left / ratio, y: 0, width: bbox.width / ratio, height: bbox.height / ratio };
      drawLanes(ctx, area, time.range, schedule, styles);
      ctx.restore();
    }
    return {
      padding: [0, RIGHT_MARGIN, 0, look.axisWidth],
      axes: [{ ...axisOptions(styles, () => latest().time), size: 0, values: () => [] }, { show: false }],
      hooks: { draw: [draw] },
    };
  });
  const names = useMemo(
    () => (
      <ul class="lane-names">
        {lanes.map(({ kind, name }, row) => (
          <li
            key={`${kind} ${name}`}
            class={classes(kind, row > 0 && lanes[row - 1]?.kind !== kind && "first")}
            title={`${name} (${kind})`}
          >
            {clip(name, look.axisWidth - NAME_MARGINS + 2, FONT_SIZE)}
          </li>
        ))}
      </ul>
    ),
    [lanes, look.axisWidth],
  );
  const point = (event: PointerEvent): void =>
    onPoint(Math.floor((event.clientY - (holder.current?.getBoundingClientRect().top ?? 0)) / LANE_HEIGHT));
  return (
    <div
      class="plot-area"
      style={{ "--lane": `${LANE_HEIGHT}px` }}
      onPointerDown={point}
      onPointerMove={point}
      onPointerLeave={(event) => event.pointerType === "touch" || onPoint(null)}
    >
      <div class="lanes" ref={holder} />
      {names}
    </div>
  );
}
