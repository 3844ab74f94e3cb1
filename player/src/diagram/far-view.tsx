// Many parts from far away: a block for each, coloured by its state.

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { rectData } from "../layout/geometry.ts";
import type { Drawing } from "./drawing.ts";

const STATE_COLOURS = 6;

export function FarView({ drawing, states }: { drawing: Drawing; states: number[] }): VNode {
  const blocks = useMemo(() => drawing.parts.map(({ rect }) => rectData(rect)), [drawing]);
  const lines = useMemo(
    () =>
      [...drawing.wires.map((wire) => wire.path), ...blocks.filter((_, place) => drawing.parts[place]?.open)].join(""),
    [drawing],
  );
  const fills = useMemo(() => {
    const paths = new Array<string>(STATE_COLOURS + 1).fill("");
    for (const [place, { index, open }] of drawing.parts.entries()) {
      const state = states[index] ?? -1;
      if (!open) paths[state < 0 ? STATE_COLOURS : state % STATE_COLOURS] += blocks[place] ?? "";
    }
    return paths.map((path, colour) => ({ path, style: `far-block colour-${colour}` }));
  }, [drawing, states.join()]);
  return (
    <>
      <path class="far-lines" d={lines} />
      {fills.map(({ path, style }) => (
        <path key={style} class={style} d={path} />
      ))}
    </>
  );
}
