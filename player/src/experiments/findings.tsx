// The lines over the panels that say what is being looked into: the case that is shown, and the pinned run.

import type { VNode } from "preact";
import { type ExperimentFrame, type Frame, formatTime, type Outcome } from "../../../web/src/view/index.ts";
import { useConnection } from "../shell/context.ts";
import { Icon } from "../shell/icons.tsx";

const MOST_VALUES = 12;

export function Findings({ frame: { experiment, end } }: { frame: Frame }): VNode {
  const { outcome, pinned, hasOwnRun } = experiment;
  return (
    <>
      {outcome && <CaseFinding outcome={outcome} hasOwnRun={hasOwnRun} end={end} />}
      {pinned && <PinFinding pinned={pinned} end={end} />}
    </>
  );
}

function TimeButton({ t, end }: { t: number; end: number }): VNode {
  const { send } = useConnection();
  return (
    <button type="button" class="link" title="Go to this time" onClick={() => send({ type: "seek", t })}>
      {formatTime(t, end)}
    </button>
  );
}

function CaseFinding({
  outcome: { result, failure },
  hasOwnRun,
  end,
}: {
  outcome: Outcome;
  hasOwnRun: boolean;
  end: number;
}): VNode {
  const { send } = useConnection();
  const { verdict, plan, id, title, notSimulated } = result;
  return (
    <section class={`finding ${verdict}`} aria-label="Test case">
      <span class={`verdict ${verdict}`}>{verdict}</span>
      <div>
        <p>
          <b>
            {plan} {id}
          </b>{" "}
          {title}
          {failure && (
            <>
              {" · at "}
              <TimeButton t={failure.t} end={end} /> <small>{failure.at}</small>
            </>
          )}
          {verdict === "pass" && notSimulated.length > 0 && " · with something not simulated"}
        </p>
        {verdict !== "pass" && <code>{failure?.text ?? result.reason}</code>}
        {failure && failure.values.length > 0 && (
          <ul class="elements" aria-label="What it read">
            {failure.values.slice(0, MOST_VALUES).map((text) => (
              <li key={text} title={text}>
                {text}
              </li>
            ))}
            {failure.values.length > MOST_VALUES && <li>and {failure.values.length - MOST_VALUES} more</li>}
          </ul>
        )}
      </div>
      {failure && (
        <button type="button" class="primary" onClick={() => send({ type: "explain", subject: "failure" })}>
          Why?
        </button>
      )}
      {hasOwnRun && (
        <button type="button" onClick={() => send({ type: "showCase", row: -1 })}>
          Leave the case
        </button>
      )}
    </section>
  );
}

function PinFinding({
  pinned: { label, difference, sameUntil },
  end,
}: {
  pinned: NonNullable<ExperimentFrame["pinned"]>;
  end: number;
}): VNode {
  const { send } = useConnection();
  return (
    <section class="finding" aria-label="Pinned run">
      <Icon name="pin" />
      <div>
        <p>
          <b>Pinned, and drawn in grey:</b> {label} ·{" "}
          {difference ? (
            <>
              the first difference is at <TimeButton t={difference.t} end={end} />
            </>
          ) : (
            `the same as this run up to ${formatTime(sameUntil, end)}`
          )}
        </p>
        {difference && (
          <dl>
            <dt>pinned</dt>
            <dd>{difference.pinned || "nothing more at that time"}</dd>
            <dt>this run</dt>
            <dd>{difference.present || "nothing more at that time"}</dd>
          </dl>
        )}
      </div>
      <button type="button" onClick={() => send({ type: "unpin" })}>
        Unpin
      </button>
    </section>
  );
}
