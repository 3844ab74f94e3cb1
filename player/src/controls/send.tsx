// The form that sends a message to an input port.

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useConnection } from "../shell/context.ts";
import { Choice, PartPicker } from "../shell/panel.tsx";
import { componentOf, partName } from "../shell/parts.ts";
import { FieldControl, FormRow, focusProblem } from "./field-control.tsx";
import { type Entries, readForm } from "./fields.ts";

export function Send({ parts, selected }: { parts: number[]; selected: number }): VNode {
  const connection = useConnection();
  const { model } = connection;
  const [part, setPart] = useState(parts[0] ?? 0);
  const [wantedPort, setPort] = useState(-1);
  const [wantedMessage, setMessage] = useState(-1);
  const [drafts, setDrafts] = useState<Record<number, Entries>>({});
  useLayoutEffect(() => {
    if (parts.includes(selected)) setPart(selected);
  }, [selected]);

  const ports = [...componentOf(model, part).ports.entries()].filter(([, view]) => view.accepts.length > 0);
  const [portIndex = -1, port] = ports.find(([index]) => index === wantedPort) ?? ports[0] ?? [];
  const accepts = port?.accepts ?? [];
  const messageIndex = accepts.includes(wantedMessage) ? wantedMessage : (accepts[0] ?? -1);
  const { name: msg = "", fields = [] } = model.messages[messageIndex] ?? {};
  const entries = drafts[messageIndex] ?? {};
  const { payload, problems } = readForm(fields, entries);
  const set = (path: string, text: string): void =>
    setDrafts({ ...drafts, [messageIndex]: { ...entries, [path]: text } });

  function submit(event: Event): void {
    event.preventDefault();
    if (problems.size > 0) focusProblem(event);
    else connection.send({ type: "inject", part: partName(model, part), port: port?.name ?? "", msg, payload });
  }

  return (
    <form class="form" aria-label="Send a message" onSubmit={submit}>
      <div class="form-fields">
        <FormRow label="To part">
          <PartPicker label="To part" parts={parts} value={part} onChange={setPart} />
        </FormRow>
        <FormRow label="To port">
          <Choice
            label="To port"
            options={ports.map(([index, view]) => [index, view.name])}
            value={portIndex}
            onChange={setPort}
          />
        </FormRow>
        <FormRow label="Message">
          <Choice
            label="Message"
            options={accepts.map((index) => [index, model.messages[index]?.name ?? ""])}
            value={messageIndex}
            onChange={setMessage}
          />
        </FormRow>
        {fields.map((field) => (
          <FieldControl
            key={`${msg}.${field.name}`}
            field={field}
            path={field.name}
            form={{ entries, problems, set }}
          />
        ))}
      </div>
      <button type="submit" class="primary">
        Send now
      </button>
    </form>
  );
}
