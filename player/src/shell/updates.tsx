// What a connection sends, as state for the views, and the line in which its notices show.

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Connection, Frame, Update } from "../../../web/src/view/index.ts";
import { describeBreakpoint } from "../controls/breakpoints.tsx";
import { useConnection } from "./context.ts";

export type Notice = Extract<Update, { type: "notice" }>;
export type SavedFile = Extract<Update, { type: "file" }>;

const NOTICE_MS = { info: 4000, error: 10_000 };

/** The frame is null until this connection has sent one. */
export function useUpdates(onFile?: (file: SavedFile) => void): { frame: Frame | null; notice: Notice | null } {
  const connection = useConnection();
  const [latest, setLatest] = useState<{ connection: Connection; frame: Frame } | null>(null);
  const [notice, setNotice] = useState<Notice | null>(null);
  useLayoutEffect(
    () =>
      connection.subscribe((update) => {
        if (update.type === "frame") setLatest({ connection, frame: update.frame });
        else if (update.type === "notice") setNotice(update);
        else onFile?.(update);
      }),
    [connection],
  );
  useLayoutEffect(() => {
    if (!notice) return;
    const timer = setTimeout(() => setNotice(null), NOTICE_MS[notice.tone]);
    return () => clearTimeout(timer);
  }, [notice]);
  return { frame: latest?.connection === connection ? latest.frame : null, notice };
}

export function Notices({ frame, notice }: { frame: Frame; notice: Notice | null }): VNode {
  const { model } = useConnection();
  const pause = frame.pausedBy && `Paused because ${describeBreakpoint(model, frame.pausedBy)}.`;
  return (
    <div class="notices" role="status">
      {notice ? <p class={notice.tone}>{notice.text}</p> : pause && <p>{pause}</p>}
    </div>
  );
}
