// A box that finds a value by name and plots it: alone, or in the plot whose "Add value" was pressed.

import type { VNode } from "preact";
import { useId, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { ModelView } from "../../../web/src/view/index.ts";
import { useConnection, useDismiss } from "../shell/context.ts";
import { Name } from "../shell/texts.tsx";

const MAX_MATCHES = 60;

interface Match {
  name: string;
  kind: string;
}

function findValues(model: ModelView, query: string, taken: string[], first: string[]): Match[] {
  const words = query.toLowerCase().split(/\s+/);
  const matches = (name: string): boolean => words.every((word) => name.toLowerCase().includes(word));
  const found = first.filter(matches).map((name) => ({ name, kind: "plotted" }));
  const isNew = (name: string): boolean => matches(name) && !taken.includes(name) && !first.includes(name);
  for (const part of model.parts) {
    for (const { name: inner, kind } of model.components[part.component]?.values ?? []) {
      const name = `${part.name}.${inner}`;
      if (kind !== "param" && isNew(name)) found.push({ name, kind });
    }
    if (found.length >= MAX_MATCHES) break;
  }
  const measures = model.platform.isOn ? model.platform.measures.filter(isNew).slice(0, MAX_MATCHES) : [];
  found.push(...measures.map((name) => ({ name, kind: "measured" })));
  return found.sort((a, b) => Number(b.name === query) - Number(a.name === query));
}

interface AddPlotProps {
  /** The names that are not offered, and those that are offered first. */
  taken: string[];
  first: string[];
  /** Each new one opens the box, to add to the plot of `beside`. */
  request: { beside: string } | null;
  onClose(): void;
}

export function AddPlot({ taken, first, request, onClose }: AddPlotProps): VNode {
  const connection = useConnection();
  const [query, setQuery] = useState("");
  const [open, setOpen] = useState(false);
  const [chosen, setChosen] = useState(0);
  const holder = useDismiss<HTMLDivElement>(open, close);
  const id = useId();
  const matches = useMemo(
    () => (open ? findValues(connection.model, query.trim(), taken, first) : []),
    [open, query, taken, first],
  );
  useLayoutEffect(() => {
    if (!request) return;
    holder.current?.querySelector("input")?.focus();
    setChosen(0);
    setOpen(true);
  }, [request]);

  function close(): void {
    setOpen(false);
    onClose();
  }

  function add(name: string): void {
    connection.send({ type: "watch", name, ...request });
    setQuery("");
    setChosen(0);
    close();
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
        aria-describedby={request ? `${id}-host` : undefined}
        aria-activedescendant={matches[chosen] ? `${id}-${chosen}` : undefined}
        placeholder={request ? "Find a value" : "+ Add a plot"}
        autocomplete="off"
        autocapitalize="off"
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
      <div class="popup" hidden={matches.length === 0}>
        {request && (
          <p id={`${id}-host`}>
            Add to the plot of <Name text={request.beside} />
          </p>
        )}
        <div id={id} role="listbox" aria-label="Values">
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
              <Name text={name} />
              <small>{kind}</small>
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
