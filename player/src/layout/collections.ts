// Small helpers for the maps that a layout is made of.

/** Looks up what an earlier stage of the layout must have stored. */
export function must<Key, Item>(map: ReadonlyMap<Key, Item>, key: Key): Item {
  const item = map.get(key);
  if (item === undefined) throw new Error("the layout lost an element");
  return item;
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

export function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

/** Groups the pairs that share an end, directly or through others. */
export function connectedGroups<Pair, End>(pairs: Pair[], endsOf: (pair: Pair) => [End, End]): Pair[][] {
  const leaders = new Map<End, End>();
  const leaderOf = (start: End): End => {
    let end = start;
    for (let next = leaders.get(end); next; next = leaders.get(end)) end = next;
    if (end !== start) leaders.set(start, end);
    return end;
  };
  for (const pair of pairs) {
    const [a, b] = endsOf(pair).map(leaderOf) as [End, End];
    if (a !== b) leaders.set(b, a);
  }
  return [...groupBy(pairs, (pair) => leaderOf(endsOf(pair)[0])).values()];
}

/** `Math.max(...)` would overflow the stack on a large model. */
export function most<Item>(items: Iterable<Item>, measure: (item: Item) => number, least = 0): number {
  let result = least;
  for (const item of items) result = Math.max(result, measure(item));
  return result;
}

export function sum<Item>(items: Item[], measure: (item: Item) => number): number {
  return items.reduce((total, item) => total + measure(item), 0);
}
