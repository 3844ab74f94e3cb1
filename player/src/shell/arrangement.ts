// Chooses where the panels go on a wide screen, so that both diagrams are as large as they can be.

import type { MachineView, ModelView } from "../../../web/src/view/index.ts";
import type { Size } from "../layout/types.ts";
import { machineSubject, partsSubject } from "./drawings.ts";
import { chooseOpening, MAX_LABELLED, type Subject } from "./folding.ts";

type Share = [width: number, height: number];

/** About the share of the screen that styles/board.css gives each diagram, the usual arrangement first. */
const ARRANGEMENTS: { name: string; diagram: Share; machine: Share }[] = [
  { name: "half-machine", diagram: [0.41, 0.46], machine: [0.3, 0.44] },
  { name: "tall-machine", diagram: [0.38, 0.46], machine: [0.33, 0.79] },
  { name: "wide-machine", diagram: [0.38, 0.36], machine: [0.72, 0.42] },
  { name: "wide-diagram", diagram: [0.72, 0.4], machine: [0.33, 0.37] },
  { name: "wide-diagram large", diagram: [0.72, 0.5], machine: [0.33, 0.27] },
];
/** Text at this scale reads well, so no arrangement does better. */
const LARGE_ENOUGH = 0.9;
/** A drawing that is a little small but whole is better than one that is large and folded. */
const WORTH_WHEN_FOLDED = 0.7;

export function chooseArrangement(model: ModelView, screen: Size): string {
  const machines = model.components.flatMap(({ machine }) => machine ?? []);
  const weight = ({ states, transitions }: MachineView): number => states.length + transitions.length;
  const [largest] = machines.sort((a, b) => weight(b) - weight(a));
  if (model.hasWorld) return largest ? "with-world" : "with-world no-machine";
  if (!largest) return "no-machine";
  const scaleOf = (subject: Subject<Size>, [width, height]: Share): number => {
    const { scale, folded } = chooseOpening(subject, { width: width * screen.width, height: height * screen.height });
    return Math.min(scale, LARGE_ENOUGH) * (folded.size > subject.betterFolded.length ? WORTH_WHEN_FOLDED : 1);
  };
  let best = { name: "", score: 0 };
  for (const { name, diagram, machine } of ARRANGEMENTS) {
    const parts = model.parts.length > MAX_LABELLED ? LARGE_ENOUGH : scaleOf(partsSubject(model), diagram);
    const score = parts * scaleOf(machineSubject(largest), machine);
    if (score > best.score * 1.05) best = { name, score };
    if (score >= LARGE_ENOUGH ** 2) break;
  }
  return best.name;
}
