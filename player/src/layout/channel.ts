// Routes one channel: each net that bends there gets an upright track, and no two nets run along each other.

import { levelOf, type Pin } from "./cells.ts";
import { append, groupBy, most, sum } from "./collections.ts";
import { isNear } from "./geometry.ts";

/** The upright part of a net, with the levels at which wires leave it for the near wall and for the far one. */
export interface Trunk {
  pins: Pin[];
  near: number[];
  far: number[];
  low: number;
  high: number;
  track: number;
}

/** Two wires closer than this would look like one. */
const CLEARANCE = 5;
/** In a fuller channel, counting crossings would take longer than it is worth. */
const MAX_SORTED_TRUNKS = 48;

function isNearWall(pin: Pin): boolean {
  return pin.anchor.side === "end";
}

function trunkOf(pins: Pin[], dogleg: number | null = null): Trunk {
  const levels = (near: boolean): number[] => {
    const own = pins.filter((pin) => isNearWall(pin) === near).map((pin) => levelOf(pin.anchor));
    return own.length === 0 && dogleg !== null ? [dogleg] : own;
  };
  const [near, far] = [levels(true), levels(false)];
  const all = [...near, ...far];
  for (const pin of pins) pin.dogleg = dogleg;
  return { pins, near, far, low: -most(all, (y) => -y, -Infinity), high: most(all, (y) => y, -Infinity), track: -1 };
}

function overlap(a: Trunk, b: Trunk): boolean {
  return a.low < b.high + CLEARANCE && b.low < a.high + CLEARANCE;
}

/** How many more wires cross with `a` before `b` than the other way round. */
function regret(a: Trunk, b: Trunk): number {
  const within = (levels: number[], { low, high }: Trunk): number => levels.filter((y) => y > low && y < high).length;
  return within(a.far, b) + within(b.near, a) - within(b.far, a) - within(a.near, b);
}

/** `nets` holds each net's pins. `lanes` are the levels of wires that may go straight through. */
export function routeChannel(nets: Pin[][], lanes: number[]): Trunk[] {
  let waiting = nets.map((pins) => trunkOf(pins)).filter(({ low, high }) => !isNear(low, high));
  const sorts = waiting.length <= MAX_SORTED_TRUNKS;
  const facing = facingPins(waiting);
  const placed = new Set<Pin>();
  const tracks: Trunk[][] = [];
  let taken: Set<number> | undefined;

  function place(trunk: Trunk): void {
    const first = trunk.pins.flatMap((pin) => facing.get(pin) ?? []);
    const better = sorts ? tracks.flat().filter((other) => regret(other, trunk) < 0) : [];
    let track = most([...first, ...better], (earlier) => earlier.track + 1);
    while (tracks[track]?.some((other) => overlap(trunk, other))) track++;
    tracks[track] = tracks[track] ?? [];
    tracks[track]?.push(trunk);
    trunk.track = track;
    for (const pin of trunk.pins) {
      pin.track = track;
      placed.add(pin);
    }
  }

  /** Trunks that each must come before the other can both be drawn when one is cut in two. */
  function split(whole: Trunk): Trunk {
    taken ??= new Set([...lanes, ...nets.flat().map((pin) => levelOf(pin.anchor))].flatMap(levelsAround));
    const middle = Math.round((whole.low + whole.high) / 2);
    let dogleg = middle;
    for (let step = 1; taken.has(dogleg); step++) dogleg += step % 2 === 1 ? step : -step;
    for (const level of levelsAround(dogleg)) taken.add(level);
    const near = trunkOf(whole.pins.filter(isNearWall), dogleg);
    const far = trunkOf(
      whole.pins.filter((pin) => !isNearWall(pin)),
      dogleg,
    );
    place(near);
    append(facing, far.pins[0] as Pin, near.pins[0] as Pin);
    return far;
  }

  while (waiting.length > 0) {
    const ready = waiting.filter(({ pins }) =>
      pins.every((pin) => facing.get(pin)?.every((one) => placed.has(one)) ?? true),
    );
    if (ready.length === 0) {
      const knot = waiting.find(({ pins }) => pins.some(isNearWall));
      waiting = waiting.map((trunk) => (trunk === knot ? split(trunk) : trunk));
      continue;
    }
    if (sorts) {
      const regrets = ready.map((trunk) => sum(waiting, (other) => Math.max(regret(trunk, other), 0)));
      place(ready[regrets.indexOf(Math.min(...regrets))] as Trunk);
    } else {
      for (const trunk of ready) place(trunk);
    }
    waiting = waiting.filter(({ track }) => track < 0);
  }
  return tracks.flat();
}

function levelsAround(level: number): number[] {
  return Array.from({ length: 2 * CLEARANCE - 3 }, (_, step) => Math.round(level) + step - CLEARANCE + 2);
}

/** For each pin on the far wall, those of other nets that face it. They must turn off before it joins their line. */
function facingPins(trunks: Trunk[]): Map<Pin, Pin[]> {
  const all = trunks.flatMap((trunk) => trunk.pins.map((pin) => ({ pin, trunk, y: levelOf(pin.anchor) })));
  const bandOf = (y: number): number => Math.floor(y / CLEARANCE);
  const near = groupBy(
    all.filter(({ pin }) => isNearWall(pin)),
    ({ y }) => bandOf(y),
  );
  const facing = new Map<Pin, Pin[]>();
  for (const { pin, trunk, y } of all.filter((one) => !isNearWall(one.pin))) {
    for (const other of [-1, 0, 1].flatMap((step) => near.get(bandOf(y) + step) ?? [])) {
      if (other.trunk !== trunk && Math.abs(other.y - y) < CLEARANCE) append(facing, pin, other.pin);
    }
  }
  return facing;
}

/** The levels at which three or four wires meet. */
export function forksOf({ near, far, low, high }: Trunk): number[] {
  const meets = (y: number): boolean => far.some((other) => isNear(y, other));
  const isInner = (y: number): boolean => !isNear(y, low) && !isNear(y, high);
  return [...near.filter((y) => !isInner(y) && meets(y)), ...near.filter(isInner), ...far.filter(isInner)];
}
