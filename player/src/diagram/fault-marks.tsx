// Lies over the diagram, and shows which parts are crashed or frozen and which links are cut.

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { FaultsFrame } from "../../../web/src/view/index.ts";
import { rectData, walker } from "../layout/geometry.ts";
import { textWidth } from "../layout/text.ts";
import type { Drawing } from "./drawing.ts";
import type { FaultTarget } from "./fault-bar.tsx";

const TAG_SIZE = 10;
const CROSS = 4.5;
/** With more, the tags could not be read, and would slow each frame. */
const MOST_TAGS = 300;

interface FaultMarksProps {
  drawing: Drawing;
  faults: FaultsFrame;
  target: FaultTarget | null;
  labelled: boolean;
}

export function FaultMarks({ drawing, faults, target, labelled }: FaultMarksProps): VNode {
  return useMemo(() => {
    const severed = new Set(faults.severed);
    const cut = severed.size === 0 ? [] : drawing.wires.filter(({ view }) => severed.has(view?.link ?? -1));
    const ways = cut.map(({ path }) => path).join("");
    const crosses = cut.map(({ points }) => {
      const { x, y } = walker(points)(0.5);
      return `M${x - CROSS} ${y - CROSS}l${2 * CROSS} ${2 * CROSS}m0 ${-2 * CROSS}l${-2 * CROSS} ${2 * CROSS}`;
    });
    const chosen = target && "link" in target ? drawing.wires.find(({ view }) => view === target.link) : undefined;
    return (
      <g class="fault-marks">
        {chosen && <path class="chosen-link" d={chosen.path} />}
        {cut.length > 0 && (
          <g class="cut" data-cut={cut.length}>
            <path class="gap" d={ways} />
            <path class="dashes" d={ways} />
            {labelled && <path class="cross" d={crosses.join("")} />}
          </g>
        )}
        <Outages drawing={drawing} parts={faults.frozen} word="frozen" labelled={labelled} />
        <Outages drawing={drawing} parts={faults.crashed} word="crashed" labelled={labelled} />
      </g>
    );
  }, [drawing, JSON.stringify(faults), target, labelled]);
}

interface OutagesProps extends Pick<FaultMarksProps, "drawing" | "labelled"> {
  parts: number[];
  word: string;
}

function Outages({ drawing, parts, word, labelled }: OutagesProps): VNode | null {
  if (parts.length === 0) return null;
  const down = new Set(parts);
  const holders = [...new Set(parts.flatMap((part) => drawing.holders[part] ?? []))];
  const veiled = holders.filter(({ index, open }) => down.has(index) && !open);
  return (
    <g class={`outage ${word}`}>
      <path d={veiled.map(({ rect }) => rectData(rect)).join("")} />
      {(labelled && holders.length <= MOST_TAGS ? holders : []).map(({ index, rect, name }) => {
        // A folded composite may hide one that is down.
        const text = down.has(index) ? word : `partly ${word}`;
        const width = textWidth(text, TAG_SIZE) + 12;
        return (
          <g key={index} data-down={name} transform={`translate(${rect.x + rect.width - width - 6} ${rect.y - 9})`}>
            <rect width={width} height={15} rx={7.5} />
            <text x={6} y={11}>
              {text}
            </text>
          </g>
        );
      })}
    </g>
  );
}
