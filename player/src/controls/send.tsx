// The form that sends a message to an input port.

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useConnection } from "../shell/context.ts";
import { Choice, PartPicker } from "../shell/panel.tsx";
import { componentOf, partName } from "../shell/parts.ts";
import { FieldControl, FormRow, focusProblem } from "./field-control.tsx";
import { type Entries, readForm } from "./fields.ts";
import { useKept } from "./kept.ts";

export function Send({ parts, selected }: { parts: number[]; selected: number }): VNode {
  const connection = useConnection();
  const { model } = connection;
  const [wantedPart, keepPart] = useKept("part", "");
  const [wantedPort, keepPort] = useKept("port", "");
  const [wantedMessage, keepMessage] = useKept("message", "");
  const keptPart = useMemo(() => parts.find((index) => partName(model, index) === wantedPart), [parts, wantedPart]);
  const part = keptPart ?? parts[0] ?? 0;
  const setPart = (index: number): void => keepPart(partName(model, index));
  // A form that comes back stays with its part, until another is selected.
  const followed = useRef(keptPart === undefined ? -1 : selected);
  useLayoutEffect(() => {
    if (selected !== followed.current && parts.includes(selected)) setPart(selected);
    followed.current = selected;
  }, [selected]);

  const allPorts = componentOf(model, part).ports;
  const ports = [...allPorts.entries()].filter(([, view]) => view.accepts.length > 0);
  const [portIndex = -1, port] = ports.find(([, view]) => view.name === wantedPort) ?? ports[0] ?? [];
  const accepts = port?.accepts ?? [];
  const messageName = (index: number): string => model.messages[index]?.name ?? "";
  const messageIndex = accepts.find((index) => messageName(index) === wantedMessage) ?? accepts[0] ?? -1;
  const { name: msg = "", fields = [] } = model.messages[messageIndex] ?? {};
  const [entries, setEntries] = useKept<Entries>(`fields of ${msg}`, {});
  const { payload, problems } = readForm(fields, entries);
  const set = (path: string, text: string): void => setEntries({ ...entries, [path]: text });

  function submit(event: Event): void {
    event.preventDefault();
    if (problems.size > 0) focusProblem(event);
    else connection.send({ type: "inject", part: partName(model, part), port: port?.name ?? "", msg, payload });
  }

  return (
    <form class="form" aria-label="Send a message" onSubmit={submit}>
      <div class="address">
        <FormRow label="To part">
          <PartPicker label="To part" parts={parts} value={part} onChange={setPart} />
        </FormRow>
        <FormRow label="To port">
          <Choice
            label="To port"
            options={ports.map(([index, view]) => [index, view.name])}
            value={portIndex}
            onChange={(index) => keepPort(allPorts[index]?.name ?? "")}
          />
        </FormRow>
        <FormRow label="Message">
          <Choice
            label="Message"
            options={accepts.map((index) => [index, messageName(index)])}
            value={messageIndex}
            onChange={(index) => keepMessage(messageName(index))}
          />
        </FormRow>
      </div>
      <div class="form-fields">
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
