// The controls that fold composites. Each mark is part of the drawing, and a real button lies over it.

import type { VNode } from "preact";
import { holds } from "../layout/geometry.ts";
import type { Point, Size } from "../layout/types.ts";
import { type Camera, seenAt } from "./camera.ts";
import type { Folding } from "./canvas.ts";

export interface FoldHandle {
  node: number;
  name: string;
  open: boolean;
  at: Point;
}

export function FoldMarks({ handles }: { handles: FoldHandle[] }): VNode {
  const mark = ({ at, open }: FoldHandle): string =>
    `M${at.x - 5} ${at.y - 5}h10v10h-10zm2 5h6${open ? "" : "m-3-3v6"}`;
  return <path class="fold-marks" d={handles.map(mark).join("")} />;
}

interface FoldButtonsProps {
  handles: FoldHandle[];
  camera: Camera;
  size: Size;
  onToggle(node: number): void;
}

export function FoldButtons({ handles, camera, size, onToggle }: FoldButtonsProps): VNode {
  const button = ({ node, name, open, at }: FoldHandle): VNode | null => {
    const place = seenAt(at, camera);
    const label = `${open ? "Fold" : "Unfold"} ${name}`;
    if (!holds({ x: 0, y: 0, ...size }, place)) return null;
    return (
      <button
        key={node}
        type="button"
        class="fold-button"
        style={{ "--x": `${place.x}px`, "--y": `${place.y}px` }}
        aria-label={label}
        aria-expanded={open}
        title={label}
        onClick={() => onToggle(node)}
      />
    );
  };
  return <>{handles.map(button)}</>;
}

export function FoldAllButton({ folding }: { folding: Folding }): VNode | null {
  if (!folding.exists) return null;
  return (
    <button type="button" class="quiet" onClick={folding.toggleAll}>
      {folding.isAllOpen ? "Fold all" : "Unfold all"}
    </button>
  );
}
