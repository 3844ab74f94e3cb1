// Arrays, integers, branches and calls, beside JavaScript by hand on typed arrays.
import { modelInPage, scriptInPage, withBrowser } from "../browser.mjs";
import { compare } from "../compare.mjs";
import { archec, nodePeer, periodicParts } from "../contenders.mjs";

const sorter = `component Sorter {
  param first: uint32 = 1
  var state: uint32 = first
  var crc: int32  var median: int32
  var samples: int32[64]
  fn draw() -> int32 \`\`\`arche
    state ^= state << 13
    state ^= state >> 17
    state ^= state << 5
    return state & 4095
  \`\`\`
  fn addByte(before: int32, byte: int32) -> int32 \`\`\`arche
    let sum = before ^ (byte << 8)
    for bit in 0..8 { if (sum & 0x8000) != 0 { sum = ((sum << 1) ^ 0x1021) & 0xffff } else { sum = (sum << 1) & 0xffff } }
    return sum
  \`\`\`
  fn main() \`\`\`arche
    loop {
      wait 1ms
      for i in 0..64 {
        let sample = draw()
        let at = i
        while at > 0 && samples[at - 1] > sample { samples[at] = samples[at - 1]; at -= 1 }
        samples[at] = sample
      }
      median = samples[32]
      for i in 0..64 { crc = addByte(crc, samples[i] & 255) }
    }
  \`\`\`
}
`;

const planner = `component Planner {
  param first: int64 = 0
  var moves: int64 = first
  var total: int64  var tail: int32
  var blocked: bool[1024]  var distance: int32[1024]  var queue: int32[1024]
  fn visit(cell: int32, steps: int32) \`\`\`arche
    if blocked[cell] || distance[cell] >= 0 { return }
    distance[cell] = steps
    queue[tail] = cell
    tail += 1
  \`\`\`
  fn main() \`\`\`arche
    loop {
      wait 1ms
      moves += 1
      for cell in 0..1024 { blocked[cell] = cell > 0 && (cell * cell + moves * 7) % 11 < 2; distance[cell] = -1 }
      tail = 0
      visit(0, 0)
      let head = 0
      while head < tail {
        let cell = queue[head]
        let steps = distance[cell] + 1
        if cell % 32 > 0 { visit(cell - 1, steps) }
        if cell % 32 < 31 { visit(cell + 1, steps) }
        if cell >= 32 { visit(cell - 32, steps) }
        if cell < 992 { visit(cell + 32, steps) }
        total += steps
        head += 1
      }
    }
  \`\`\`
}
`;

const bodies = [
  {
    what: "20 parts sort 64 random samples and take their CRC",
    ...periodicParts("sorting", sorter, 20, (index) => `Sorter { first: ${index + 1} }`, ["crc", "median"]),
  },
  {
    what: "4 parts search a grid of 32 by 32, breadth first",
    ...periodicParts("routing", planner, 4, (index) => `Planner { first: ${index * 100} }`, ["total", "tail"]),
  },
];

export default async function compareBodies() {
  const common = { unit: "periods", milliseconds: 10_000 };
  for (const body of bodies) {
    const peer = `${body.name}_plain.mjs`;
    await compare({
      ...common,
      title: `${body.name}: ${body.what}, at 1 kHz for 10 s (target: 1.2 times the time at most)`,
      ours: archec(body.name, body.model, body.read),
      peers: [nodePeer("JavaScript by hand", peer)],
    });
    await withBrowser((browser) =>
      compare({
        ...common,
        title: `${body.name}: the same in Chromium (target: 1.5 times the time at most)`,
        ours: modelInPage(browser, body),
        peers: [scriptInPage(browser, peer)],
      }),
    );
  }
}
