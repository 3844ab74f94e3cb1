// The player over a Stage. It stays mounted from run to run, so that its panels keep their tabs, folds and zooms.

import type { RefObject, VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Connection, Frame } from "../../../web/src/view/index.ts";
import { Player } from "../app.tsx";
import { ConnectionContext, useConnection } from "../shell/context.ts";
import { download } from "../shell/download.ts";
import type { Notice } from "../shell/notices.tsx";
import { type Selection, useSelection } from "../shell/parts.ts";
import type { Theming } from "../shell/theme.ts";
import { useUpdates } from "../shell/updates.tsx";
import type { Stage } from "./stage.ts";
import { useWatched } from "./watched.ts";

interface StageProps {
  theming: Theming;
  /** Gets the player's selection, through which the editor chooses a part. */
  selectionRef?: RefObject<Selection | null>;
}

export function StageView({ stage, ...props }: StageProps & { stage: Stage }): VNode | null {
  const { connection } = useWatched(stage);
  if (!connection) return null;
  return (
    <ConnectionContext.Provider value={connection}>
      <LatestFrame {...props} />
    </ConnectionContext.Provider>
  );
}

/** The last run stays until the new one has sent a frame. */
function LatestFrame(props: StageProps): VNode | null {
  const connection = useConnection();
  const { frame, notice } = useUpdates(download);
  const shown = useRef<{ connection: Connection; frame: Frame } | null>(null);
  if (frame) shown.current = { connection, frame };
  if (!shown.current) return null;
  return (
    <ConnectionContext.Provider value={shown.current.connection}>
      <SelectingPlayer {...props} frame={shown.current.frame} notice={notice} />
    </ConnectionContext.Provider>
  );
}

function SelectingPlayer({ selectionRef, ...props }: StageProps & { frame: Frame; notice: Notice | null }): VNode {
  const { model } = useConnection();
  const selection = useSelection(model);
  if (selectionRef) selectionRef.current = selection;
  const numbering = useMemo(() => {
    const states = model.components.flatMap(({ machine }) => machine?.states ?? []);
    return [...model.parts, ...model.messages, ...states].map(({ name }) => name).join();
  }, [model]);
  return <Player {...props} selection={selection} numbering={numbering} />;
}
