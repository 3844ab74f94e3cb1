// The stops of the speed slider.

export const SPEEDS = [0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10];

/** The stop nearest to `speed`, which a script may have set to anything in range. */
export function speedStop(speed: number): number {
  const misses = SPEEDS.map((stop) => Math.abs(Math.log(stop / speed)));
  return misses.indexOf(Math.min(...misses));
}

export function faster(speed: number): number {
  return SPEEDS.find((stop) => stop > speed) ?? speed;
}

export function slower(speed: number): number {
  return SPEEDS.findLast((stop) => stop < speed) ?? speed;
}
