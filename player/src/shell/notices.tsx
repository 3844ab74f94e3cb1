// The lines that float over the page: a passing notice or the reason for a pause, and the offer to undo.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted, type Drop, type Frame, type Update } from "../../../web/src/view/index.ts";
import { describeBreakpoint } from "../controls/breakpoints.tsx";
import { useConnection } from "./context.ts";
import { IconButton } from "./icons.tsx";
import { RunOnButton } from "./status.tsx";

export type Notice = Extract<Update, { type: "notice" }>;

const CAUSES: Record<Drop["cause"], string> = {
  reset: "Reset",
  send: "Sending from here",
  push: "Pushing from here",
  fault: "A fault from here",
  assign: "Assigning from here",
  load: "Loading the file",
  undo: "Undo",
  redo: "Redo",
};

export function Notices({ frame, notice }: { frame: Frame; notice: Notice | null }): VNode {
  const { model } = useConnection();
  const pause = frame.pausedBy && `Paused because ${describeBreakpoint(model, frame.pausedBy)}.`;
  return (
    <div class="notices" role="status">
      {frame.drop && <Dropped key={frame.drop.serial} drop={frame.drop} />}
      {notice && (
        <p class={notice.tone}>
          <span>{notice.text}</span>
          {notice.about === "end" && <RunOnButton />}
        </p>
      )}
      {pause && <p>{pause}</p>}
    </div>
  );
}

/** It stays until it is closed, since whoever pressed R by accident may not be looking. */
function Dropped({ drop: { cause, count } }: { drop: Drop }): VNode | null {
  const { send } = useConnection();
  const [closed, setClosed] = useState(false);
  if (closed) return null;
  const isRedo = cause === "undo";
  return (
    <p>
      <span>{`${CAUSES[cause]} dropped ${counted(count, "input")}. `}</span>
      <button
        type="button"
        title={isRedo ? "Ctrl+Shift+Z" : "Ctrl+Z"}
        onClick={() => send({ type: isRedo ? "redo" : "undo" })}
      >
        {isRedo ? "Redo" : "Undo"}
      </button>
      <IconButton icon="close" label="Dismiss" onClick={() => setClosed(true)} />
    </p>
  );
}
