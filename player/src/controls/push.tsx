// The form that adds a step or a pulse to a source.

import type { VNode } from "preact";
import { useConnection } from "../shell/context.ts";
import { Choice } from "../shell/panel.tsx";
import { FormRow, focusProblem, TextRow } from "./field-control.tsx";
import { useKept } from "./kept.ts";
import { readNumber, readTime } from "./scalars.ts";

const SHAPES: [number, string][] = [
  [0, "Step, from now on"],
  [1, "Pulse, for a time"],
];

export function Push(): VNode {
  const connection = useConnection();
  const { pushable } = connection.model;
  const [wanted, setSource] = useKept("source", "");
  const source = Math.max(pushable.indexOf(wanted), 0);
  const [shape, setShape] = useKept("shape", 0);
  const [amountText, setAmountText] = useKept("amount", "1");
  const [durationText, setDurationText] = useKept("duration", "100 ms");
  const amount = readNumber(amountText);
  const duration = shape === 1 ? Number(readTime(durationText) ?? 0) : null;
  const badDuration = duration !== null && duration <= 0;

  function submit(event: Event): void {
    event.preventDefault();
    if (amount === null || badDuration) focusProblem(event);
    else connection.send({ type: "push", name: pushable[source] ?? "", amount, duration });
  }

  return (
    <form class="form" aria-label="Push a source" onSubmit={submit}>
      <div class="form-fields">
        <FormRow label="Source">
          <Choice
            label="Source"
            options={[...pushable.entries()]}
            value={source}
            onChange={(index) => setSource(pushable[index] ?? "")}
          />
        </FormRow>
        <FormRow label="Shape">
          <Choice label="Shape" options={SHAPES} value={shape} onChange={setShape} />
        </FormRow>
        <TextRow
          label="Amount"
          hint="added to the source's value"
          text={amountText}
          problem={amount === null ? "Give a number, such as 1.5." : undefined}
          onInput={setAmountText}
        />
        {shape === 1 && (
          <TextRow
            label="Duration"
            hint="such as 20 ms"
            text={durationText}
            problem={badDuration ? "Give a time above 0 with its unit, such as 20 ms." : undefined}
            onInput={setDurationText}
          />
        )}
      </div>
      <button type="submit" class="primary">
        Push now
      </button>
    </form>
  );
}
