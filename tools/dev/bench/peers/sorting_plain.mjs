// The sorting model as plain JavaScript.
const periods = Number(process.argv[2]);
const nodes = Array.from({ length: 20 }, (_, index) => ({
  state: index + 1,
  crc: 0,
  median: 0,
  samples: new Int32Array(64),
}));

/** @param {(typeof nodes)[number]} node */
function draw(node) {
  let { state } = node;
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  node.state = state;
  return state & 4095;
}

/**
 * @param {number} crc
 * @param {number} byte
 */
function addByte(crc, byte) {
  let sum = crc ^ (byte << 8);
  for (let bit = 0; bit < 8; bit++) sum = sum & 0x8000 ? ((sum << 1) ^ 0x1021) & 0xffff : (sum << 1) & 0xffff;
  return sum;
}

/** @param {(typeof nodes)[number]} node */
function runPeriod(node) {
  const { samples } = node;
  for (let i = 0; i < 64; i++) {
    const sample = draw(node);
    let at = i;
    while (at > 0 && /** @type {number} */ (samples[at - 1]) > sample) {
      samples[at] = /** @type {number} */ (samples[at - 1]);
      at--;
    }
    samples[at] = sample;
  }
  node.median = /** @type {number} */ (samples[32]);
  for (let i = 0; i < 64; i++) node.crc = addByte(node.crc, /** @type {number} */ (samples[i]) & 255);
}

for (let period = 0; period < periods; period++) {
  for (const node of nodes) runPeriod(node);
}
console.log(periods * nodes.length, ...nodes.flatMap(({ crc, median }) => [crc, median]));
