// The run of one point: the ordinary page, in a frame.

import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { ArcheSim } from "../../../web/src/types.ts";
import { IconButton } from "../shell/icons.tsx";
import { labelOf, type Row, type SweepData } from "./data.ts";

function pageOf({ page, runs }: SweepData, point: number): string {
  const parsed = new DOMParser().parseFromString(page, "text/html");
  for (const [at, id] of ["arche-program", "arche-setup"].entries()) {
    parsed.getElementById(id)?.replaceChildren(runs[point]?.[at] ?? "");
  }
  return `<!doctype html>${parsed.documentElement.outerHTML}`;
}

/** Under the first seed that failed, if any did. */
function start(sim: ArcheSim, { failures, caseName }: Row): void {
  const seed = failures?.[0]?.seed;
  if (seed !== undefined) sim.rerun({ seed: BigInt(seed) });
  if (caseName) sim.runCase(caseName);
  else sim.play();
}

export function RunFrame({ data, row, onClose }: { data: SweepData; row: Row; onClose(): void }): VNode {
  const dialog = useRef<HTMLDialogElement | null>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const page = useMemo(() => pageOf(data, row.point), [row]);
  function onLoad(frame: HTMLIFrameElement): void {
    const inner = frame.contentWindow;
    if (inner?.archeSim) start(inner.archeSim, row);
    else inner?.addEventListener("archesim-ready", () => start(inner.archeSim, row));
  }
  const label = labelOf(data, row);
  return (
    <dialog class="sweep-run" ref={dialog} aria-label={label} onClose={onClose}>
      <div class="panel-head">
        <h2>{label}</h2>
        <IconButton icon="close" label="Back to the sweep" onClick={onClose} />
      </div>
      <iframe title={`The run with ${label}`} srcdoc={page} onLoad={(event) => onLoad(event.currentTarget)} />
    </dialog>
  );
}
