// The shapes of the symbols, whose names engine/compile/components/symbols.cpp accepts.
// Each is drawn about its middle, with its first pin on the left.

export interface Glyph {
  /** How far from the middle its leads begin. */
  reach: number;
  /** Half its size across the leads. */
  spread: number;
  /** Where a lead from below meets it, if not at `spread`. */
  stem?: number;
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

const ROUND: Glyph = { reach: 14, spread: 14, body: circle(14) };

export const GLYPHS: Record<string, Glyph> = {
  resistor: { reach: 18, spread: 7, lines: "M-18 0l3-7 6 14 6-14 6 14 6-14 6 14 3-7" },
  capacitor: { reach: 3.5, spread: 13, lines: "M-3.5-13v26M3.5-13v26" },
  coil: { reach: 20, spread: 8, stem: 0, lines: `M-20 0${"a5 7.5 0 0 1 10 0".repeat(4)}` },
  diode: { reach: 8, spread: 9, stem: 4, solid: "M-8-9v18l16-9z", lines: "M8-9v18" },
  switch: { reach: 16, spread: 13, stem: -6, body: circle(2.5, -13.5) + circle(2.5, 13.5), lines: "M-11.5-1l24-12" },
  source: { ...ROUND, lines: "M-9.5 0h7M-6-3.5v7M6.5-3.5v7", role: "drives" },
  "current-source": { ...ROUND, lines: "M-8 0H2", solid: "M1-3.5v7L8 0z", role: "drives" },
  battery: { reach: 8, spread: 14, lines: "M-8-14v28M-3-6v12M3-14v28M8-6v12", role: "drives" },
  motor: { ...ROUND, upright: "M-5.5 6V-6l5.5 8 5.5-8V6" },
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
  fixed: { reach: 0, spread: 16, lines: `M0-16v32M0-16${"l7 6m-7 .5".repeat(5)}`, role: "grounds" },

  conductor: { ...block(18, 8), lines: "M-18 8l12-16M-6 8L6-8M6 8l12-16" },
  "heat-source": { ...ROUND, upright: `M-6 7${"c-4-5 4-9 0-14m6 14".repeat(3)}`, role: "drives" },
  "heat-capacity": { ...block(15, 15), upright: "M5-4A6 6.5 0 1 0 5 4" },
  thermometer: { ...ROUND, upright: "M-2 2v-9a2 2 0 0 1 4 0v9a3.8 3.8 0 1 1-4 0" },

  tank: { reach: 16, spread: 16, upright: "M-16-16v32h32v-32M-16-5q4-4 8 0t8 0 8 0 8 0M-9 3h7M3 9h7" },
  pipe: { ...block(19, 5), lines: "M-19-9v18M19-9v18" },
  orifice: { reach: 12, spread: 10, lines: "M-12 0h24M-11-10q11 12 22 0M-11 10q11-12 22 0" },
  pump: { ...ROUND, solid: "M-13 0l10-6v12z", role: "drives" },
  reservoir: { ...ROUND, upright: "M-6-3h12M-6 3h12" },
  gauge: { ...ROUND, upright: "M0 4l5-8M-9 1a9 9 0 0 1 18 0" },
};
