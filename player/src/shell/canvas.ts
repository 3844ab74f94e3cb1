// A drawing in a panel: folded and turned so that it can be read, with a camera on it.

import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { fitScale, MARGIN } from "../layout/fit.ts";
import type { Size } from "../layout/types.ts";
import { type CameraControl, useCamera } from "./camera.ts";
import { useSize } from "./context.ts";
import {
  ancestorsOf,
  chooseOpening,
  compositesOf,
  type Folded,
  fitted,
  isTooLarge,
  type Opening,
  type Subject,
} from "./folding.ts";

const NO_SIZE: Size = { width: 0, height: 0 };

type Pose = Pick<Opening, "folded" | "direction">;
const NO_POSE: Pose = { folded: new Set(), direction: "right" };

/** What someone has asked of a tree of one shape: how it is folded, and which nodes to keep in view. */
interface Choice {
  shape: string;
  pose: Pose | undefined;
  wanted: number[];
}

export interface Folding {
  /** Whether there is anything to fold. */
  exists: boolean;
  isAllOpen: boolean;
  toggle(node: number): void;
  toggleAll(): void;
}

export interface Canvas<Drawing> {
  /** For the panel's body. */
  body: { ref: RefObject<HTMLDivElement | null>; class: string; style: Record<string, string> };
  size: Size;
  drawing: Drawing;
  /** Even folded, the whole of it is too small to read. */
  isTooLarge: boolean;
  control: CameraControl;
  folding: Folding;
  /** Unfolds what hides these nodes, and brings them into view. */
  reveal(nodes: number[]): void;
}

/** `blank` stands in until the panel has a size. `onHandled` hears when someone moves or folds the drawing. */
export function useCanvas<Drawing extends Size>(
  subject: Subject<Drawing>,
  blank: Drawing,
  onHandled?: () => void,
): Canvas<Drawing> {
  const [ref, size] = useSize<HTMLDivElement>();
  const room = useMemo(() => {
    if (!size || !ref.current) return null;
    // Where panels are stacked, this one may grow to the height that its style allows.
    return { ...size, height: Number.parseFloat(getComputedStyle(ref.current).maxHeight) || size.height };
  }, [size]);
  const opening = useMemo(() => room && chooseOpening(subject, room), [subject, room]);
  const [choice, setChoice] = useState<Choice>();
  const shape = useMemo(() => subject.parents.join(), [subject]);
  const chosen = choice?.shape === shape ? choice : undefined;
  const { folded, direction } = chosen?.pose ?? opening ?? NO_POSE;
  const drawing = useMemo(() => (room ? subject.draw(folded, direction) : blank), [subject, folded, direction, room]);

  const control = useCamera(drawing, size ?? NO_SIZE, () => {
    if (chosen?.wanted.length) setChoice({ ...chosen, wanted: [] });
    onHandled?.();
  });
  useLayoutEffect(() => {
    const rects = chosen?.wanted.flatMap((node) => subject.rectOf(drawing, node) ?? []) ?? [];
    if (rects.length > 0) control.show(rects);
  }, [drawing, size, chosen]);

  const composites = useMemo(() => compositesOf(subject.parents), [subject]);
  const refold = (pose: Pose, wanted: number[]): void => {
    setChoice({ shape, pose, wanted });
    onHandled?.();
  };
  const without = (nodes: number[]): Folded => new Set([...folded].filter((node) => !nodes.includes(node)));
  const scale = Math.min(fitScale(drawing, { width: size?.width ?? 0, height: Infinity }), 1);
  const style = { "--wanted-height": `${Math.ceil(drawing.height * scale) + 2 * MARGIN}px` };
  return {
    body: { ref, class: "panel-body canvas", style },
    size: size ?? NO_SIZE,
    drawing,
    isTooLarge: opening !== null && isTooLarge(subject, opening),
    control,
    folding: {
      exists: composites.length > 0,
      isAllOpen: folded.size === 0,
      // One fold keeps the direction, so that the reader keeps their bearings.
      toggle: (node) =>
        refold({ folded: folded.has(node) ? without([node]) : new Set([...folded, node]), direction }, [node]),
      toggleAll: () => refold(fitted(subject, new Set(folded.size === 0 ? composites : []), room ?? NO_SIZE), []),
    },
    reveal(nodes) {
      const kept = without(nodes.flatMap((node) => ancestorsOf(subject.parents, node)));
      setChoice({ shape, pose: kept.size < folded.size ? { folded: kept, direction } : chosen?.pose, wanted: nodes });
    },
  };
}
