// The shapes of the symbols, whose names engine/compile/components/symbols.cpp accepts.
// Each is drawn about its middle, with its first pin on the left.

import type { Point, Side } from "../layout/types.ts";

/** Where a pin's lead begins, and the side that it leaves by while the symbol is not mirrored. */
export interface Place extends Point {
  side: Side;
}

export interface Glyph {
  /** How far from the middle its leads begin. */
  reach: number;
  /** Half its size across the leads. */
  spread: number;
  /** Where a lead from below meets it, if not at `spread`. */
  stem?: number;
  /** One for each physical port, in their order, if it has more than a pin at each end. */
  places?: Place[];
  /** These three turn with the symbol: a closed body, lines, and what is filled with ink. */
  body?: string;
  lines?: string;
  solid?: string;
  /** Lines that stay upright, such as a letter. */
  upright?: string;
  /** A drawing begins at what drives the network. A ground is drawn again beside each port that it holds. */
  role?: "drives" | "grounds";
}

function circle(radius: number, x = 0): string {
  return `M${x - radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
}

function block(reach: number, spread: number): Glyph {
  return { reach, spread, body: `M${-reach} ${-spread}H${reach}V${spread}H${-reach}z` };
}

export function place(side: Side, reach: number, y = 0): Place {
  return { side, x: side === "start" ? -reach : reach, y };
}

/** Spread evenly along one side. */
export function placesAlong(side: Side, { reach, spread }: Pick<Glyph, "reach" | "spread">, count: number): Place[] {
  return Array.from({ length: count }, (_, index) => place(side, reach, spread * ((2 * index + 1) / count - 1)));
}

/** With so many pins on the left, and then so many on the right. */
function withPins(glyph: Glyph, left: number, right: number): Glyph {
  return { ...glyph, places: [...placesAlong("start", glyph, left), ...placesAlong("end", glyph, right)] };
}

/** A signal block, with a picture of what it does. */
function pictured(upright: string): Glyph {
  return { ...block(18, 18), upright };
}

const ROUND: Glyph = { reach: 14, spread: 14, body: circle(14) };
const DIODE: Glyph = { reach: 8, spread: 9, stem: 4, solid: "M-8-9v18l16-9z", lines: "M8-9v18" };
const MOSFET: Glyph = { reach: 10, spread: 16, lines: "M-10 0v12M10 0v12M0 12V0h10M-13 12h6M-3 12h6M7 12h6M-10 16h20" };
const BIPOLAR: Glyph = { reach: 14, spread: 14, lines: "M-14 0l9 14M14 0L5 14M-11 14h22" };

const TWO_PAIRS = [place("start", 22, -16), place("start", 22, 16), place("end", 22, -16), place("end", 22, 16)];

/** It senses between the pins on its left, and drives those on its right with the diamond. */
function controlled(lines: string, solid?: string): Glyph {
  const leads = "M-22-16h6v9M-22 16h6v-9M22-16H8v3M22 16H8v-3";
  const glyph = { reach: 22, spread: 20, body: "M8-13L20 0 8 13-4 0z", lines: leads + lines, solid };
  return { ...glyph, places: TWO_PAIRS };
}

export const GLYPHS: Record<string, Glyph> = {
  resistor: { reach: 18, spread: 7, lines: "M-18 0l3-7 6 14 6-14 6 14 6-14 6 14 3-7" },
  capacitor: { reach: 3.5, spread: 13, lines: "M-3.5-13v26M3.5-13v26" },
  coil: { reach: 20, spread: 8, stem: 0, lines: `M-20 0${"a5 7.5 0 0 1 10 0".repeat(4)}` },
  transformer: {
    reach: 22,
    spread: 20,
    places: TWO_PAIRS,
    lines: `M-22-16h9${"a6 4 0 0 1 0 8".repeat(4)}h-9M22-16h-9${"a6 4 0 0 0 0 8".repeat(4)}h9M-2-16v32M2-16v32`,
    solid: "M-17-11h.5v.5h-.5zM17-11h-.5v.5h.5z",
  },
  diode: DIODE,
  zener: { ...DIODE, lines: "M4-11l4 2v18l4 2" },
  thyristor: { ...DIODE, spread: 15, stem: 15, lines: "M8-9v18M8 9l-8 6" },
  nmos: { ...MOSFET, solid: "M0 10l-2.5-5h5z" },
  pmos: { ...MOSFET, solid: "M0 2l-2.5 5h5z" },
  npn: { ...BIPOLAR, solid: "M13 1.5l-5 3.5 4 2.5z" },
  pnp: { ...BIPOLAR, solid: "M6.5 11.7l5-3.5-4-2.5z" },
  "op-amp": withPins(
    { reach: 20, spread: 22, body: "M-20-22L20 0-20 22z", lines: "M-16-10h6M-13-13v6M-16 10h6" },
    2,
    1,
  ),
  "half-bridge": withPins(
    { ...block(20, 22), lines: "M-20-11h9M-20 11h9M20 0H9L-7-8", solid: "M-11-12h2v2h-2zM-11 10h2v2h-2zM8-1h2v2H8z" },
    2,
    1,
  ),
  switch: { reach: 16, spread: 13, stem: -6, body: circle(2.5, -13.5) + circle(2.5, 13.5), lines: "M-11.5-1l24-12" },
  source: { ...ROUND, lines: "M-9.5 0h7M-6-3.5v7M6.5-3.5v7", role: "drives" },
  "current-source": { ...ROUND, lines: "M-8 0H2", solid: "M1-3.5v7L8 0z", role: "drives" },
  "sine-source": { ...ROUND, upright: "M-8 0q4-11 8 0t8 0", role: "drives" },
  "pulse-source": { ...ROUND, upright: "M-8 5h4V-5h8V5h4", role: "drives" },
  "three-phase-source": {
    ...block(16, 24),
    places: [...placesAlong("end", block(16, 24), 3), place("start", 16)],
    upright: `M-8-9${"q4-8 8 0t8 0m-16 9".repeat(3)}`,
    role: "drives",
  },
  "controlled-voltage": controlled("M5-4h6M8-7v6M5 5h6"),
  "controlled-current": controlled("M8-7v8", "M5 1h6L8 7z"),
  battery: { reach: 8, spread: 14, lines: "M-8-14v28M-3-6v12M3-14v28M8-6v12", role: "drives" },
  motor: { ...ROUND, upright: "M-5.5 6V-6l5.5 8 5.5-8V6" },
  "three-phase-motor": withPins(
    {
      reach: 24,
      spread: 24,
      body: circle(20, 4),
      lines: "M-24-16h16M-24 0h8M-24 16h16",
      upright: "M-3.5 1v-12l5.5 8 5.5-8V1M-5 9q3.5-7 7 0t7 0",
    },
    3,
    1,
  ),
  voltmeter: { ...ROUND, upright: "M-5-6l5 12 5-12" },
  ammeter: { ...ROUND, upright: "M-5 6l5-12 5 12M-3 2h6" },
  ground: { reach: 0, spread: 18, upright: "M0 0v7M-11 7h22M-7 12h14M-3 17h6", role: "grounds" },

  mass: { ...block(20, 15), upright: "M-7 5v-10M-7-1c0-5 7-5 7 0v6M0-1c0-5 7-5 7 0v6" },
  inertia: { ...block(11, 19), upright: "M0-6h3v9a3 3 0 0 1-6 0" },
  spring: { reach: 21, spread: 10, lines: `M-21 0l1.5-10${"l4.3 20 4.3-20".repeat(4)}l4.3 20 1.8-10` },
  damper: { reach: 11, spread: 10, lines: "M-11 0H1M1-6.5v13M-8-10H11v20H-8" },
  gear: {
    reach: 15,
    spread: 15,
    body: circle(11),
    lines: `${circle(3)}M11 0h4M-11 0h-4M0 11v4M0-11v-4M8 8l3 3M-8 8l-3 3M8-8l3-3M-8-8l-3-3`,
  },
  force: { reach: 16, spread: 9, stem: 3, solid: "M-15 0l12-9v6h19v6H-3v6z", role: "drives" },
  torque: { ...ROUND, upright: "M-4 6A7 7 0 1 1 6 3.5M4-1l1.5 5 4.5-2.5", role: "drives" },
  motion: { ...ROUND, upright: "M-6-6l6 6-6 6M1-6l6 6-6 6", role: "drives" },
  friction: {
    reach: 18,
    spread: 9,
    lines: "M-18 0h4v-8h22M18 0h-4v8H-8M-9-8l3 6 3-6 3 6 3-6 3 6 2-6M-8 8l2-6 3 6 3-6 3 6 3-6 3 6",
  },
  clutch: {
    reach: 7,
    spread: 15,
    stem: 12,
    lines: "M-7-15v30M7-15v30",
    solid: "M-7-14h4v8h-4zM-7 6h4v8h-4zM3-14h4v8H3zM3 6h4v8H3z",
  },
  brake: {
    reach: 15,
    spread: 15,
    body: circle(9),
    lines: `${circle(2)}M-15 0h6M15 0H9M-9-10.5a14 14 0 0 1 18 0M-9 10.5a14 14 0 0 0 18 0`,
  },
  stop: { reach: 12, spread: 12, lines: "M-12 0h7M12 0H5M5-12v24", solid: "M-6-6h3v12h-3z" },
  backlash: { reach: 16, spread: 11, lines: "M-16 0h2v-11H1V4M-8-4V9h18V-4M10 0h6" },
  rack: {
    reach: 20,
    spread: 16,
    places: [place("start", 20), place("end", 20)],
    body: circle(9, -5),
    lines: `${circle(2, -5)}M-20 0h6M20 0h-3v15h-35v-4${"h2.5v-1.5h2.5v1.5".repeat(7)}`,
  },
  fixed: { reach: 0, spread: 16, lines: `M0-16v32M0-16${"l7 6m-7 .5".repeat(5)}`, role: "grounds" },

  conductor: { ...block(18, 8), lines: "M-18 8l12-16M-6 8L6-8M6 8l12-16" },
  convection: { reach: 14, spread: 14, lines: `M-14-14v28M-6 13${"c-4-9 4-17 0-26m8 26".repeat(3)}` },
  radiation: {
    reach: 17,
    spread: 14,
    lines: `M-17-14v28M17-14v28M-12-6${"q3-5 6 0t6 0 6 0h6l-3-3m3 3l-3 3m-21 9".repeat(2)}`,
  },
  "heat-source": { ...ROUND, upright: `M-6 7${"c-4-5 4-9 0-14m6 14".repeat(3)}`, role: "drives" },
  "heat-capacity": { ...block(15, 15), upright: "M5-4A6 6.5 0 1 0 5 4" },
  thermometer: { ...ROUND, upright: "M-2 2v-9a2 2 0 0 1 4 0v9a3.8 3.8 0 1 1-4 0" },

  tank: { reach: 16, spread: 16, upright: "M-16-16v32h32v-32M-16-5q4-4 8 0t8 0 8 0 8 0M-9 3h7M3 9h7" },
  pipe: { ...block(19, 5), lines: "M-19-9v18M19-9v18" },
  orifice: { reach: 12, spread: 10, lines: "M-12 0h24M-11-10q11 12 22 0M-11 10q11-12 22 0" },
  pump: { ...ROUND, solid: "M-13 0l10-6v12z", role: "drives" },
  valve: { reach: 14, spread: 9, stem: 0, body: "M-14-8v16L14-8v16z" },
  "check-valve": { reach: 10, spread: 10, body: circle(6, 4), lines: "M2-10L-8 0 2 10M-10 0h2" },
  "relief-valve": {
    reach: 14,
    spread: 21,
    stem: 11,
    body: block(14, 11).body,
    lines: "M-9-4H3M0-11l-5-2 10-3-10-3 5-2",
    solid: "M3-7v6l6-3z",
  },
  "directional-valve": {
    ...block(16, 36),
    places: [...placesAlong("start", block(16, 14), 2), ...placesAlong("end", block(16, 14), 2)],
    lines:
      "M-16-12h32M-16 12h32M-11-30h22M-11-18h22M-11 18l22 12M-11 30l22-12M-16-7h8M-8-9v4M-16 7h8M-8 5v4M16-7H8M8-9v4M16 7H8M8 5v4",
    solid: "M11-30l-4-2v4zM-11-18l4-2v4z",
  },
  cylinder: {
    reach: 28,
    spread: 18,
    places: [place("start", 28, -4), place("start", 28, 16), place("end", 28, -4)],
    body: "M-24-16h42V8h-42z",
    lines: "M-28-4h4M-28 16h40V8M-6-4h34",
    solid: "M-9-16h3V8h-3z",
  },
  accumulator: {
    reach: 11,
    spread: 20,
    body: "M-11-9a11 11 0 0 1 22 0V9a11 11 0 0 1-22 0z",
    lines: "M-11-3h22M-3-13h6l-3 5z",
  },
  reservoir: { ...ROUND, upright: "M-6-3h12M-6 3h12" },
  gauge: { ...ROUND, upright: "M0 4l5-8M-9 1a9 9 0 0 1 18 0" },

  constant: pictured("M-11 0h22"),
  step: pictured("M-11 8h9V-8h13"),
  ramp: pictured("M-12 8h6L5-8h7"),
  sine: pictured("M-12 0q6-18 12 0t12 0"),
  pulse: pictured("M-12 8h3V-8h6V8h6V-8h6V8h3"),
  pwm: pictured("M-13 8V-8h3V8h6V-8h5V8h4V-8h8"),
  gain: { reach: 16, spread: 16, body: "M-16-16L16 0-16 16z" },
  sum: pictured("M7-6v-3H-7l8 9-8 9H7V6"),
  product: pictured("M-6-6L6 6M6-6L-6 6"),
  limiter: pictured("M-12 8h6L6-8h6M-6 0H6M0-6V6"),
  integrator: pictured("M6-10c-2-3-5-2-5.5 3l-1 14c-.5 5-3.5 6-5.5 3"),
  "first-order": pictured("M-11 9C-8-6-2-8 12-8"),
  "second-order": pictured("M-12 10c5 0 4-20 8-20s3 10 7 10 3-5 9-4"),
  pid: {
    ...block(30, 18),
    lines: "M-25-9h6M-22-12v6M-25 9h6",
    upright: "M-11 6V-6h4a3.5 3.5 0 0 1 0 7h-4M1-6V6M6-6V6h2a6 6 0 0 0 0-12z",
  },
  delay: pictured("M-12-2h4v-8h20M-12 10H3V2h9"),
};
