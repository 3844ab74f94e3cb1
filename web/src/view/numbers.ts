// Numbers as a view has room for them.

export function shortNumber(value: number, digits = 6): string {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size >= 1e7 || size < 1e-4) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

/** `1,234,567`. Intl would do it too, but takes tens of milliseconds to start. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** In at most four characters: `9999`, `25K`, `1.2M`. */
export function compact(count: number): string {
  if (count < 10_000) return String(count);
  const rounded = Number(count.toPrecision(2));
  const thousands = Math.floor(Math.log10(rounded) / 3);
  return `${rounded / 1000 ** thousands}${" KMGTP"[thousands]}`;
}
