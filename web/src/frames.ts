// Reads from the engine what the views have on screen.

import type { Engine } from "./engine.ts";
import type { Simulator } from "./simulator.ts";
import {
  boxValues,
  type Focus,
  type Frame,
  type InspectorFrame,
  lifelinesOf,
  type PartFrame,
  type PlotsFrame,
  type TraceFrame,
} from "./view/index.ts";
import { DIGITS, valueText } from "./view/value-text.ts";

/** Few while playing, since every frame may replace them all. */
const ROWS = { playing: 40, paused: 80, ahead: 20 };

function readValues(engine: Engine, part: number, digits: number, indices?: number[]): string[] {
  const { name, component = -1 } = engine.model.parts[part] ?? {};
  const all = engine.model.components[component]?.values ?? [];
  const chosen = indices ? indices.flatMap((index) => all[index] ?? []) : all;
  const end = engine.native.end();
  return chosen.map((value) => valueText(engine.get(`${name}.${value.name}`), value.isDuration, digits, end));
}

function stateOf(engine: Engine, part: number): string {
  const { name, component = -1 } = engine.model.parts[part] ?? {};
  return engine.model.components[component]?.machine ? String(engine.get(`${name}.state`) ?? "") : "";
}

function partFrame(engine: Engine, part: number): PartFrame[] {
  const { component: index = -1 } = engine.model.parts[part] ?? {};
  const component = engine.model.components[index];
  if (!component) return [];
  return [{ part, state: stateOf(engine, part), values: readValues(engine, part, DIGITS.box, boxValues(component)) }];
}

function inspectorFrame(engine: Engine, part: number): InspectorFrame | null {
  return engine.model.parts[part]
    ? { part, values: readValues(engine, part, DIGITS.elsewhere), ...engine.collections(part) }
    : null;
}

function traceFrame(engine: Engine, { traceFilter, traceBefore, traceFrom }: Focus, playing: boolean): TraceFrame {
  if (traceBefore !== null) return engine.rows(traceFilter, traceBefore, ROWS.paused, 0);
  if (traceFrom !== null) return engine.rows(traceFilter, traceFrom, 0, ROWS.paused);
  return engine.rows(traceFilter, null, playing ? ROWS.playing : ROWS.paused, playing ? 0 : ROWS.ahead);
}

/** Messages from the event `firstFresh` on count as just sent. */
export function readFrame(
  simulator: Simulator,
  focus: Focus,
  stepSize: number,
  firstFresh: number,
): Omit<Frame, keyof PlotsFrame> {
  const { engine, playing, rushing, lagging, speed, epoch, pausedBy, breakpoints } = simulator;
  const { native, model } = engine;
  const hasMachine = model.components[model.parts[focus.machinePart]?.component ?? -1]?.machine;
  const trace = traceFrame(engine, focus, playing);
  const lifelines = focus.sequence ? lifelinesOf(model, trace.rows) : [];
  return {
    now: native.now(),
    reached: native.reached(),
    end: native.end(),
    endless: simulator.end.isEndless,
    finished: native.isFinished(),
    playing,
    rushing,
    lagging,
    speed,
    pace: { name: simulator.pace, ns: simulator.paceNs },
    stepSize,
    epoch,
    status: engine.status(),
    drop: simulator.courses.drop,
    pausedBy,
    breakpoints,
    parts: focus.parts.flatMap((part) => partFrame(engine, part)),
    overview: focus.overview ? engine.overview() : [],
    machine: hasMachine ? engine.machine(focus.machinePart) : null,
    inspector: inspectorFrame(engine, focus.inspectedPart),
    waits: focus.waits ? engine.waits() : null,
    faults: engine.faults(),
    flights: rushing ? [] : engine.flights(firstFresh),
    trace,
    lifelines: Object.fromEntries(lifelines.map((part) => [part, stateOf(engine, part)])),
    experiment: simulator.experiments.frame(focus.paramFilter),
    world: model.hasWorld ? engine.world.frame(native.now()) : null,
  };
}
