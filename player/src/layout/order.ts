// Decides which way edges run before any size is known: a port's side follows from that, and a
// box's size from its ports' sides.

import { append, groupBy } from "./collections.ts";
import type { Segment } from "./segments.ts";
import type { Box } from "./types.ts";

/**
 * The children of `level` in an order along which as many segments as possible run forwards:
 * the reverse of the order in which a depth-first walk finishes them.
 */
export function flowOrder(level: Box, segments: Segment[]): Box[] {
  const successors = new Map<Box, Box[]>();
  const entered = new Set<Box>();
  for (const { from, to } of segments) {
    if (to.box === level || to.box === from.box) continue;
    append(successors, from.box, to.box);
    entered.add(to.box);
  }
  const roots = [
    ...level.children.filter((child) => child.leads),
    ...(successors.get(level) ?? []),
    ...level.children.filter((child) => !entered.has(child)),
    ...level.children,
  ];
  const seen = new Set<Box>([level]);
  const trees = roots.map((root) => walk(root, successors, seen));
  // A later tree may point into an earlier one, so it goes first. Unrelated boxes keep their order.
  return (segments.length > 0 ? trees.reverse() : trees).flat();
}

/** As near `order` as it can be with the joins running forwards: a symbol cannot turn round, but a signal can. */
export function withJoinsForwards(order: Box[], segments: Segment[]): Box[] {
  const joins = segments.filter(({ edge, from, to }) => edge.joins && from.box !== to.box);
  const joinsInto = groupBy(joins, ({ to }) => to.box);
  const waiting = new Set(order);
  const isReady = (box: Box): boolean => !joinsInto.get(box)?.some(({ from }) => waiting.has(from.box));
  return order.map(() => {
    const left = [...waiting];
    const next = left.find(isReady) ?? left.find((box) => box.leads) ?? (left[0] as Box);
    waiting.delete(next);
    return next;
  });
}

/** Iterative, because a ring of parts is as deep as it is long. */
function walk(root: Box, successors: Map<Box, Box[]>, seen: Set<Box>): Box[] {
  if (seen.has(root)) return [];
  seen.add(root);
  const finished: Box[] = [];
  const stack = [{ box: root, next: 0 }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const box = successors.get(top.box)?.[top.next++];
    if (!box) {
      finished.push(top.box);
      stack.pop();
    } else if (!seen.has(box)) {
      seen.add(box);
      stack.push({ box, next: 0 });
    }
  }
  return finished.reverse();
}
