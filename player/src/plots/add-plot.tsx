// A box that finds a value by name and plots it.

import type { VNode } from "preact";
import { useId, useMemo, useState } from "preact/hooks";
import type { ModelView, ValueView } from "../../../web/src/view/index.ts";
import { useConnection, useDismiss } from "../shell/context.ts";

const MAX_MATCHES = 60;

function findValues(model: ModelView, query: string, plotted: string[]): ValueView[] {
  const words = query.toLowerCase().split(/\s+/);
  const found: ValueView[] = [];
  for (const part of model.parts) {
    for (const value of model.components[part.component]?.values ?? []) {
      const name = `${part.name}.${value.name}`;
      const matches = words.every((word) => name.toLowerCase().includes(word));
      if (matches && value.kind !== "param" && !plotted.includes(name)) found.push({ ...value, name });
    }
    if (found.length >= MAX_MATCHES) break;
  }
  return found.sort((a, b) => Number(b.name === query) - Number(a.name === query));
}

export function AddPlot({ plotted }: { plotted: string[] }): VNode {
  const connection = useConnection();
  const [query, setQuery] = useState("");
  const [open, setOpen] = useState(false);
  const [chosen, setChosen] = useState(0);
  const holder = useDismiss<HTMLDivElement>(open, () => setOpen(false));
  const id = useId();
  const matches = useMemo(
    () => (open ? findValues(connection.model, query.trim(), plotted) : []),
    [open, query, plotted.join()],
  );

  function add(name: string): void {
    connection.send({ type: "watch", name });
    setQuery("");
    setChosen(0);
    setOpen(false);
  }

  function onKey(event: KeyboardEvent): void {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const name = matches[chosen]?.name ?? query.trim();
    if (event.key === "Enter" && name) add(name);
    if (!move) return;
    event.preventDefault();
    const next = open ? Math.min(Math.max(chosen + move, 0), matches.length - 1) : 0;
    setOpen(true);
    setChosen(next);
    document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
  }

  return (
    <div class="add-plot" ref={holder}>
      <input
        type="text"
        role="combobox"
        aria-label="Add a plot"
        aria-expanded={matches.length > 0}
        aria-controls={id}
        aria-activedescendant={matches[chosen] ? `${id}-${chosen}` : undefined}
        placeholder="+ Add a plot"
        autocomplete="off"
        spellcheck={false}
        value={query}
        onClick={() => setOpen(true)}
        onKeyDown={onKey}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setChosen(0);
          setOpen(true);
        }}
      />
      <div class="popup" id={id} role="listbox" aria-label="Values" hidden={matches.length === 0}>
        {matches.map(({ name, kind }, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the keys belong to the box above
          <div
            key={name}
            id={`${id}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === chosen}
            onClick={() => add(name)}
          >
            <span>{name}</span>
            <small>{kind}</small>
          </div>
        ))}
      </div>
    </div>
  );
}
