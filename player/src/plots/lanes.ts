// Draws the lanes of a schedule, and says in words what is at a time on one.

import {
  type Block,
  formatDuration,
  formatTime,
  type LaneFrame,
  MARKS,
  type ScheduleFrame,
  STATUSES,
} from "../../../web/src/view/index.ts";
import { clip } from "../layout/text.ts";
import type { Rect } from "../layout/types.ts";
import { FONT_SIZE, type Range, shareOf } from "./axes.ts";

export const LANE_HEIGHT = 19;
/** Above a lane's bars, for its marks. */
const MARK_ROOM = 5;
const BAR_HEIGHT = LANE_HEIGHT - MARK_ROOM - 1;
/** A job that has no core is drawn thinner, so that the statuses differ in more than colour. */
const THICKNESS: Partial<Record<(typeof STATUSES)[number], number>> = { preempted: 0.55, blocked: 0.55, waiting: 0.2 };
const LEAST_LABELLED_WIDTH = 24;
/** Releases closer than this would be one smear. */
const LEAST_RELEASE_GAP = 7;

export function drawLanes(
  context: CanvasRenderingContext2D,
  area: Rect,
  range: Range,
  { lanes, occupants }: ScheduleFrame,
  styles: CSSStyleDeclaration,
): void {
  const ink = (name: string): string => styles.getPropertyValue(`--${name}`);
  const inks = STATUSES.map(ink);
  const xOf = (t: number): number => area.x + Math.min(Math.max(shareOf(t, range), 0), 1) * area.width;
  Object.assign(context, { font: `${FONT_SIZE}px ${ink("mono")}`, textAlign: "left", textBaseline: "middle" });

  function drawBlocks(blocks: Block[], top: number): void {
    let stacked = { from: -1, height: 0 };
    for (const [from, to, status, spent, occupant] of blocks) {
      const [left, width] = [xOf(from), xOf(to) - xOf(from)];
      context.fillStyle = inks[status] ?? "";
      if (spent < to - from) {
        // Merged stretches stand on each other, each as high as its share of the time.
        const height = Math.max((spent / (to - from)) * BAR_HEIGHT, 0.5);
        stacked = { from, height: height + (stacked.from === from ? stacked.height : 0) };
        context.fillRect(left, top + BAR_HEIGHT - stacked.height, Math.max(width, 1), height);
        continue;
      }
      const height = BAR_HEIGHT * (THICKNESS[STATUSES[status] ?? "idle"] ?? 1);
      context.fillRect(left, top + (BAR_HEIGHT - height) / 2, width > 3 ? width - 1 : Math.max(width, 0.7), height);
      if (width < LEAST_LABELLED_WIDTH || STATUSES[status] !== "running") continue;
      context.fillStyle = ink("on-running");
      context.fillText(clip(occupants[occupant] ?? "", width - 6, FONT_SIZE), left + 3, top + BAR_HEIGHT / 2 + 0.5);
    }
  }

  function drawMarks({ marks }: LaneFrame, top: number): void {
    const releases = marks.filter(([, mark]) => MARKS[mark] === "release");
    const span = xOf(releases.at(-1)?.[0] ?? 0) - xOf(releases[0]?.[0] ?? 0);
    const showsReleases = span >= (releases.length - 1) * LEAST_RELEASE_GAP;
    // A miss is mostly at a release, and must lie over it.
    for (const kind of ["release", "skip", "miss"] as const) {
      if (kind === "release" && !showsReleases) continue;
      context.fillStyle = ink(kind);
      const size = kind === "miss" ? 4 : 3;
      for (const [t] of marks.filter(([, mark]) => MARKS[mark] === kind)) {
        const x = xOf(t);
        context.fill(new Path2D(`M${x - size} ${top}h${2 * size}L${x} ${top + size + 2}z`));
        if (kind === "miss") context.fillRect(x - 0.5, top, 1, LANE_HEIGHT - 1);
      }
    }
  }

  for (const [row, lane] of lanes.entries()) {
    drawBlocks(lane.blocks, area.y + row * LANE_HEIGHT + MARK_ROOM);
    drawMarks(lane, area.y + row * LANE_HEIGHT);
  }
}

/** What is recorded starts at `shownFrom`, so a stretch that starts there may be older. */
export function describeLane(schedule: ScheduleFrame, row: number, t: number, shownFrom: number, end: number): string {
  if (t > schedule.covered) return "–";
  const blocks = schedule.lanes[row]?.blocks.filter(([from, to]) => from <= t && t < to) ?? [];
  const words = blocks.map(([from, to, status, spent, occupant]) => {
    const what = (STATUSES[status] === "running" && schedule.occupants[occupant]) || STATUSES[status];
    if (spent < to - from) return `${what} ${Math.round((100 * spent) / (to - from))}%`;
    const start = from === 0 || from > shownFrom ? ` from ${formatTime(from, end)}` : "";
    if (to >= schedule.covered) return `${what}${start}`;
    return `${what}${start ? `${start} for ${formatDuration(spent, end)}` : ` until ${formatTime(to, end)}`}`;
  });
  return words.join(", ") || "idle";
}
