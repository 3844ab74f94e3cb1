// The seed and the params. Changing one runs the model again, with the same inputs, as far as it had run.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { counted, type ExperimentFrame, type ParamRow } from "../../../web/src/view/index.ts";
import { FormRow } from "../controls/field-control.tsx";
import { classes, useConnection } from "../shell/context.ts";
import { Icon } from "../shell/icons.tsx";

interface ParamsProps {
  experiment: ExperimentFrame;
  filter: string;
  onFilter(filter: string): void;
}

/** Fewer fit in the panel without a search. */
const MANY = 8;

export function Params({ experiment: { seed, set, params, pinned }, filter, onFilter }: ParamsProps): VNode {
  const { send } = useConnection();
  const { rows = [], more = 0 } = params ?? {};
  function change(name: string, text: string): void {
    // The latest goes last, so that it wins over the values that are handed down from it or to it.
    const others = Object.entries(set).filter(([other]) => other !== name);
    send({ type: "rerun", seed, set: Object.fromEntries([...others, [name, text]]) });
  }
  const fixed = rows.filter(({ isFixed }) => isFixed);
  return (
    <div class="form-fields params">
      <div class="actions">
        <button type="button" title="Later runs are drawn over this one" onClick={() => send({ type: "pin" })}>
          <Icon name="pin" />
          {pinned ? "Pin this one instead" : "Pin this run"}
        </button>
        {Object.keys(set).length > 0 && (
          <button type="button" class="quiet" onClick={() => send({ type: "rerun", seed, set: {} })}>
            Restore
          </button>
        )}
      </div>
      <Entry
        row={{ name: "Seed", text: seed, choices: [], isFixed: false }}
        onChange={(text) => send({ type: "rerun", seed: text, set })}
      />
      {(rows.length > MANY || filter !== "") && (
        <input
          type="search"
          aria-label="Find a param"
          placeholder="Find a param"
          value={filter}
          onInput={(event) => onFilter(event.currentTarget.value)}
        />
      )}
      {rows.map(
        (row) =>
          row.isFixed || (
            <Entry key={row.name} row={row} isChanged={row.name in set} onChange={(text) => change(row.name, text)} />
          ),
      )}
      {fixed.length > 0 && (
        <small>
          These are worked into the model's equations, links or first values, which takes the compiler. Change them with{" "}
          <code>--set</code>, or in VS Code.
        </small>
      )}
      {fixed.map(({ name, text }) => (
        <FormRow key={name} label={name}>
          <code>{text}</code>
        </FormRow>
      ))}
      {more > 0 && <small>And {counted(more, "more param")}, which the search finds.</small>}
    </div>
  );
}

/** A text takes effect on Enter, or when the field is left. One that is refused gives way to the value in use. */
function Entry({
  row: { name, text, choices },
  isChanged,
  onChange,
}: {
  row: ParamRow;
  isChanged?: boolean;
  onChange(text: string): void;
}): VNode {
  const [draft, setDraft] = useState<string | null>(null);
  useEffect(() => setDraft(null), [text]);
  function commit(): void {
    if (draft !== null && draft.trim() !== text) onChange(draft.trim());
    setDraft(null);
  }
  const shared = { "aria-label": name, class: classes(isChanged && "changed"), value: draft ?? text };
  return (
    <FormRow label={name}>
      {choices.length > 0 ? (
        <select {...shared} onChange={(event) => onChange(event.currentTarget.value)}>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input
          {...shared}
          type="text"
          spellcheck={false}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && commit()}
          onBlur={commit}
        />
      )}
    </FormRow>
  );
}
