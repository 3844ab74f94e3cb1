// The diagram panel: the player's views, arranged for a column of an editor.

import { render, type VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Controls } from "../../../player/src/controls/controls.tsx";
import { Diagram } from "../../../player/src/diagram/diagram.tsx";
import { Findings } from "../../../player/src/experiments/findings.tsx";
import { Machine } from "../../../player/src/machine/machine.tsx";
import { Plots } from "../../../player/src/plots/plots.tsx";
import { ConnectionContext, classes } from "../../../player/src/shell/context.ts";
import { KeyList, NotSimulated } from "../../../player/src/shell/dialogs.tsx";
import { FileMenu, NotSimulatedButton } from "../../../player/src/shell/header.tsx";
import { Icon, IconButton } from "../../../player/src/shell/icons.tsx";
import { SHARED_KEYS, useKeys } from "../../../player/src/shell/keys.ts";
import { Notices } from "../../../player/src/shell/notices.tsx";
import { partsWithInputs, useSelection } from "../../../player/src/shell/parts.ts";
import { RunStatus } from "../../../player/src/shell/status.tsx";
import { Transport } from "../../../player/src/shell/transport.tsx";
import { useUpdates } from "../../../player/src/shell/updates.tsx";
import { Trace } from "../../../player/src/trace/trace.tsx";
import { WorldPanel } from "../../../player/src/world/panel.tsx";
import { View } from "../../../player/src/world/view.ts";
import type { Frame } from "../../../web/src/view/index.ts";
import type { Banner } from "../src/messages.ts";
import { extension, type RemoteConnection, useHost } from "./host.ts";
import { useEditorTheme } from "./theme.ts";

const STILL = { now: 0, epoch: -1, playing: false, parts: [], overview: [], flights: [], faults: null };

function Root(): VNode {
  const { connection, banner, platform, switchPlatform } = useHost();
  const hasSwitch = platform || connection?.model.platform.isOn || connection?.model.platform.isLeftOut;
  const platformSwitch = hasSwitch ? <PlatformSwitch isOn={platform} onChange={switchPlatform} /> : null;
  const theme = useEditorTheme();
  if (!connection) {
    // The switch stays in reach of a model that is refused only with it on.
    return (
      <>
        {platformSwitch && <header class="masthead">{platformSwitch}</header>}
        {banner ? <BannerLine banner={banner} /> : <p class="empty">Reading the model…</p>}
      </>
    );
  }
  return (
    <ConnectionContext.Provider value={connection}>
      <Workbench connection={connection} banner={banner} platformSwitch={platformSwitch} theme={theme} />
    </ConnectionContext.Provider>
  );
}

interface WorkbenchProps {
  connection: RemoteConnection;
  banner: Banner | null;
  platformSwitch: VNode | null;
  theme: string;
}

function Workbench({ connection, banner, platformSwitch, theme }: WorkbenchProps): VNode {
  const { model, run } = connection;
  const { frame, notice } = useUpdates();
  const { machines, selected, machinePart, select } = useSelection(model);
  const [wantsDrawer, setWantsDrawer] = useState(false);
  const [showsLeftOut, setShowsLeftOut] = useState(false);
  useLayoutEffect(() => {
    // A robot needs the room more.
    if (
      run !== null &&
      !model.hasWorld &&
      (model.hasNetwork || model.platform.isOn || partsWithInputs(model).length > 0)
    )
      setWantsDrawer(true);
  }, [run]);
  const [wantsTrace, setWantsTrace] = useState(false);
  const [hasSequence, showSequence] = useState(true);
  const hasCauses = Boolean(frame?.experiment.causes);
  useLayoutEffect(() => setWantsTrace((wanted) => wanted || hasCauses), [hasCauses]);
  const hasDrawer = wantsDrawer && frame !== null;

  function start(event: MouseEvent): void {
    // Space must then pause the run, and not press this again.
    (event.currentTarget as HTMLElement).blur();
    extension.postMessage({ type: "run" });
  }

  return (
    <>
      <header class="masthead">
        <button type="button" class={classes(!frame && "primary")} title="Run the model as it is now" onClick={start}>
          <Icon name="play" />
          Run
        </button>
        <IconButton
          icon="stop"
          label="Stop"
          disabled={run === null}
          onClick={() => extension.postMessage({ type: "stop" })}
        />
        {platformSwitch}
        <h1>{model.title || model.system}</h1>
        {frame && <RunStatus frame={frame} />}
        <NotSimulatedButton onClick={() => setShowsLeftOut(true)} />
        {frame && <FileMenu />}
        <IconButton
          icon="sequence"
          label="Trace and sequence diagram"
          disabled={!frame}
          pressed={wantsTrace}
          onClick={() => setWantsTrace(!wantsTrace)}
        />
        <IconButton
          icon="menu"
          label="Send, push, plots and keys"
          disabled={!frame}
          pressed={hasDrawer}
          onClick={() => setWantsDrawer(!wantsDrawer)}
        />
      </header>
      {frame && <Time frame={frame} />}
      {frame && <Findings frame={frame} />}
      {banner && <BannerLine banner={banner} />}
      <div class="room">
        <main class={classes("workbench", !frame && "stopped", hasDrawer && "with-drawer")}>
          {frame && wantsTrace && (
            <Trace frame={frame} revealed={null} hasSequence={hasSequence} onSequence={showSequence} />
          )}
          <div class="diagrams" hidden={frame !== null && wantsTrace}>
            {frame && model.hasWorld && <WorldPanel />}
            <Diagram frame={frame ?? STILL} selected={selected} onSelect={select} />
            {machinePart !== undefined && (
              <Machine parts={machines} part={machinePart} frame={frame?.machine ?? null} onSelect={select} />
            )}
          </div>
          {frame && (
            <div class="drawer" hidden={!hasDrawer}>
              <Controls frame={frame} selected={selected} onSelect={select} keys={KEYS} />
              <Plots frame={frame} theme={theme} />
            </div>
          )}
        </main>
      </div>
      {frame && <Notices frame={frame} notice={notice} />}
      {showsLeftOut && <NotSimulated onClose={() => setShowsLeftOut(false)} />}
    </>
  );
}

const KEYS = <KeyList groups={SHARED_KEYS} />;

function PlatformSwitch({ isOn, onChange }: { isOn: boolean; onChange(isOn: boolean): void }): VNode {
  return (
    <label class="platform-switch" title="Simulate execution time, CPUs, buses and faults, as `archec run` does">
      <input type="checkbox" checked={isOn} onChange={(event) => onChange(event.currentTarget.checked)} />
      Platform
    </label>
  );
}

function Time({ frame }: { frame: Frame }): VNode {
  useKeys(frame, {});
  return <Transport frame={frame} />;
}

function BannerLine({ banner: { tone, text, hasPlace } }: { banner: Banner }): VNode {
  return (
    <div class={`banner ${tone}`} role="status">
      <p>{text}</p>
      {hasPlace && (
        <button type="button" onClick={() => extension.postMessage({ type: "reveal" })}>
          Show
        </button>
      )}
    </div>
  );
}

window.archeWorldView = View;
render(<Root />, document.getElementById("panel") ?? document.body);
