// Numbers as a view has room for them.

export function shortNumber(value: number, digits = 6): string {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size >= 1e7 || size < 1e-4) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}
