// The side of the run: the player, the mark of an old run, and what joins its drawings and rows to the text.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Place } from "../../../../web/package/types.ts";
import { classes } from "../../shell/context.ts";
import { ancestorsOf } from "../../shell/folding.ts";
import { Empty } from "../../shell/panel.tsx";
import { componentOf, type Selection } from "../../shell/parts.ts";
import type { Theming } from "../../shell/theme.ts";
import { StageView } from "../../stage/stage-view.tsx";
import { useWatched } from "../../stage/watched.ts";
import type { Desk } from "../desk.ts";

/** A press that moves further is a drag of the drawing. */
const CLICK_PIXELS = 4;
/** An arrow is thin, so a click this near is on it. */
const AROUND = [
  [0, 0],
  [4, 0],
  [-4, 0],
  [0, 4],
  [0, -4],
] as const;
const MOST_LIT = 200;

/** The drawing has captured the pointer, so what lies under it is looked up. */
function placeInDrawing(
  { pointing, stage }: Desk,
  machinePart: number,
  { clientX, clientY, target }: PointerEvent,
): Place | undefined {
  const viewport = (target as Element).closest(".viewport");
  if (!viewport || (target as Element).closest("button")) return undefined;
  const under = (selector: string, dx = 0, dy = 0): SVGElement | undefined =>
    document
      .elementsFromPoint(clientX + dx, clientY + dy)
      .flatMap((element) => element.closest<SVGElement>(selector) ?? [])[0];
  const node = under("[data-node]")?.dataset.node;
  if (viewport.closest(".diagram")) {
    const name = under("[data-part]")?.dataset.part;
    const part =
      name === undefined ? Number(node) : stage.connection?.model.parts.findIndex((each) => each.name === name);
    return part === undefined || Number.isNaN(part) ? undefined : pointing?.ofPart(part);
  }
  const edge = AROUND.flatMap(([dx, dy]) => under("[data-edge]", dx, dy) ?? [])[0]?.dataset.edge;
  return edge === undefined
    ? pointing?.ofState(machinePart, Number(node))
    : pointing?.ofTransition(machinePart, Number(edge));
}

/** The row's own handler has just asked for its causes, and the last of those says where it was written. */
function placeOfRow({ pointing, stage }: Desk, target: Element): Place | undefined {
  const index = Number(target.closest<HTMLElement>(".trace .row")?.dataset.index);
  const { frame, simulator } = stage.run ?? {};
  const row = frame?.trace.rows.find((each) => each.index === index);
  if (!row) return undefined;
  const steps = simulator?.experiments.frame(null).causes?.why.steps;
  return pointing?.ofRow(row, steps?.findLast(({ events }) => events.includes(index))?.at);
}

/** Rules that light what the cursor is in. A state that is folded away lights the one that hides it. */
function lighting({ lit, stage }: Desk, machinePart: number | undefined): string {
  const model = stage.connection?.model;
  if (!lit || !model) return "";
  const selectors = lit.parts.slice(0, MOST_LIT).map((part) => `.diagram [data-node="${part}"]`);
  if (machinePart !== undefined && lit.parts.includes(machinePart)) {
    const parents = componentOf(model, machinePart).machine?.states.map(({ parent }) => parent) ?? [];
    const states = lit.state === undefined ? [] : [lit.state, ...ancestorsOf(parents, lit.state)];
    const ofState = states.map((state) => `.machine [data-node="${state}"]`);
    selectors.push(
      ...ofState
        .map((own, depth) => ofState.slice(0, depth).reduce((all, inner) => `:not(:has(${inner}))${all}`, ` ${own}`))
        .map((rule) => `.board${rule}`),
    );
    if (lit.transition !== undefined) selectors.push(`.machine [data-edge="${lit.transition}"]`);
  }
  return selectors.length > 0 ? `${selectors.join()} { filter: var(--lit); }` : "";
}

export function RunSide({ desk, theming }: { desk: Desk; theming: Theming }): VNode {
  const { hasFailed } = useWatched(desk.runner);
  const { run } = useWatched(desk.stage);
  const selection = useRef<Selection | null>(null);
  const pressed = useRef({ x: 0, y: 0 });
  const { lit } = desk;

  // The chart is to be that of a part whose text the cursor is in.
  useLayoutEffect(() => {
    const [first] = lit?.parts ?? [];
    if (first !== undefined && !lit?.parts.includes(selection.current?.selected ?? -1))
      selection.current?.select(first);
  }, [lit]);
  const { selected = -1, machinePart } = selection.current ?? {};
  const charted = lit?.parts.includes(machinePart ?? -1)
    ? machinePart
    : lit?.parts.includes(selected)
      ? selected
      : lit?.parts[0];

  function goTo(place: Place | undefined): void {
    if (place) desk.attempt(() => desk.goTo(place, desk.pointing?.rangeOf(place)));
  }
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a row is a button, whose keys also give a click
    <section
      class={classes("run-side", hasFailed && "is-old")}
      aria-label="Run"
      onPointerDown={({ clientX: x, clientY: y }) => Object.assign(pressed.current, { x, y })}
      onPointerUp={(event) => {
        const isClick =
          Math.hypot(event.clientX - pressed.current.x, event.clientY - pressed.current.y) <= CLICK_PIXELS;
        if (isClick) goTo(placeInDrawing(desk, selection.current?.machinePart ?? -1, event));
      }}
      onClick={({ target }) => goTo(placeOfRow(desk, target as Element))}
    >
      <style>{lighting(desk, charted)}</style>
      {!run && <Empty>{hasFailed ? "The model runs here once its errors are mended." : "Starting…"}</Empty>}
      <div id="player">
        <StageView stage={desk.stage} theming={theming} selectionRef={selection} />
      </div>
      {run && hasFailed && (
        <p class="old-run" role="status">
          <b>Old run.</b> The text has errors, so this is the last run that had none.
        </p>
      )}
    </section>
  );
}
