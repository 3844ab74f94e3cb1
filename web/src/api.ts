// `archeSim`: the simulator as scripts see it. Each argument is checked before anything changes.

import type { Simulator } from "./simulator.ts";
import type { ArcheSim, CaseResult, Settings } from "./types.ts";
import { LONGEST_EXACT, MAX_SPEED, MIN_SPEED, movedBy, PACES } from "./view/index.ts";

export function refuse(name: string, wanted: string, given: unknown): never {
  const shown = typeof given === "string" ? JSON.stringify(given) : Array.isArray(given) ? "an array" : String(given);
  throw new Error(`\`${name}\` must be ${wanted}, not ${shown}`);
}

export function text(name: string, given: unknown): string {
  return typeof given === "string" && given !== "" ? given : refuse(name, "a name", given);
}

/** Rounded up, as the engine's times are, so that going to an event's time does not fall short of the event. */
function numberFrom(exact: bigint): number {
  const nearest = Number(exact);
  return nearest < exact ? movedBy(nearest, 1) : nearest;
}

/** Rounded to a whole nanosecond. Past 2^53 it may be a string, as in the trace. */
export function nanoseconds(name: string, given: unknown, least = -Infinity): number {
  const isLongTime = typeof given === "string" && /^\d+$/.test(given) && BigInt(given) > LONGEST_EXACT;
  const value = typeof given === "bigint" || isLongTime ? numberFrom(BigInt(given)) : given;
  if (typeof value === "number" && Number.isFinite(value) && Math.round(value) >= least) return Math.round(value);
  return refuse(name, `a number of nanoseconds${least === -Infinity ? "" : `, at least ${least}`}`, given);
}

function pulseOf(ns: unknown): number | null {
  return ns === undefined || ns === null ? null : nanoseconds("ns", ns, 1);
}

export function readSeed(name: string, seed: number | bigint): bigint {
  const isWhole = typeof seed === "bigint" || Number.isSafeInteger(seed);
  return isWhole && seed >= 0 && seed < 2n ** 64n ? BigInt(seed) : refuse(name, "from 0 to 2^64 - 1, and whole", seed);
}

export function settingText(name: string, value: unknown): string {
  const isPlain = ["boolean", "number", "bigint", "string"].includes(typeof value);
  return isPlain ? String(value) : refuse(name, 'a bool, a number or text such as "[1, 2]"', value);
}

/** Each value as `--set` takes it. */
export function readSettings(set: Settings): Record<string, string> {
  if (typeof set !== "object" || set === null || Array.isArray(set)) refuse("set", "an object of values by name", set);
  return Object.fromEntries(Object.entries(set).map(([name, value]) => [name, settingText(`set["${name}"]`, value)]));
}

/** A misspelt option would otherwise run another model than the one meant. */
export function refuseUnknown(options: object, known: string[]): void {
  if (typeof options !== "object" || options === null) refuse("options", "an object", options);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`there is no option \`${unknown}\`; there are ${known.join(", ")}`);
}

