// The PID loops as plain JavaScript, with the model's operations in the model's order.
const periods = Number(process.argv[2]);
const loops = Array.from({ length: 100 }, (_, index) => ({ target: index + 1, x: 0, v: 0, sum: 0 }));

/** @param {(typeof loops)[number]} loop */
function runPeriod(loop) {
  let { x, v } = loop;
  const error = loop.target - x;
  loop.sum += error * 0.001;
  const force = Math.min(Math.max(40 * error + 20 * loop.sum - 8 * v, -500), 500);
  for (let substep = 0; substep < 10; substep++) {
    v += (force - 0.5 * v - 2 * x) * 0.0001;
    x += v * 0.0001;
  }
  loop.x = x;
  loop.v = v;
}

for (let period = 0; period < periods; period++) {
  for (const loop of loops) runPeriod(loop);
}
console.log(periods * loops.length, ...loops.flatMap(({ x, v, sum }) => [x, v, sum]));
