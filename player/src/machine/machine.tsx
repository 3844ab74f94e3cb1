// The panel of one part's state machine, which can follow the active state.

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { MachineFrame, MachineView } from "../../../web/src/view/index.ts";
import { cameraTransform } from "../shell/camera.ts";
import { useCanvas } from "../shell/canvas.ts";
import { useConnection, useFocus } from "../shell/context.ts";
import { machineSubject } from "../shell/drawings.ts";
import { FoldAllButton, FoldButtons, type FoldHandle, FoldMarks } from "../shell/fold-buttons.tsx";
import { Panel, PartPicker } from "../shell/panel.tsx";
import { componentOf, partName } from "../shell/parts.ts";
import { Viewport, ZoomButtons } from "../shell/viewport.tsx";
import type { Chart } from "./chart.ts";
import { activeLeaves, foldPlace, Picture } from "./picture.tsx";

const NO_MACHINE: MachineView = { states: [], transitions: [] };
const NO_CHART: Chart = { width: 0, height: 0, states: [], arrows: [] };
const NOT_STARTED: MachineFrame = { part: -1, active: [], last: [], counts: [] };

interface MachineProps {
  parts: number[];
  part: number;
  frame: MachineFrame | null;
  onSelect(part: number): void;
}

export function Machine({ parts, part, frame, onSelect }: MachineProps): VNode {
  const { model } = useConnection();
  const machine = componentOf(model, part).machine ?? NO_MACHINE;
  // Until someone chooses, a chart follows when the whole of it would be too small to read.
  const [wantsToFollow, setWantsToFollow] = useState<boolean | null>(null);
  const canvas = useCanvas(machineSubject(machine), NO_CHART, () => setWantsToFollow(false));
  const { body, size, drawing: chart, control, folding } = canvas;
  const follows = wantsToFollow ?? canvas.isTooLarge;
  useFocus({ machinePart: part });
  const live = frame?.part === part ? frame : NOT_STARTED;
  useLayoutEffect(() => {
    if (follows) canvas.reveal(activeLeaves(machine, live));
  }, [follows, machine, size, live.active.join()]);

  const picture = useMemo(() => <Picture machine={machine} chart={chart} live={live} />, [chart, JSON.stringify(live)]);
  const handles = useMemo(
    () =>
      chart.states
        .filter(({ open, hidden }) => open || hidden.length > 0)
        .map(
          (state): FoldHandle => ({
            node: state.index,
            name: machine.states[state.index]?.label ?? "",
            open: state.open,
            at: foldPlace(state),
          }),
        ),
    [chart],
  );
  const active = live.active.map((state) => machine.states[state]?.label).join(", ");
  const tools = (
    <>
      <PartPicker label="Part whose machine is shown" parts={parts} value={part} onChange={onSelect} />
      <ZoomButtons control={control} />
    </>
  );
  return (
    <Panel area="machine" title="States" tools={tools}>
      <div {...body}>
        <Viewport label={`The states of ${partName(model, part)}, now in ${active}`} control={control}>
          <svg class="drawing" aria-hidden="true">
            <g transform={cameraTransform(control.camera)}>
              {picture}
              <FoldMarks handles={handles} />
            </g>
          </svg>
          <FoldButtons handles={handles} camera={control.camera} size={size} onToggle={folding.toggle} />
        </Viewport>
      </div>
      <div class="panel-foot drawing-foot">
        {machine.transitions.length > 0 && (
          <>
            <span>
              {live.counts.filter((count) => count > 0).length} of {machine.transitions.length} transitions taken
            </span>
            <span class="legend last">last</span>
            <span class="legend never">never</span>
          </>
        )}
        <span class="foot-buttons">
          <button
            type="button"
            class="quiet"
            aria-label="Follow the active state"
            aria-pressed={follows}
            title="Unfold the active state and keep it in view"
            onClick={() => setWantsToFollow(!follows)}
          >
            Follow
          </button>
          <FoldAllButton folding={folding} />
        </span>
      </div>
    </Panel>
  );
}
