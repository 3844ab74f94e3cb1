// The routing model as plain JavaScript.
const periods = Number(process.argv[2]);
const planners = Array.from({ length: 4 }, (_, index) => ({
  moves: index * 100,
  total: 0,
  tail: 0,
  blocked: new Uint8Array(1024),
  distance: new Int32Array(1024),
  queue: new Int32Array(1024),
}));

/**
 * @param {(typeof planners)[number]} planner
 * @param {number} cell
 * @param {number} steps
 */
function visit(planner, cell, steps) {
  if (planner.blocked[cell] || /** @type {number} */ (planner.distance[cell]) >= 0) return;
  planner.distance[cell] = steps;
  planner.queue[planner.tail++] = cell;
}

/** @param {(typeof planners)[number]} planner */
function runPeriod(planner) {
  const { blocked, distance, queue } = planner;
  const moves = ++planner.moves;
  for (let cell = 0; cell < 1024; cell++) {
    blocked[cell] = Number(cell > 0 && (cell * cell + moves * 7) % 11 < 2);
    distance[cell] = -1;
  }
  planner.tail = 0;
  visit(planner, 0, 0);
  for (let head = 0; head < planner.tail; head++) {
    const cell = /** @type {number} */ (queue[head]);
    const steps = /** @type {number} */ (distance[cell]) + 1;
    if (cell % 32 > 0) visit(planner, cell - 1, steps);
    if (cell % 32 < 31) visit(planner, cell + 1, steps);
    if (cell >= 32) visit(planner, cell - 32, steps);
    if (cell < 992) visit(planner, cell + 32, steps);
    planner.total += steps;
  }
}

for (let period = 0; period < periods; period++) {
  for (const planner of planners) runPeriod(planner);
}
console.log(periods * planners.length, ...planners.flatMap(({ total, tail }) => [total, tail]));
