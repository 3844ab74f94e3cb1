// The player. It shows frames and sends commands, and knows nothing of how a model runs.

import { render, type VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Connection, ErrorRow, Frame } from "../../web/src/view/index.ts";
import { Controls } from "./controls/controls.tsx";
import { useKept } from "./controls/kept.ts";
import { Diagram } from "./diagram/diagram.tsx";
import { Findings } from "./experiments/findings.tsx";
import { Machine } from "./machine/machine.tsx";
import { Plots } from "./plots/plots.tsx";
import { chooseArrangement } from "./shell/arrangement.ts";
import { ConnectionContext, classes, useConnection } from "./shell/context.ts";
import { KeySheet, NotSimulated } from "./shell/dialogs.tsx";
import { download } from "./shell/download.ts";
import { Header } from "./shell/header.tsx";
import { useKeys } from "./shell/keys.ts";
import { type Notice, Notices } from "./shell/notices.tsx";
import { type Selection, useSelection } from "./shell/parts.ts";
import { RunStatus } from "./shell/status.tsx";
import { type Theming, useTheme } from "./shell/theme.ts";
import { Transport } from "./shell/transport.tsx";
import { useUpdates } from "./shell/updates.tsx";
import { Trace } from "./trace/trace.tsx";
import { WorldPanel } from "./world/panel.tsx";

export function mountPlayer(connection: Connection, container: Element): void {
  const mount = (): void =>
    render(
      <ConnectionContext.Provider value={connection}>
        <Subscriber />
      </ConnectionContext.Provider>,
      container,
    );
  // The views keep layouts and choices that hold for one model only.
  connection.subscribe(({ type }) => {
    if (type !== "model") return;
    render(null, container);
    mount();
  });
  mount();
}

function Subscriber(): VNode | null {
  const { frame, notice } = useUpdates(download);
  const theming = useTheme();
  const selection = useSelection(useConnection().model);
  return frame && <Player frame={frame} notice={notice} theming={theming} selection={selection} />;
}

interface PlayerProps {
  frame: Frame;
  notice: Notice | null;
  theming: Theming;
  selection: Selection;
  /** For a host that edits the model. When it changes, the panels that hold parts by their numbers start afresh. */
  numbering?: string;
}

export function Player({ frame, notice, theming: [theme, toggleTheme], selection, numbering }: PlayerProps): VNode {
  const { model } = useConnection();
  const { machines, selected, machinePart, select } = selection;
  const [dialog, setDialog] = useState<"keys" | "left-out" | null>(null);
  useKeys(frame, { t: toggleTheme, "?": () => setDialog("keys") });

  const [revealed, reveal] = useState<ErrorRow | null>(null);
  const [hasSequence, showSequence] = useKept("sequence", false);
  const arrangement = useMemo(() => chooseArrangement(model, { width: innerWidth, height: innerHeight }), [model]);
  return (
    <>
      <Header
        seed={frame.experiment.seed}
        status={<RunStatus frame={frame} onShowError={reveal} />}
        theme={theme}
        onTheme={toggleTheme}
        onKeys={() => setDialog("keys")}
        onNotSimulated={() => setDialog("left-out")}
      />
      <Transport frame={frame} />
      <Findings frame={frame} />
      <main
        class={classes(
          "board",
          arrangement,
          model.platform.lanes.length > 0 && "with-schedule",
          hasSequence && "with-sequence",
        )}
      >
        {model.hasWorld && <WorldPanel />}
        <Diagram frame={frame} selected={selected} onSelect={select} />
        {machinePart !== undefined && (
          <Machine parts={machines} part={machinePart} frame={frame.machine} onSelect={select} />
        )}
        <Plots frame={frame} theme={theme} />
        <Controls key={numbering} frame={frame} selected={selected} onSelect={select} />
        <Trace key={numbering} frame={frame} revealed={revealed} hasSequence={hasSequence} onSequence={showSequence} />
      </main>
      <Notices frame={frame} notice={notice} />
      {dialog === "keys" && <KeySheet onClose={() => setDialog(null)} />}
      {dialog === "left-out" && <NotSimulated onClose={() => setDialog(null)} />}
    </>
  );
}
