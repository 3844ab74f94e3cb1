// A button that opens a list of actions.

import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { useDismiss } from "../../shell/context.ts";

export interface Action {
  title: string;
  detail?: string;
  isOff?: boolean;
  act(): void;
}

export function Menu({
  label,
  actions,
  children,
}: {
  label: string;
  actions: Action[];
  children?: ComponentChildren;
}): VNode {
  const [open, setOpen] = useState(false);
  const holder = useDismiss<HTMLDivElement>(open, () => setOpen(false));
  return (
    <div class="menu" ref={holder}>
      <button type="button" class="quiet" aria-label={label} aria-expanded={open} onClick={() => setOpen(!open)}>
        {children ?? label}
      </button>
      <div class="popup" hidden={!open}>
        {actions.map(({ title, detail, isOff, act }) => (
          <button
            key={title}
            type="button"
            aria-disabled={isOff}
            onClick={() => {
              if (isOff) return;
              setOpen(false);
              holder.current?.querySelector("button")?.focus();
              act();
            }}
          >
            <span>{title}</span>
            {detail && <small>{detail}</small>}
          </button>
        ))}
      </div>
    </div>
  );
}
