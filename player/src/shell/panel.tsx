// The frame round each view, and the pickers that several views share.

import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { classes, useConnection } from "./context.ts";
import { IconButton } from "./icons.tsx";

interface PanelProps {
  area: string;
  title: string;
  /** Stands in place of the heading. */
  head?: ComponentChildren;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ area, title, head, tools, children }: PanelProps): VNode {
  const [enlarged, setEnlarged] = useState(false);
  return (
    <section class={classes("panel", area, enlarged && "enlarged")} aria-label={title}>
      <div class="panel-head">
        {head ?? <h2>{title}</h2>}
        <div class="panel-tools">{tools}</div>
        <span class="enlarge">
          <IconButton
            icon={enlarged ? "shrink" : "expand"}
            label={`${enlarged ? "Restore" : "Enlarge"} the ${title.toLowerCase()}`}
            onClick={() => setEnlarged(!enlarged)}
          />
        </span>
      </div>
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

/** A longer list makes the page slow to open. The diagram reaches the other parts. */
const MAX_LISTED_PARTS = 1000;

interface PartPickerProps {
  label: string;
  /** All parts, when left out. */
  parts?: number[];
  value: number;
  /** The name of the choice -1. */
  any?: string;
  onChange(part: number): void;
}

export function PartPicker({ label, parts, value, any, onChange }: PartPickerProps): VNode {
  const { model } = useConnection();
  // A long list is filled in when someone comes near it.
  const [wanted, setWanted] = useState(false);
  const options = useMemo(() => {
    const all = parts ?? model.parts.map((_, part) => part);
    const listed = all.slice(0, wanted ? MAX_LISTED_PARTS : 50);
    if (value >= 0 && !listed.includes(value)) listed.push(value);
    return listed.map((part) => (
      <option key={part} value={part}>
        {model.parts[part]?.name}
      </option>
    ));
  }, [model, parts, value, wanted]);
  return (
    <select
      aria-label={label}
      value={value}
      onFocus={() => setWanted(true)}
      onPointerEnter={() => setWanted(true)}
      onChange={(event) => onChange(Number(event.currentTarget.value))}
    >
      {any && <option value={-1}>{any}</option>}
      {options}
    </select>
  );
}

interface ChoiceProps {
  label: string;
  options: [value: number, text: string][];
  value: number;
  onChange(value: number): void;
}

export function Choice({ label, options, value, onChange }: ChoiceProps): VNode {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(Number(event.currentTarget.value))}>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}