export function createApi(simulator: Simulator): ArcheSim {
  const { engine } = simulator;
  const { native } = engine;
  return {
    inject(part, port, msg, payload = {}) {
      const names = [text("part", part), text("port", port), text("msg", msg)] as const;
      if (typeof payload !== "object" || payload === null || Array.isArray(payload)) {
        refuse("payload", "an object of the message's fields", payload);
      }
      simulator.give(() => engine.inject(...names, payload), "send");
    },
    push(name, amount, ns) {
      text("name", name);
      if (typeof amount !== "number" || !Number.isFinite(amount)) refuse("amount", "a finite number", amount);
      simulator.give(() => engine.push(name, amount, pulseOf(ns)), "push");
    },
    pushBody(body, force, ns) {
      simulator.give(
        () => engine.pushBody({ kind: "force", body: text("body", body), force, duration: pulseOf(ns) }),
        "push",
      );
    },
    body: (name) => engine.world.poseOf(text("name", name), native.now()),
    fault(kind: string, ...given: unknown[]) {
      text("kind", kind);
      const hasValue = kind === "stuck" && given.length === 2;
      const targets = (hasValue ? given.slice(0, 1) : given).flat().map((target) => text("target", target));
      simulator.give(() => engine.fault(kind, targets, hasValue ? given[1] : undefined), "fault");
    },

    assign(name, value) {
      text("name", name);
      if (value === undefined || value === null) refuse("value", "what the var is to hold", value);
      simulator.give(() => engine.assign(name, value), "assign");
    },

    rerun(changes) {
      const { experiments } = simulator;
      refuseUnknown(changes, ["seed", "set"]);
      const seed = changes.seed === undefined ? experiments.seed : String(readSeed("seed", changes.seed));
      experiments.rerun(seed, changes.set === undefined ? experiments.set : readSettings(changes.set), 0);
      experiments.finish();
    },
    get seed() {
      const seed = native.seed();
      return Number.isSafeInteger(Number(seed)) ? Number(seed) : seed;
    },
    get cases() {
      return simulator.experiments.cases.map((info) => ({ ...info }));
    },
    runCase(name) {
      const { experiments } = simulator;
      const names = experiments.cases.map(({ plan, id }) => `${plan}/${id}`);
      const [row, other] = names.flatMap((full, at) => (full === name || full.endsWith(`/${name}`) ? at : []));
      if (row === undefined || other !== undefined)
        refuse("name", `one of the cases (${names.join(", ") || "there are none"})`, name);
      experiments.showCase(row);
      experiments.finish();
      return experiments.resultOf(row) as CaseResult;
    },
    leaveCase() {
      simulator.experiments.showCase(-1);
      simulator.experiments.finish();
    },
    why(event) {
      if (event !== undefined && !Number.isSafeInteger(event))
        refuse("event", "an event's place in the trace, from 0", event);
      const { why } = simulator.experiments.explain(event ?? "failure");
      simulator.changed();
      return why;
    },
    pin: () => simulator.experiments.pin(),
    unpin: () => simulator.experiments.unpin(),
    get difference() {
      return simulator.experiments.comparison(Infinity)?.difference ?? null;
    },

    step: () => simulator.step(),
    stepBy: (ns) => simulator.seek(Math.max(movedBy(native.now(), nanoseconds("ns", ns)), 0)),
    seek: (ns) => simulator.seek(nanoseconds("ns", ns, 0)),
    reset: () => simulator.reset(),
    undo() {
      const undone = simulator.beginTakingBack("undo");
      simulator.finishSeek();
      return undone;
    },
    runOn(ns) {
      simulator.end.moveOn(ns === undefined ? null : nanoseconds("ns", ns, 1));
      simulator.changed();
    },
    play: () => simulator.play(),
    pause: () => simulator.pause(),

    get now() {
      return native.now();
    },
    get end() {
      return native.end();
    },
    get playing() {
      return simulator.playing;
    },
    get speed() {
      return simulator.speed;
    },
    set speed(speed) {
      const inRange = typeof speed === "number" && speed >= MIN_SPEED && speed <= MAX_SPEED;
      simulator.setSpeed(inRange ? speed : refuse("speed", `from ${MIN_SPEED} to ${MAX_SPEED}`, speed));
    },
    get pace() {
      return simulator.pace;
    },
    set pace(pace) {
      simulator.setPace(PACES.includes(pace) ? pace : refuse("pace", '"model", "real" or "whole"', pace));
    },

    get trace() {
      return engine.trace();
    },
    traceRange(from, to) {
      const start = nanoseconds("from", from, 0);
      return engine.traceRange(start, nanoseconds("to", to, start));
    },
    get: (name) => engine.get(text("name", name)),
    watch(name) {
      engine.watch(text("name", name));
      simulator.changed();
    },
    unwatch(name) {
      engine.unwatch(text("name", name));
      simulator.changed();
    },
    get series() {
      return Object.fromEntries(engine.series().map(({ name, t, v }) => [name, { t, v }]));
    },
    get inputs() {
      return engine.inputs();
    },
  };
}
