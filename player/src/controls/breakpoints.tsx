// The conditions on which playing pauses.

import type { VNode } from "preact";
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Breakpoint, ModelView } from "../../../web/src/view/index.ts";
import { useConnection } from "../shell/context.ts";
import { IconButton } from "../shell/icons.tsx";
import { Choice, PartPicker } from "../shell/panel.tsx";
import { componentOf, partName, partsWithMachines } from "../shell/parts.ts";
import { Sentence } from "../shell/texts.tsx";

export function describeBreakpoint(model: ModelView, breakpoint: Breakpoint): string {
  if (breakpoint.kind === "error") return "an error occurs";
  if (breakpoint.kind === "values") return breakpoint.condition;
  const part = partName(model, breakpoint.part);
  if (breakpoint.kind === "state") {
    return `${part} enters ${componentOf(model, breakpoint.part).machine?.states[breakpoint.state]?.label}`;
  }
  return `${model.messages[breakpoint.message]?.name ?? "a message"} is sent${part && ` to or by ${part}`}`;
}

export function Breakpoints({ breakpoints }: { breakpoints: Breakpoint[] }): VNode {
  const connection = useConnection();
  const { model } = connection;
  const describe = (breakpoint: Breakpoint): string => describeBreakpoint(model, breakpoint);
  const without = (gone: Breakpoint): Breakpoint[] => breakpoints.filter((kept) => describe(kept) !== describe(gone));
  const add = (added: Breakpoint): void =>
    connection.send({ type: "breakpoints", breakpoints: [...without(added), added] });
  const remove = (gone: Breakpoint): void => connection.send({ type: "breakpoints", breakpoints: without(gone) });
  const onError = breakpoints.some(({ kind }) => kind === "error");
  // The list is under the forms, and often out of sight.
  const chips = useRef<HTMLUListElement | null>(null);
  const listed = breakpoints.filter(({ kind }) => kind !== "error");
  const listedBefore = useRef(listed.length);
  useLayoutEffect(() => {
    if (listed.length > listedBefore.current) chips.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
    listedBefore.current = listed.length;
  }, [listed.length]);
  return (
    <div class="form-fields">
      <StateAdder onAdd={add} />
      {model.messages.length > 0 && <MessageAdder onAdd={add} />}
      <ConditionAdder breakpoints={breakpoints} onAdd={add} />
      <label class="check">
        <input type="checkbox" checked={onError} onChange={() => (onError ? remove : add)({ kind: "error" })} />
        An error occurs
      </label>
      <ul class="chips" ref={chips}>
        {listed.map((breakpoint) => (
          <li key={describe(breakpoint)}>
            <span>
              <Sentence text={describe(breakpoint)} />
            </span>
            <IconButton
              icon="close"
              label={`Do not pause when ${describe(breakpoint)}`}
              onClick={() => remove(breakpoint)}
            />
          </li>
        ))}
      </ul>
    </div>
  );
}

interface AdderProps {
  onAdd(breakpoint: Breakpoint): void;
}

function StateAdder({ onAdd }: AdderProps): VNode | null {
  const { model } = useConnection();
  const parts = useMemo(() => partsWithMachines(model), [model]);
  const [part, setPart] = useState(parts[0] ?? -1);
  const [wanted, setState] = useState(-1);
  if (parts.length === 0) return null;
  const options = (componentOf(model, part).machine?.states ?? []).flatMap(
    ({ kind, label }, index): [number, string][] => (kind === "state" || kind === "parallel" ? [[index, label]] : []),
  );
  const [state = 0] = options.find(([index]) => index === wanted) ?? options[0] ?? [];
  return (
    <fieldset class="adder">
      <legend>A state is entered</legend>
      <PartPicker label="Part that enters the state" parts={parts} value={part} onChange={setPart} />
      <Choice label="State entered" options={options} value={state} onChange={setState} />
      <button type="button" aria-label="Add the state" onClick={() => onAdd({ kind: "state", part, state })}>
        Add
      </button>
    </fieldset>
  );
}

function MessageAdder({ onAdd }: AdderProps): VNode {
  const { model } = useConnection();
  const [part, setPart] = useState(-1);
  const [message, setMessage] = useState(-1);
  const names = model.messages.map(({ name }) => name);
  return (
    <fieldset class="adder">
      <legend>A message is sent</legend>
      <PartPicker label="Part that sends or receives" any="Any part" value={part} onChange={setPart} />
      <Choice
        label="Message sent"
        options={[[-1, "Any message"], ...names.entries()]}
        value={message}
        onChange={setMessage}
      />
      <button type="button" aria-label="Add the message" onClick={() => onAdd({ kind: "message", part, message })}>
        Add
      </button>
    </fieldset>
  );
}

/** A value of this model, to show how a condition is written. */
function exampleCondition({ defaultPlots }: ModelView): string {
  return `${defaultPlots.find((name) => !name.endsWith(".state")) ?? "part.value"} > 0.5`;
}

/** Only the engine can judge a condition, so the text stays until it has been taken or refused. */
function ConditionAdder({ breakpoints, onAdd }: AdderProps & { breakpoints: Breakpoint[] }): VNode {
  const connection = useConnection();
  const [text, setText] = useState("");
  const [sent, setSent] = useState(false);
  const [problem, setProblem] = useState<string | null>(null);
  const id = useId();
  const condition = text.trim();
  const isTaken = sent && breakpoints.some((one) => one.kind === "values" && one.condition === condition);

  function edit(typed: string): void {
    setText(typed);
    setSent(false);
    setProblem(null);
  }

  useLayoutEffect(() => {
    if (isTaken) edit("");
  }, [isTaken]);
  useLayoutEffect(
    () =>
      connection.subscribe((update) => {
        if (update.type === "notice" && update.about === "condition") setProblem(update.text);
      }),
    [connection],
  );

  function submit(event: Event): void {
    event.preventDefault();
    setSent(true);
    onAdd({ kind: "values", condition });
  }

  return (
    <form onSubmit={submit}>
      <fieldset class="adder condition">
        <legend>A condition on values turns true</legend>
        <input
          type="text"
          aria-label="Condition on values"
          aria-invalid={problem !== null}
          aria-describedby={problem === null ? undefined : id}
          title="Compare with ==, !=, <, <=, > or >=, and join with and, or and not"
          placeholder={exampleCondition(connection.model)}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={text}
          onInput={(event) => edit(event.currentTarget.value)}
        />
        <button type="submit" aria-label="Add the condition">
          Add
        </button>
        {problem !== null && (
          <small id={id} class="problem" role="alert">
            {problem}
          </small>
        )}
      </fieldset>
    </form>
  );
}
