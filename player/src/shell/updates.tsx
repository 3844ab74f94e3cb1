// What a connection sends, as state for the views.

import { useLayoutEffect, useState } from "preact/hooks";
import type { Connection, Frame, Update } from "../../../web/src/view/index.ts";
import { useConnection } from "./context.ts";
import type { Notice } from "./notices.tsx";
export type SavedFile = Extract<Update, { type: "file" }>;

const NOTICE_MS = { info: 4000, error: 10_000, withOffer: 20_000 };

/** The frame is null until this connection has sent one. */
export function useUpdates(onFile?: (file: SavedFile) => void): { frame: Frame | null; notice: Notice | null } {
  const connection = useConnection();
  const [latest, setLatest] = useState<{ connection: Connection; frame: Frame } | null>(null);
  const [notice, setNotice] = useState<Notice | null>(null);
  useLayoutEffect(
    () =>
      connection.subscribe((update) => {
        if (update.type === "frame") setLatest({ connection, frame: update.frame });
        else if (update.type === "file") onFile?.(update);
        else if (update.type === "notice" && update.about !== "condition") setNotice(update);
      }),
    [connection],
  );
  useLayoutEffect(() => {
    if (!notice) return;
    const timer = setTimeout(() => setNotice(null), NOTICE_MS[notice.about ? "withOffer" : notice.tone]);
    return () => clearTimeout(timer);
  }, [notice]);
  // An offer to run on is over once the run has left its end.
  useLayoutEffect(() => {
    if (!latest?.frame.finished) setNotice((shown) => (shown?.about === "end" ? null : shown));
  }, [latest?.frame.finished]);
  return { frame: latest?.connection === connection ? latest.frame : null, notice };
}
