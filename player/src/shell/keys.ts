// The keys of the whole page. They give way to a field, and to a control reached by keyboard.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Command, Frame } from "../../../web/src/view/index.ts";
import { useConnection } from "./context.ts";
import { faster, slower } from "./speed.ts";

export interface KeyGroup {
  title: string;
  keys: [keys: string[], does: string][];
}

/** Those of the page and of the editor's panel. */
export const SHARED_KEYS: KeyGroup[] = [
  {
    title: "Time",
    keys: [
      [["Space"], "Play or pause"],
      [["→"], "Step to the next event"],
      [["Shift", "→"], "Step forward by the step size"],
      [["←"], "Step back by the step size"],
      [["Home"], "Go to 0"],
      [["End"], "Run to the end, as fast as possible"],
      [["R"], "Reset: from the start, nothing sent"],
      [["Ctrl", "Z"], "Bring back dropped inputs; with Shift, redo"],
      [["+", "−"], "Faster, slower"],
    ],
  },
  {
    title: "In a diagram",
    keys: [
      [["W", "A", "S", "D"], "Pan, or drag"],
      [["Z", "X"], "Zoom in and out, or use the wheel"],
      [["F"], "Fit"],
      [["Two fingers"], "Pan and zoom on a touch screen"],
    ],
  },
  {
    title: "In the plots",
    keys: [
      [["Drag"], "Zoom to a stretch; a double click undoes it"],
      [["Ctrl", "Wheel"], "Zoom about the cursor"],
      [["Shift", "Wheel"], "Pan"],
      [["Z", "X"], "Zoom in and out, or pinch"],
      [["A", "D"], "Pan by keys"],
      [["F"], "Fit"],
    ],
  },
];

export const PAGE_KEYS: KeyGroup[] = [
  ...SHARED_KEYS,
  {
    title: "Page",
    keys: [
      [["↑", "↓"], "Move between rows of the trace"],
      [["T"], "Light or dark"],
      [["?"], "This sheet"],
    ],
  },
];

function commandFor(event: KeyboardEvent, frame: Frame): Command | undefined {
  const commands: Record<string, Command> = {
    " ": { type: frame.playing ? "pause" : "play" },
    arrowright: event.shiftKey ? { type: "stepFixed", direction: 1 } : { type: "step" },
    arrowleft: { type: "stepFixed", direction: -1 },
    home: { type: "seek", t: 0 },
    end: { type: "rush" },
    r: { type: "reset" },
    "+": { type: "speed", speed: faster(frame.speed) },
    "=": { type: "speed", speed: faster(frame.speed) },
    "-": { type: "speed", speed: slower(frame.speed) },
    "−": { type: "speed", speed: slower(frame.speed) },
  };
  return commands[event.key.toLowerCase()];
}

function chordFor(event: KeyboardEvent): Command | undefined {
  return event.key.toLowerCase() === "z" ? { type: event.shiftKey ? "redo" : "undo" } : undefined;
}

function belongsToTarget(event: KeyboardEvent, clicked: boolean): boolean {
  const target = event.target as Element;
  if (target.closest("input:not([type=range], [type=checkbox]), select, textarea, dialog, .own-keys")) return true;
  if (event.key === " " && target.matches("[type=checkbox]")) return true;
  if (clicked) return false;
  if (event.key === " ") return target.matches("button");
  return /^(Arrow|Home|End)/.test(event.key) && target.matches("[type=range], [role=tab]");
}

export function useKeys(frame: Frame, pageKeys: Record<string, () => void>): void {
  const connection = useConnection();
  const latest = useRef({ frame, pageKeys });
  latest.current = { frame, pageKeys };
  useLayoutEffect(() => {
    // After a click on Step, space means Play. After Tab to Step, it means Step.
    let clicked = false;
    const onKey = (event: KeyboardEvent): void => {
      if (event.key === "Tab") clicked = false;
      if (event.altKey || belongsToTarget(event, clicked)) return;
      const isChord = event.ctrlKey || event.metaKey;
      const command = isChord ? chordFor(event) : commandFor(event, latest.current.frame);
      if (isChord && !command) return;
      const action = command ? () => connection.send(command) : latest.current.pageKeys[event.key.toLowerCase()];
      if (!action) return;
      event.preventDefault();
      if (!(event.repeat && event.key === " ")) action();
    };
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    document.addEventListener("keydown", onKey, options);
    document.addEventListener(
      "pointerdown",
      () => {
        clicked = true;
      },
      options,
    );
    return () => listening.abort();
  }, [connection]);
}
