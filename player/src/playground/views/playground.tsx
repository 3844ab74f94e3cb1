// The whole playground: the bar, the text beside the run, and what floats over them.

import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Reference } from "../../../../web/language/types.ts";
import { IconButton } from "../../shell/icons.tsx";
import { useTheme } from "../../shell/theme.ts";
import { useWatched } from "../../stage/watched.ts";
import type { Desk } from "../desk.ts";
import { saveFile } from "../storage/files.ts";
import { obey, openFiles } from "./actions.ts";
import { NameDialog, type Question } from "./dialogs.tsx";
import { Drawer } from "./drawer.tsx";
import { RunSide } from "./run-side.tsx";
import { TextSide } from "./text-side.tsx";
import { TopBar } from "./top-bar.tsx";

const INFO_MS = 6000;
/** The share of the width that the text has, in per cent. */
const SPLIT = { first: 42, least: 20, most: 75, byKey: 2 };

function Splitter({ split, onChange }: { split: number; onChange(split: number): void }): VNode {
  const move = (to: number): void => onChange(Math.min(Math.max(to, SPLIT.least), SPLIT.most));
  return (
    // biome-ignore lint/a11y/useSemanticElements: an hr cannot be moved
    <div
      class="splitter own-keys"
      role="separator"
      tabIndex={0}
      aria-label="The width of the text"
      aria-orientation="vertical"
      aria-valuenow={Math.round(split)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && move((100 * event.clientX) / innerWidth)
      }
      onKeyDown={({ key }) => move(split + ({ ArrowLeft: -SPLIT.byKey, ArrowRight: SPLIT.byKey }[key] ?? 0))}
    />
  );
}

/** Ctrl+S, and files that are dropped anywhere on the page. */
function useWindowEvents(desk: Desk): void {
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    function onKey(event: KeyboardEvent): void {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      saveFile(desk.documents.shown, desk.documents.view.state.doc.toString());
    }
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      const dropped = [...event.dataTransfer.files];
      if (event.type === "drop") desk.attempt(() => openFiles(desk, dropped));
    }
    addEventListener("keydown", onKey, options);
    addEventListener("dragover", onDrag, options);
    addEventListener("drop", onDrag, options);
    return () => listening.abort();
  }, []);
}

export function Playground({ desk }: { desk: Desk }): VNode {
  const { message, side, choices } = useWatched(desk);
  const theming = useTheme();
  const [split, setSplit] = useState(SPLIT.first);
  const [question, ask] = useState<Question | null>(null);
  const [references, showReferences] = useState<Reference[] | null>(null);
  desk.onCommand = (command) => desk.attempt(() => obey(desk, command, { ask, showReferences }));
  useWindowEvents(desk);
  useLayoutEffect(() => {
    document.title = `${choices.name} · Arche playground`;
  }, [choices.name]);
  // Their places are those of the text that they were found in.
  useLayoutEffect(() => (references ? desk.keeper.subscribe(() => showReferences(null)) : undefined), [references]);
  useEffect(() => {
    const timer = message?.tone === "info" ? setTimeout(() => desk.say(null), INFO_MS) : undefined;
    return () => clearTimeout(timer);
  }, [message]);

  function closeQuestion(): void {
    ask(null);
    requestAnimationFrame(() => desk.documents.view.focus());
  }
  return (
    <div class={`playground shows-${side}`} style={{ "--split": `${split}%` }}>
      <TopBar desk={desk} theming={theming} ask={ask} />
      <div class="sides switch own-keys">
        {(["text", "run"] as const).map((each) => (
          <button key={each} type="button" aria-pressed={side === each} onClick={() => desk.show(each)}>
            {each === "text" ? "Text" : "Simulation"}
          </button>
        ))}
      </div>
      <TextSide desk={desk} ask={ask}>
        <Drawer desk={desk} references={references} />
      </TextSide>
      <Splitter split={split} onChange={setSplit} />
      <RunSide desk={desk} theming={theming} />
      {message && (
        <p class={`message own-keys ${message.tone}`} role="alert">
          <span>{message.text}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => desk.say(null)} />
        </p>
      )}
      {question && <NameDialog question={question} onClose={closeQuestion} />}
    </div>
  );
}
