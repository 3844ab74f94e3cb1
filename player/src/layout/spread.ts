// Places ports along one side of a box.

export interface Wish {
  at: number;
  span: number;
}

/** Centres as near the wishes as their spans allow between `low` and `high`, keeping their order. */
export function spread(wishes: Wish[], low: number, high: number): number[] {
  const ranked = wishes.map((wish, index) => ({ ...wish, index })).sort((a, b) => a.at - b.at);
  // Neighbours that would overlap merge into a block, which sits at the mean of their wishes.
  const blocks: { sum: number; count: number; span: number }[] = [];
  const startOf = (block: { sum: number; count: number; span: number }): number =>
    Math.max(low, Math.min(block.sum / block.count, high - block.span));
  for (const { at, span } of ranked) {
    let block = { sum: Math.max(low, Math.min(at, high)) - span / 2, count: 1, span };
    for (let last = blocks.at(-1); last && startOf(last) + last.span > startOf(block); last = blocks.at(-1)) {
      blocks.pop();
      const sum = last.sum + block.sum - block.count * last.span;
      block = { sum, count: last.count + block.count, span: last.span + block.span };
    }
    blocks.push(block);
  }
  const centres = new Array<number>(wishes.length).fill(0);
  let next = 0;
  for (const block of blocks) {
    let edge = startOf(block);
    for (const { span, index } of ranked.slice(next, next + block.count)) {
      centres[index] = edge + span / 2;
      edge += span;
    }
    next += block.count;
  }
  return centres;
}
