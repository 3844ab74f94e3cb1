// The plots' share of a session: their commands, their part of each frame, and their work between frames.

import type { Watched } from "./plot-engine.ts";
import { SeriesExport } from "./series-export.ts";
import type { Simulator, Slice } from "./simulator.ts";
import type {
  PlotCommand,
  PlotFocus,
  PlotFrame,
  PlotReading,
  PlotsFrame,
  ScheduleFrame,
  Update,
} from "./view/index.ts";
import { DIGITS, valueText } from "./view/value-text.ts";

export const FIRST_PLOT_FOCUS: PlotFocus = {
  plotRange: null,
  plotColumns: 600,
  plotCursor: null,
  scheduleLanes: null,
  showsTiming: false,
};

/** What a frame may spend on replaying to the pointer. A longer way goes on between frames. */
const READING_MS = 6;
/** Likewise on replaying for the schedule. */
const SCHEDULE_MS = 5;
/** Stretches of the schedule are merged when they fit in about half as many pixels, or more. */
const SCHEDULE_GRAIN_PIXELS = 4;

/** What a value's axis is marked with. A bool suits either of the first two, as false and true or as 0 and 1. */
function marksOf({ labels, isBool, isDuration }: Watched): string[] {
  if (isBool) return ["numbers", "names"];
  return [labels ? "names" : isDuration ? "times" : "numbers"];
}

function asLists({ t, v }: { t: Float64Array; v: Float64Array }): Pick<PlotFrame, "t" | "v"> {
  return { t: Array.from(t), v: Array.from(v, (value) => (Number.isFinite(value) ? value : null)) };
}

export class Plots {
  private focus = FIRST_PLOT_FOCUS;
  private readonly file: SeriesExport;
  private groups = new Map<string, number>();
  private nextGroup = 0;
  private pendingReading: Slice | null = null;
  private pendingSchedule: Slice | null = null;

  constructor(
    private readonly simulator: Simulator,
    private readonly emit: (update: Update) => void,
  ) {
    const { engine } = simulator;
    for (const name of engine.model.defaultPlots) engine.watch(name);
    this.file = new SeriesExport(simulator, emit);
    simulator.addChore(() => this.pendingReading);
    simulator.addChore(() => {
      const { native } = engine.plots;
      const range = this.focus.plotRange;
      if (native.hasLateWatches()) return (work) => native.catchUpWatches(work);
      return range && native.lacksCloseUp(...range) ? (work) => native.sampleCloseUp(...range, work) : null;
    });
    simulator.addChore(() => this.file.chore());
    simulator.addChore(() => this.pendingSchedule);
  }

  obey(command: PlotCommand): void {
    switch (command.type) {
      case "watch":
        this.simulator.api.watch(command.name);
        if (command.beside === null) this.groups.delete(command.name);
        else if (command.beside !== undefined) this.share(command.name, command.beside);
        break;
      case "unwatch":
        this.simulator.api.unwatch(command.name);
        this.groups.delete(command.name);
        break;
      case "saveSeries":
        this.file.begin();
        break;
      case "cancelSeries":
        this.file.cancel();
        break;
    }
  }

  /** What was under way belongs to a run that another has taken the place of. */
  dropWork(): void {
    this.pendingReading = null;
    this.pendingSchedule = null;
    this.file.cancel();
  }

  setFocus(focus: PlotFocus): void {
    this.focus = focus;
    this.simulator.requestFrame();
  }

  frame(): PlotsFrame {
    const watches = this.watches();
    return {
      plots: watches.map((watched, position) => this.plotFrame(watched, position)),
      plotReading: this.reading(watches),
      schedule: this.schedule(),
      timing: this.focus.showsTiming ? this.simulator.engine.timing() : null,
      restarts: this.simulator.restarts,
      savingSeries: this.file.progress,
    };
  }

  /** A script may have watched or unwatched something, so the groups are brought up to date too. */
  private watches(): Watched[] {
    const watches = this.simulator.engine.plots.watches();
    this.groups = new Map(watches.map(({ name }) => [name, this.groups.get(name) ?? this.nextGroup++]));
    return watches;
  }

  private share(name: string, beside: string): void {
    const watches = this.watches();
    const group = this.groups.get(beside);
    const joining = watches.find((watched) => watched.name === name);
    if (group === undefined || !joining) throw new Error(`\`${beside}\` is not plotted, so \`${name}\` cannot join it`);
    const marks = marksOf(joining);
    const clash = watches.find(
      (other) => this.groups.get(other.name) === group && !marksOf(other).some((mark) => marks.includes(mark)),
    );
    if (!clash) {
      this.groups.set(name, group);
      return;
    }
    const reason = `its axis has ${marks[0]}, and that of ${clash.name} has ${marksOf(clash)[0]}`;
    this.emit({ type: "notice", tone: "info", text: `${name} is plotted apart: ${reason}.` });
  }

  private plotFrame({ thinned, ...watched }: Watched, position: number): PlotFrame {
    const { engine } = this.simulator;
    const { native } = engine.plots;
    const { plotRange, plotColumns } = this.focus;
    const [from, to] = plotRange ?? [0, engine.native.reached()];
    const grain = Math.max(Math.floor((to - from) / plotColumns), 1);
    const pinned = native.pinnedPoints(position, from, to, grain);
    return {
      ...watched,
      group: this.groups.get(watched.name) ?? -1,
      rough: thinned && plotRange !== null && (native.hasLateWatches() || native.lacksCloseUp(from, to)),
      ...asLists(native.points(position, from, to, grain)),
      ...(pinned && { pinned: { ...asLists(pinned), labels: JSON.parse(pinned.labels) } }),
      current: valueText(engine.get(watched.name), watched.isDuration, DIGITS.elsewhere, engine.native.end()),
    };
  }

  private schedule(): ScheduleFrame | null {
    const { simulator } = this;
    const { plots, native, model } = simulator.engine;
    const { plotRange, plotColumns, scheduleLanes } = this.focus;
    this.pendingSchedule = null;
    if (!scheduleLanes) return null;
    const [firstLane, count] = scheduleLanes;
    const laneCount = Math.max(Math.min(count, model.platform.lanes.length - firstLane), 0);
    const [from, to] = plotRange ?? [0, native.reached()];
    const grain = (SCHEDULE_GRAIN_PIXELS * (to - from)) / plotColumns;
    const request = { isWhole: plotRange === null, from, to, grain, firstLane, laneCount };
    const replay: Slice = (work) => plots.native.recordSchedule(request, work);
    const rough = !simulator.workFor(SCHEDULE_MS, replay);
    if (rough) {
      this.pendingSchedule = replay;
      simulator.requestFrame();
    }
    return { ...plots.schedule(), firstLane, rough };
  }

  private reading(watches: Watched[]): PlotReading | null {
    const { simulator } = this;
    const { plots, native } = simulator.engine;
    const t = this.focus.plotCursor;
    this.pendingReading = null;
    if (t === null) return null;
    if (!(t >= 0 && t <= native.now())) return { t, values: null };
    const replay: Slice = (work) => plots.native.lookBackTo(t, work);
    if (!simulator.workFor(READING_MS, replay)) {
      this.pendingReading = replay;
      simulator.requestFrame();
      return { t, values: null };
    }
    const values = plots.valuesThen();
    const texts = watches.map(({ isDuration }, at) =>
      valueText(values[at] ?? "", isDuration, DIGITS.exact, native.end()),
    );
    return { t, values: texts };
  }
}
