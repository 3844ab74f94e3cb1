// Times as people read and type them. The arithmetic is on digits, so no nanosecond is rounded away.

const UNITS: Record<string, bigint> = {
  ns: 1n,
  us: 1_000n,
  µs: 1_000n,
  μs: 1_000n,
  ms: 1_000_000n,
  s: 1_000_000_000n,
  min: 60_000_000_000n,
  h: 3_600_000_000_000n,
};

/** `ns` in units of 10^`places` ns, with at least `minDecimals` decimals and more only as needed. */
export function decimal(ns: number, places: number, minDecimals = 0): string {
  const digits = String(Math.round(Math.abs(ns))).padStart(places + 1, "0");
  const point = digits.length - places;
  const fraction = digits.slice(point).replace(/0+$/, "").padEnd(minDecimals, "0");
  return `${ns < 0 ? "-" : ""}${digits.slice(0, point)}${fraction ? "." : ""}${fraction}`;
}

/** As in the text trace: `500.000 ms`, `1.000 s`. */
export function formatTime(ns: number): string {
  return ns < 1e9 ? `${decimal(ns, 6, 3)} ms` : `${decimal(ns, 9, 3)} s`;
}

/** In the largest unit that keeps it at 1 or more: `250 µs`, `1.5 s`. */
export function formatDuration(ns: number): string {
  const size = Math.abs(ns);
  if (size >= 1e9 || size === 0) return `${decimal(ns, 9)} s`;
  if (size >= 1e6) return `${decimal(ns, 6)} ms`;
  if (size >= 1e3) return `${decimal(ns, 3)} µs`;
  return `${decimal(ns, 0)} ns`;
}

/** Reads `20ms` or `1.5 s`. Null unless it is a whole number of nanoseconds that a number holds. */
export function parseDuration(text: string): number | null {
  const match = /^(-?)(\d*)(?:\.(\d*))?\s*(ns|us|µs|μs|ms|s|min|h)?$/u.exec(text.trim());
  if (!match) return null;
  const [, sign, whole = "", fraction = "", unit] = match;
  if (whole + fraction === "") return null;
  const digits = BigInt(whole + fraction);
  if (unit === undefined) return digits === 0n ? 0 : null;
  const scaled = digits * (UNITS[unit] ?? 1n);
  const divisor = 10n ** BigInt(fraction.length);
  if (scaled % divisor !== 0n || scaled / divisor > 2n ** 53n) return null;
  return Number(sign ? -scaled / divisor : scaled / divisor);
}
