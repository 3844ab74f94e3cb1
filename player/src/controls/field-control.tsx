// The control that fits a field's type.

import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";
import type { FieldView } from "../../../web/src/view/index.ts";
import { classes } from "../shell/context.ts";
import { Sentence } from "../shell/texts.tsx";
import { type Entries, elementField, entryOf, MAX_ARRAY_CONTROLS } from "./fields.ts";
import { rangeText } from "./scalars.ts";

export interface FormState {
  entries: Entries;
  problems: Map<string, string>;
  set(path: string, text: string): void;
}

export function FieldControl({ field, path, form }: { field: FieldView; path: string; form: FormState }): VNode {
  const { type } = field;
  const text = entryOf(field, path, form.entries);
  const set = (value: string): void => form.set(path, value);
  if (type.kind === "record") {
    return (
      <Group name={field.name}>
        {type.fields.map((member) => (
          <FieldControl key={member.name} field={member} path={`${path}.${member.name}`} form={form} />
        ))}
      </Group>
    );
  }
  if (type.kind === "array" && type.length <= MAX_ARRAY_CONTROLS) {
    const elements = Array.from({ length: type.length }, (_, index) => elementField(field, type.element, index));
    return (
      <Group name={field.name}>
        {elements.map((element) => (
          <FieldControl key={element.name} field={element} path={path + element.name} form={form} />
        ))}
      </Group>
    );
  }
  if (type.kind === "bool") {
    return (
      <FormRow label={field.name}>
        <input
          type="checkbox"
          aria-label={path}
          checked={text === "true"}
          onChange={(event) => set(String(event.currentTarget.checked))}
        />
      </FormRow>
    );
  }
  if (type.kind === "enum") {
    return (
      <FormRow label={field.name}>
        <select aria-label={path} value={text} onChange={(event) => set(event.currentTarget.value)}>
          {type.values.map((value) => (
            <option key={value}>{value}</option>
          ))}
        </select>
      </FormRow>
    );
  }
  return (
    <TextRow
      label={field.name}
      name={path}
      hint={hint(field)}
      wide={"element" in type}
      text={text}
      problem={form.problems.get(path)}
      onInput={set}
    />
  );
}

function Group({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset cannot share the columns of the form around it
    <div class="group" role="group" aria-label={name}>
      <span class="group-name">{name}</span>
      {children}
    </div>
  );
}

function hint(field: FieldView): string {
  const { type, unit } = field;
  if ("element" in type) {
    return `up to ${type.length} values, with commas between; each is ${shape({ ...field, type: type.element })}`;
  }
  const typeName = type.kind === "integer" || type.kind === "float" ? type.name : type.kind;
  return [typeName, [rangeText(field), unit].join(" ").trim()].filter(Boolean).join(", ");
}

/** How an element of a list is written. */
function shape(field: FieldView): string {
  const { type } = field;
  if ("element" in type) return `[${type.kind === "list" ? "up to " : ""}${type.length} values in brackets]`;
  if (type.kind === "record") return `{ ${type.fields.map(({ name }) => `${name}: …`).join(", ")} }`;
  if (type.kind === "enum") return `one of ${type.values.join(", ")}`;
  if (type.kind === "duration") return "a time, such as 20 ms";
  return type.kind === "bool" ? "true or false" : hint(field);
}

interface FormRowProps {
  label: string;
  /** The control gets a line of its own. */
  wide?: boolean;
  children: ComponentChildren;
}

export function FormRow({ label, wide, children }: FormRowProps): VNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class={classes("form-row", wide && "wide")}>
      <span class="form-label">{label}</span>
      {children}
    </label>
  );
}

interface TextRowProps {
  label: string;
  name?: string;
  hint: string;
  text: string;
  problem?: string;
  wide?: boolean;
  onInput(text: string): void;
}

export function TextRow({ label, name, hint, text, problem, wide, onInput }: TextRowProps): VNode {
  const id = useId();
  return (
    <FormRow label={label} wide={wide}>
      <input
        type="text"
        aria-label={name ?? label}
        aria-invalid={problem !== undefined}
        aria-describedby={id}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={text}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      <small id={id} class={problem ? "problem" : undefined} aria-live="polite">
        <Sentence text={problem ?? hint} />
      </small>
    </FormRow>
  );
}

/** After a refused submission, the first field at fault takes the focus. */
export function focusProblem(event: Event): void {
  (event.currentTarget as Element).querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
}
