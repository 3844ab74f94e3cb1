// The form that begins or ends any fault. A click in the diagram gives the commonest.

import type { VNode } from "preact";
import { counted, type FaultKind, type FaultsFrame, type Value } from "../../../web/src/view/index.ts";
import { useConnection } from "../shell/context.ts";
import { Choice } from "../shell/panel.tsx";
import { partName } from "../shell/parts.ts";
import { FormRow, focusProblem, TextRow } from "./field-control.tsx";
import { useKept } from "./kept.ts";
import { readNumber } from "./scalars.ts";

interface FaultForm {
  fault: FaultKind;
  title: string;
  /** What it takes. With "Parts", the selected one is offered. */
  takes?: "Parts" | "Where" | "Field";
  hint?: string;
}

const FORMS: [FaultForm, ...FaultForm[]] = [
  { fault: "crash", title: "Crash", takes: "Parts" },
  { fault: "restart", title: "Restart", takes: "Parts" },
  { fault: "freeze", title: "Freeze", takes: "Parts" },
  { fault: "resume", title: "Resume", takes: "Parts" },
  { fault: "partition", title: "Partition", takes: "Parts", hint: "these are parted from all others" },
  { fault: "cut", title: "Cut", takes: "Where", hint: "a port such as a.tx, or a bus" },
  { fault: "stuck", title: "Stick a field", takes: "Field", hint: "of a sensor or an actuator, such as s.out.v" },
  { fault: "heal", title: "Heal cuts, partitions and fields" },
];

/** The engine checks it against the field's type. A whole number that a float would round stays text. */
function valueFrom(text: string): Value | undefined {
  if (text === "") return undefined;
  if (text === "true" || text === "false") return text === "true";
  return /^-?\d{16,}$/.test(text) ? text : (readNumber(text) ?? text);
}

function summaryOf({ crashed, frozen, severed }: FaultsFrame): string {
  const facts = [
    crashed.length > 0 && `${counted(crashed.length, "part")} crashed`,
    frozen.length > 0 && `${counted(frozen.length, "part")} frozen`,
    severed.length > 0 && `${counted(severed.length, "link")} cut`,
  ].filter(Boolean);
  return facts.length > 0 ? `Now: ${facts.join(", ")}.` : "Or click a part or a link in the diagram.";
}

export function Faults({ selected, now }: { selected: number; now: FaultsFrame }): VNode {
  const { model, send } = useConnection();
  const [chosen, setChosen] = useKept("fault", 0);
  const { fault, takes, hint = "one, or several with spaces between" } = FORMS[chosen] ?? FORMS[0];
  const offered = { Parts: partName(model, selected), Where: model.platform.buses[0] ?? "", Field: "" }[
    takes ?? "Field"
  ];
  // What was typed gives way to a part that is selected later.
  const [typed, setTyped] = useKept(`fault ${takes}`, { text: offered, over: offered });
  const text = typed.over === offered ? typed.text : offered;
  const [valueText, setValueText] = useKept("stuck value", "");
  const targets = takes ? text.split(/[\s,]+/).filter(Boolean) : [];
  const lacksTarget = takes !== undefined && targets.length === 0;

  function submit(event: Event): void {
    event.preventDefault();
    if (lacksTarget) focusProblem(event);
    else send({ type: "fault", fault, targets, value: fault === "stuck" ? valueFrom(valueText.trim()) : undefined });
  }

  return (
    <form class="form" aria-label="Give a fault" onSubmit={submit}>
      <div class="form-fields">
        <FormRow label="Fault">
          <Choice
            label="Fault"
            options={FORMS.map(({ title }, index) => [index, title])}
            value={chosen}
            onChange={setChosen}
          />
        </FormRow>
        {takes && (
          <TextRow
            label={takes}
            name={`${takes} of the fault`}
            hint={hint}
            text={text}
            problem={lacksTarget ? `Give a name: ${hint}.` : undefined}
            onInput={(edited) => setTyped({ text: edited, over: offered })}
          />
        )}
        {fault === "stuck" && (
          <TextRow
            label="Value"
            name="Stuck value"
            hint="leave it empty to keep the last"
            text={valueText}
            onInput={setValueText}
          />
        )}
      </div>
      <button type="submit" class="primary">
        Apply now
      </button>
      <small>{summaryOf(now)}</small>
    </form>
  );
}
