// The player. It shows frames and sends commands, and knows nothing of how a model runs.

import { render, type VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Connection, Frame, Update } from "../../web/src/view/index.ts";
import { describeBreakpoint } from "./controls/breakpoints.tsx";
import { Controls } from "./controls/controls.tsx";
import { Diagram } from "./diagram/diagram.tsx";
import { Machine } from "./machine/machine.tsx";
import { Plots } from "./plots/plots.tsx";
import { chooseArrangement } from "./shell/arrangement.ts";
import { ConnectionContext, useConnection } from "./shell/context.ts";
import { KeySheet, NotSimulated } from "./shell/dialogs.tsx";
import { Header } from "./shell/header.tsx";
import { useKeys } from "./shell/keys.ts";
import { partsWithMachines } from "./shell/parts.ts";
import { useTheme } from "./shell/theme.ts";
import { Transport } from "./shell/transport.tsx";
import { Trace } from "./trace/trace.tsx";

type Notice = Extract<Update, { type: "notice" }>;

const NOTICE_MS = { info: 4000, error: 10_000 };

export function mountPlayer(connection: Connection, container: Element): void {
  render(
    <ConnectionContext.Provider value={connection}>
      <Subscriber />
    </ConnectionContext.Provider>,
    container,
  );
}

function Subscriber(): VNode | null {
  const connection = useConnection();
  const [frame, setFrame] = useState<Frame | null>(null);
  const [notice, setNotice] = useState<Notice | null>(null);
  useLayoutEffect(
    () =>
      connection.subscribe((update) => {
        if (update.type === "frame") setFrame(update.frame);
        else if (update.type === "notice") setNotice(update);
        else download(update);
      }),
    [connection],
  );
  useLayoutEffect(() => {
    if (!notice) return;
    const timer = setTimeout(() => setNotice(null), NOTICE_MS[notice.tone]);
    return () => clearTimeout(timer);
  }, [notice]);
  return frame && <Player frame={frame} notice={notice} />;
}

function download({ name, mediaType, text }: Extract<Update, { type: "file" }>): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: mediaType }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function Player({ frame, notice }: { frame: Frame; notice: Notice | null }): VNode {
  const { model } = useConnection();
  const machines = useMemo(() => partsWithMachines(model), [model]);
  const [selected, setSelected] = useState(machines[0] ?? 0);
  const [machinePart, setMachinePart] = useState(machines[0]);
  const [dialog, setDialog] = useState<"keys" | "left-out" | null>(null);
  const [theme, toggleTheme] = useTheme();
  useKeys(frame, { t: toggleTheme, "?": () => setDialog("keys") });

  function select(part: number): void {
    setSelected(part);
    if (machines.includes(part)) setMachinePart(part);
  }

  const header = useMemo(
    () => (
      <Header
        theme={theme}
        onTheme={toggleTheme}
        onKeys={() => setDialog("keys")}
        onNotSimulated={() => setDialog("left-out")}
      />
    ),
    [theme],
  );
  const arrangement = useMemo(() => chooseArrangement(model, { width: innerWidth, height: innerHeight }), [model]);
  const pause = frame.pausedBy && `Paused because ${describeBreakpoint(model, frame.pausedBy)}.`;
  return (
    <>
      {header}
      <Transport frame={frame} />
      <main class={`board ${arrangement}`}>
        <Diagram frame={frame} selected={selected} onSelect={select} />
        {machinePart !== undefined && (
          <Machine parts={machines} part={machinePart} frame={frame.machine} onSelect={select} />
        )}
        <Plots frame={frame} theme={theme} />
        <Controls frame={frame} selected={selected} onSelect={select} />
        <Trace trace={frame.trace} playing={frame.playing} />
      </main>
      <div class="notices" role="status">
        {notice ? <p class={notice.tone}>{notice.text}</p> : pause && <p>{pause}</p>}
      </div>
      {dialog === "keys" && <KeySheet onClose={() => setDialog(null)} />}
      {dialog === "left-out" && <NotSimulated onClose={() => setDialog(null)} />}
    </>
  );
}
