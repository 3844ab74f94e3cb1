// What a header keeps saying about the run: how many errors it has had, and why it has ended.

import type { VNode } from "preact";
import {
  counted,
  type ErrorRow,
  type Frame,
  formatDuration,
  formatTime,
  LONGEST_RUN,
} from "../../../web/src/view/index.ts";
import { classes, useConnection } from "./context.ts";
import { Icon } from "./icons.tsx";

interface RunStatusProps {
  frame: Frame;
  /** For a host with a trace, in which to show the error. */
  onShowError?(error: ErrorRow): void;
}

export function RunStatus({ frame, onShowError }: RunStatusProps): VNode | null {
  const { send } = useConnection();
  const { errorCount, firstError } = frame.status;
  if (!firstError && !frame.finished) return null;
  return (
    <div class="run-status">
      {firstError && (
        <button
          type="button"
          class="error-count"
          title={`Go to the first error, at ${formatTime(firstError.t, frame.end)}`}
          onClick={() => {
            send({ type: "showError" });
            onShowError?.({ ...firstError });
          }}
        >
          <Icon name="warning" />
          {counted(errorCount, "error")}
        </button>
      )}
      {frame.finished && <Ending frame={frame} />}
    </div>
  );
}

function Ending({ frame }: { frame: Frame }): VNode {
  const { model } = useConnection();
  const { fatalError, solver } = frame.status;
  const reason = fatalError
    ? `An error ended the run at ${formatTime(fatalError.t, frame.end)}. ${fatalError.text}`
    : `The run has ended: ${model.readOnly ? "its recording stops at" : "it reached its duration of"} ${formatDuration(frame.end)}.`;
  return (
    <>
      <p class={classes("ending", fatalError && "fatal")}>
        {reason}
        {solver && ` The solver: ${solver}.`}
      </p>
      {!fatalError && !model.readOnly && frame.end < LONGEST_RUN && <RunOnButton />}
    </>
  );
}

export function RunOnButton(): VNode {
  const { send, model } = useConnection();
  const title = model.end > 0 ? `Play on for another ${formatDuration(model.end)}` : "Play on";
  return (
    <button type="button" title={title} onClick={() => send({ type: "runOn" })}>
      Run on
    </button>
  );
}
