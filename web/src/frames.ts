// Reads from the engine what the views have on screen.

import type { Engine } from "./engine.ts";
import type { Simulator } from "./simulator.ts";
import type { Value } from "./types.ts";
import {
  boxValues,
  type Focus,
  type Frame,
  formatDuration,
  type InspectorFrame,
  type PartFrame,
  type PlotFrame,
  shortNumber,
} from "./view/index.ts";

/** Few while playing, since every frame may replace them all. */
const ROWS = { playing: 40, paused: 80, ahead: 20 };
const DIGITS = { box: 5, elsewhere: 8 };

function valueText(value: Value, isDuration: boolean, digits: number): string {
  if (typeof value !== "number") return String(value ?? "");
  if (isDuration) return formatDuration(value);
  return Number.isInteger(value) && Math.abs(value) < 10 ** (digits + 4) ? String(value) : shortNumber(value, digits);
}

function readValues(engine: Engine, part: number, digits: number, indices?: number[]): string[] {
  const { name, component = -1 } = engine.model.parts[part] ?? {};
  const all = engine.model.components[component]?.values ?? [];
  const chosen = indices ? indices.flatMap((index) => all[index] ?? []) : all;
  return chosen.map((value) => valueText(engine.get(`${name}.${value.name}`), value.isDuration, digits));
}

function partFrame(engine: Engine, part: number): PartFrame[] {
  const { name, component: index = -1 } = engine.model.parts[part] ?? {};
  const component = engine.model.components[index];
  if (!component) return [];
  const state = component.machine ? String(engine.get(`${name}.state`) ?? "") : "";
  return [{ part, state, values: readValues(engine, part, DIGITS.box, boxValues(component)) }];
}

function inspectorFrame(engine: Engine, part: number): InspectorFrame | null {
  return engine.model.parts[part] ? { part, values: readValues(engine, part, DIGITS.elsewhere) } : null;
}

function plotFrames(engine: Engine, { plotRange, plotColumns }: Focus): PlotFrame[] {
  const [from, to] = plotRange ?? [0, engine.native.reached()];
  const grain = Math.max(Math.floor((to - from) / plotColumns), 1);
  return engine.watches().map(({ name, labels, stepped, isDuration }, position) => {
    const { t, v } = engine.native.points(position, from, to, grain);
    return {
      name,
      labels,
      stepped,
      isDuration,
      t: Array.from(t),
      v: Array.from(v, (value) => (Number.isFinite(value) ? value : null)),
      current: valueText(engine.get(name), isDuration, DIGITS.elsewhere),
    };
  });
}

/** Messages from the event `firstFresh` on count as just sent. */
export function readFrame(simulator: Simulator, focus: Focus, stepSize: number, firstFresh: number): Frame {
  const { engine, playing, rushing, lagging, speed, epoch, pausedBy, breakpoints } = simulator;
  const { native, model } = engine;
  const hasMachine = model.components[model.parts[focus.machinePart]?.component ?? -1]?.machine;
  const following = playing && focus.traceBefore === null;
  return {
    now: native.now(),
    reached: native.reached(),
    finished: native.isFinished(),
    playing,
    rushing,
    lagging,
    speed,
    stepSize,
    epoch,
    pausedBy,
    breakpoints,
    parts: focus.parts.flatMap((part) => partFrame(engine, part)),
    overview: focus.overview ? engine.overview() : [],
    machine: hasMachine ? engine.machine(focus.machinePart) : null,
    inspector: inspectorFrame(engine, focus.inspectedPart),
    flights: rushing ? [] : engine.flights(firstFresh),
    trace: engine.rows(
      focus.traceFilter,
      focus.traceBefore,
      following ? ROWS.playing : ROWS.paused,
      playing ? 0 : ROWS.ahead,
    ),
    plots: plotFrames(engine, focus),
  };
}
