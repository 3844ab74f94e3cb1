// The steps that led to the chosen event, or to the failure. Each goes to its time.

import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Causes, counted, formatTime } from "../../../web/src/view/index.ts";
import { useConnection } from "../shell/context.ts";
import { IconButton } from "../shell/icons.tsx";

interface CauseListProps {
  causes: Causes;
  end: number;
  startsOpen: boolean;
  onPick(t: number, event: number | undefined): void;
}

export function CauseList({ causes: { subject, since, why }, end, startsOpen, onPick }: CauseListProps): VNode {
  const { send } = useConnection();
  const list = useRef<HTMLDivElement>(null);
  // On a phone the trace is far below the button that asks why.
  useEffect(() => {
    if (subject === "failure") list.current?.scrollIntoView({ block: "nearest" });
  }, [subject]);
  return (
    <div class="causes" ref={list}>
      <details open={startsOpen}>
        <summary>
          {counted(why.steps.length, "step")} led to {subject === "failure" ? "the failure" : "this event"}
          {since > 0 && `, looking back to ${formatTime(since, end)}`}
        </summary>
        {/* It is reversed, so that it opens scrolled to the latest step. */}
        <div class="cause-steps">
          <ol>
            {why.steps.map(({ t, text, at, events }, place) => (
              <li key={place}>
                <button type="button" title={at ?? undefined} onClick={() => onPick(Number(t), events[0])}>
                  <b>#{place + 1}</b>
                  <span class="row-time">{formatTime(Number(t), end)}</span>
                  <span>{text}</span>
                </button>
              </li>
            ))}
            {why.values.length > 0 && (
              <li>It read {why.values.map(({ text, step }) => (step ? `${text} (#${step})` : text)).join(", ")}</li>
            )}
          </ol>
        </div>
      </details>
      <IconButton icon="close" label="Put the causes away" onClick={() => send({ type: "explain", subject: null })} />
    </div>
  );
}
