// Times as people read and type them. The arithmetic is on digits, so no nanosecond that a number holds is rounded away.

export const MINUTE = 60e9;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
/** About 104 days. Past it, a number rounds a time of a run by up to 512 ns. */
export const LONGEST_EXACT = 2 ** 53;
export const LONGEST_RUN = 36_525 * DAY;

const LONG_UNITS: [size: number, name: string][] = [
  [DAY, "d"],
  [HOUR, "h"],
  [MINUTE, "min"],
];

const UNITS: Record<string, bigint> = {
  ns: 1n,
  us: 1_000n,
  µs: 1_000n,
  μs: 1_000n,
  ms: 1_000_000n,
  s: 1_000_000_000n,
  ...Object.fromEntries(LONG_UNITS.map(([size, name]) => [name, BigInt(size)])),
};

/** Whether a run that ends at `end` is too long to count in seconds. */
function isLong(end: number): boolean {
  return end > LONGEST_EXACT;
}

/** Whether this time shows its days, in a run that ends at `end`. */
export function showsDays(ns: number, end: number): boolean {
  return ns >= DAY && isLong(Math.max(ns, end));
}

/** `time + by`, but always another number unless `by` is 0, so that a small step is not rounded to nothing. */
export function movedBy(time: number, by: number): number {
  let step = by;
  while (step !== 0 && time + step === time) step *= 2;
  return time + step;
}

/** The largest round length up to `most`, in a run that ends at `end`. */
export function roundLength(most: number, end: number): number {
  const unit = (isLong(end) && LONG_UNITS.find(([size]) => size <= most)?.[0]) || 1;
  return unit * 10 ** Math.max(Math.floor(Math.log10(most / unit)), 0);
}

/** Where numbers round, the whole microsecond that one stands for. The engine rounds up, and arithmetic either way. */
function meant(ns: number): bigint {
  const whole = BigInt(Math.round(ns));
  return ns > LONGEST_EXACT ? ((whole + 256n) / 1000n) * 1000n : whole;
}

/** `365d 06:00:00`, with at least `minDecimals` decimals and more only as needed. */
export function formatDays(ns: number | bigint, minDecimals = 0): string {
  if (ns < 0) return `-${formatDays(-ns, minDecimals)}`;
  const whole = typeof ns === "bigint" ? ns : meant(ns);
  const rest = Number(whole % BigInt(DAY));
  const [hours, minutes] = [rest / HOUR, (rest % HOUR) / MINUTE].map((n) => String(Math.floor(n)).padStart(2, "0"));
  const seconds = `${rest % MINUTE < 10e9 ? "0" : ""}${decimal(rest % MINUTE, 9, minDecimals)}`;
  return `${whole / BigInt(DAY)}d ${hours}:${minutes}:${seconds}`;
}

/** `ns` in units of 10^`places` ns, with at least `minDecimals` decimals and more only as needed. */
export function decimal(ns: number, places: number, minDecimals = 0): string {
  const digits = String(Math.round(Math.abs(ns))).padStart(places + 1, "0");
  const point = digits.length - places;
  const fraction = digits.slice(point).replace(/0+$/, "").padEnd(minDecimals, "0");
  return `${ns < 0 ? "-" : ""}${digits.slice(0, point)}${fraction ? "." : ""}${fraction}`;
}

/** As in the text trace: `500.000 ms`, `1.000 s`, `365d 06:00:00.000`. A long run has days from its second one on. */
export function formatTime(ns: number, end = 0): string {
  if (showsDays(ns, end)) return formatDays(ns, 3);
  return ns < 1e9 ? `${decimal(ns, 6, 3)} ms` : `${decimal(ns, 9, 3)} s`;
}

/** In the largest unit that keeps it at 1 or more: `250 µs`, `1.5 s` and, in a long run, `6 h` or `18.25 d`. */
export function formatDuration(ns: number, end = 0): string {
  const size = Math.abs(ns);
  const long = isLong(Math.max(size, end)) && LONG_UNITS.find(([unit]) => unit <= size);
  if (long) {
    const [unit, name] = long;
    if (meant(size) % BigInt(unit / 1000) === 0n) return `${Number((ns / unit).toFixed(3))} ${name}`;
    if (unit === DAY) return formatDays(ns);
  }
  if (size >= 1e9 || size === 0) return `${decimal(ns, 9)} s`;
  if (size >= 1e6) return `${decimal(ns, 6)} ms`;
  if (size >= 1e3) return `${decimal(ns, 3)} µs`;
  return `${decimal(ns, 0)} ns`;
}

/** Reads `20ms` or `1.5 s`. Null unless it is a whole number of nanoseconds, and no longer than a run may be. */
export function parseDuration(text: string): number | null {
  const match = /^(-?)(\d*)(?:\.(\d*))?\s*(ns|us|µs|μs|ms|s|min|h|d)?$/u.exec(text.trim());
  if (!match) return null;
  const [, sign, whole = "", fraction = "", unit] = match;
  if (whole + fraction === "") return null;
  const digits = BigInt(whole + fraction);
  if (unit === undefined) return digits === 0n ? 0 : null;
  const scaled = digits * (UNITS[unit] ?? 1n);
  const divisor = 10n ** BigInt(fraction.length);
  if (scaled % divisor !== 0n || scaled / divisor > LONGEST_RUN) return null;
  return Number(sign ? -scaled / divisor : scaled / divisor);
}
