// What can be done to the part or the link that was last clicked.

import type { VNode } from "preact";
import type { FaultKind, FaultsFrame, ModelView, WireView } from "../../../web/src/view/index.ts";
import { distanceToPath } from "../layout/geometry.ts";
import type { Point } from "../layout/types.ts";
import { classes, useConnection } from "../shell/context.ts";
import { IconButton } from "../shell/icons.tsx";
import { partName, portPath } from "../shell/parts.ts";
import { Name } from "../shell/texts.tsx";
import type { Drawing } from "./drawing.ts";

/** The bar keeps to the half of the panel that the click was not in. */
export type FaultTarget = ({ part: number } | { link: WireView }) & { isLow: boolean };

interface Offer {
  name: string;
  actions: [label: string, fault: FaultKind, targets: string[]][];
}

/** The nearest one within `reach`. */
export function linkAt({ wires }: Drawing, point: Point, reach: number): WireView | undefined {
  let nearest: { view?: WireView; away: number } = { away: reach };
  for (const { view, points } of wires) {
    const away = view?.kind === "link" ? distanceToPath(point, points) : Infinity;
    if (view && away < nearest.away) nearest = { view, away };
  }
  return nearest.view;
}

function offerForPart(model: ModelView, part: number, { crashed, frozen }: FaultsFrame): Offer {
  const name = partName(model, part);
  if (crashed.includes(part)) return { name, actions: [["Restart", "restart", [name]]] };
  const actions: Offer["actions"] = [["Crash", "crash", [name]]];
  actions.push(frozen.includes(part) ? ["Resume", "resume", [name]] : ["Freeze", "freeze", [name]]);
  return { name, actions };
}

function offerForLink(model: ModelView, { from, to, link = -1 }: WireView, { severed, cutAlone }: FaultsFrame): Offer {
  const ends = [portPath(model, from), portPath(model, to)];
  const name = ends.join(" → ");
  if (cutAlone.includes(link)) return { name, actions: [["Heal", "heal", ends]] };
  // A partition, or the cut of a whole port or bus, does not end for one link.
  return { name, actions: [severed.includes(link) ? ["Heal all", "heal", []] : ["Cut", "cut", ends]] };
}

interface FaultBarProps {
  target: FaultTarget;
  faults: FaultsFrame;
  onClose(): void;
}

export function FaultBar({ target, faults, onClose }: FaultBarProps): VNode {
  const { model, send } = useConnection();
  const { name, actions } =
    "part" in target ? offerForPart(model, target.part, faults) : offerForLink(model, target.link, faults);
  return (
    <div class={classes("fault-bar", target.isLow && "high")} role="toolbar" aria-label={`Faults of ${name}`}>
      <Name text={name} />
      {actions.map(([label, fault, targets], place) => (
        // By its place, so that a button keeps the focus when it turns into its opposite.
        <button key={place} type="button" onClick={() => send({ type: "fault", fault, targets })}>
          {label}
        </button>
      ))}
      <IconButton icon="close" label="Close the faults" onClick={onClose} />
    </div>
  );
}
