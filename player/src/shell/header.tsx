// The page's title, and what applies to the whole page: files, theme and help.

import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { counted } from "../../../web/src/view/index.ts";
import { useConnection, useDismiss } from "./context.ts";
import { Icon, IconButton } from "./icons.tsx";
import type { Theme } from "./theme.ts";
import { ThemeButton } from "./theme-button.tsx";

interface HeaderProps {
  seed: string;
  status: VNode;
  theme: Theme;
  onTheme(): void;
  onKeys(): void;
  onNotSimulated(): void;
}

export function Header({ seed, status, theme, onTheme, onKeys, onNotSimulated }: HeaderProps): VNode {
  const { model } = useConnection();
  const parts = counted(model.parts.length, "part");
  const facts = [
    model.title && model.system,
    parts,
    `seed ${seed}`,
    model.platform.isOn && "platform on",
    model.readOnly && "a recording",
  ];
  return (
    <header class="masthead">
      <svg class="mark" viewBox="0 0 24 24" aria-hidden="true">
        <rect width="24" height="24" rx="6" />
        <path d="M4.5 16H9V8h6v8h4.5" />
      </svg>
      <h1>{model.title || model.system}</h1>
      <p class="facts">{facts.filter(Boolean).join(" · ")}</p>
      {status}
      <NotSimulatedButton onClick={onNotSimulated} />
      <FileMenu />
      <ThemeButton theme={theme} shortcut="T" onClick={onTheme} />
      <IconButton icon="help" label="Keys" shortcut="?" onClick={onKeys} />
    </header>
  );
}

export function NotSimulatedButton({ onClick }: { onClick(): void }): VNode | null {
  const count = useConnection().model.notSimulated.length;
  if (count === 0) return null;
  return (
    <button type="button" class="left-out" onClick={onClick}>
      <Icon name="warning" />
      <span>
        {count} <span class="wide-only">not simulated</span>
      </span>
    </button>
  );
}

export function FileMenu(): VNode {
  const { send, model } = useConnection();
  const [open, setOpen] = useState(false);
  const holder = useDismiss<HTMLDivElement>(open, () => setOpen(false));
  const picker = useRef<HTMLInputElement | null>(null);

  async function load(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    if (!file) return;
    const bytes = [...new Uint8Array(await file.arrayBuffer())];
    input.value = "";
    send({ type: "loadInputs", name: file.name, bytes });
  }

  const item = (text: string, detail: string, act: () => void): VNode => (
    <button
      type="button"
      onClick={() => {
        act();
        setOpen(false);
        holder.current?.querySelector("button")?.focus();
      }}
    >
      <span>{text}</span>
      <small>{detail}</small>
    </button>
  );
  return (
    <div class="file-menu" ref={holder}>
      <button type="button" class="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name="save" />
        <span class="wide-only">Files</span>
      </button>
      <div class="popup" hidden={!open}>
        {item("Save the inputs", `for archec ${model.platform.isOn ? "run" : "sim"} --inputs`, () =>
          send({ type: "saveInputs" }),
        )}
        {!model.readOnly && item("Load inputs…", "and start again from 0", () => picker.current?.click())}
        {item("Save the series", "what is plotted, as CSV", () => send({ type: "saveSeries" }))}
      </div>
      <input type="file" hidden ref={picker} onChange={(event) => load(event.currentTarget)} />
    </div>
  );
}
