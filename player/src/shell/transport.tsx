// The controls of time: play, the steps, the scrubber, the speed and the pace.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  decimal,
  type Frame,
  formatDays,
  formatDuration,
  formatTime,
  PACES,
  type Pace,
  parseDuration,
  showsDays,
  WHOLE_RUN_SECONDS,
} from "../../../web/src/view/index.ts";
import { classes, useConnection } from "./context.ts";
import { Icon, IconButton } from "./icons.tsx";
import { Choice } from "./panel.tsx";
import { Scrubber } from "./scrubber.tsx";
import { SPEEDS, speedStop } from "./speed.ts";

export function Transport({ frame }: { frame: Frame }): VNode {
  const { send } = useConnection();
  const { playing, finished, now } = frame;
  const step = formatDuration(frame.stepSize, frame.end);
  return (
    <section class="transport" aria-label="Time">
      <div class="transport-buttons">
        <button
          type="button"
          class="primary play"
          title={`${playing ? "Pause" : "Play"} (space)`}
          onClick={() => send({ type: playing ? "pause" : "play" })}
        >
          <Icon name={playing ? "pause" : "play"} />
          <span>{playing ? "Pause" : "Play"}</span>
        </button>
        <IconButton
          icon="next"
          label="Step to the next event"
          shortcut="→"
          disabled={finished}
          onClick={() => send({ type: "step" })}
        />
        <IconButton
          icon="rush"
          label="Run to the end"
          shortcut="End"
          disabled={finished}
          onClick={() => send({ type: "rush" })}
        />
        <IconButton icon="reset" label="Reset" shortcut="R" onClick={() => send({ type: "reset" })} />
      </div>
      <div class="stepper">
        <IconButton
          icon="back"
          label={`Step back by ${step}`}
          shortcut="←"
          disabled={now === 0}
          onClick={() => send({ type: "stepFixed", direction: -1 })}
        />
        <StepSize shown={step} />
        <IconButton
          icon="forward"
          label={`Step forward by ${step}`}
          shortcut="Shift+→"
          disabled={finished}
          onClick={() => send({ type: "stepFixed", direction: 1 })}
        />
      </div>
      <div class="clock">
        <span role="timer" aria-label="Current time">
          {clockText(frame)}
        </span>
        {!frame.endless && <small>of {formatDuration(frame.end)}</small>}
      </div>
      <Scrubber frame={frame} />
      <Speed frame={frame} />
      <PacePicker frame={frame} />
    </section>
  );
}

/** While playing, a fixed number of digits: as many as can be seen to change. */
function clockText({ now, end, playing, pace }: Frame): string {
  if (!playing) return formatTime(now, end);
  const places = now < 1e9 ? 6 : 9;
  const decimals = Math.min(Math.max(places + 2 - Math.floor(Math.log10(pace.ns)), 3), places);
  const quantum = 10 ** (places - decimals);
  if (showsDays(now, end)) return formatDays(BigInt(now) - (BigInt(now) % BigInt(quantum)), decimals);
  return `${decimal(now - (now % quantum), places, decimals)} ${places === 6 ? "ms" : "s"}`;
}

function StepSize({ shown }: { shown: string }): VNode {
  const { send } = useConnection();
  const [draft, setDraft] = useState<string | null>(null);
  const invalid = draft !== null && !((parseDuration(draft) ?? 0) > 0);

  function edit(text: string): void {
    setDraft(text);
    const size = parseDuration(text) ?? 0;
    if (size > 0) send({ type: "stepSize", ns: size });
  }

  return (
    <input
      type="text"
      aria-label="Step size"
      aria-invalid={invalid}
      title="How far a fixed step goes, such as 20 ms"
      autocomplete="off"
      spellcheck={false}
      value={draft ?? shown}
      onInput={(event) => edit(event.currentTarget.value)}
      onBlur={() => setDraft(null)}
      onKeyDown={(event) => event.key === "Enter" && !invalid && event.currentTarget.blur()}
    />
  );
}

const PACE_NAMES: Record<Pace, string> = {
  model: "Model's pace",
  real: "Real time",
  whole: `Whole run in ${WHOLE_RUN_SECONDS} s`,
};

function PacePicker({ frame: { pace, end, endless } }: { frame: Frame }): VNode {
  const { send } = useConnection();
  const offered = PACES.filter((name) => name !== "whole" || !endless || name === pace.name);
  return (
    <div class="pace" title={`At 1×, a second shows ${formatDuration(pace.ns, end)}`}>
      <Choice
        label="Pace"
        options={offered.map((name, place) => [place, PACE_NAMES[name]])}
        value={offered.indexOf(pace.name)}
        onChange={(place) => send({ type: "pace", pace: offered[place] ?? "model" })}
      />
    </div>
  );
}

function Speed({ frame }: { frame: Frame }): VNode {
  const { send, model } = useConnection();
  const { speed, lagging, rushing, end } = frame;
  const { ns, name } = frame.pace;
  const reason = name === "model" ? model.pace.reason : PACE_NAMES[name].toLowerCase();
  const rate = `${speed}× shows ${formatDuration(ns * speed, end)} a second`;
  const behind = lagging ? "\nThis machine cannot keep up, so the run is slower." : "";
  const title = `${rate}. 1× is ${formatDuration(ns, end)}: ${reason}. (+ and −)${behind}`;
  const stop = speedStop(speed);
  return (
    <div class={classes("speed", lagging && "lagging")} title={title} style={{ "--now": stop / (SPEEDS.length - 1) }}>
      <small aria-hidden="true">Speed</small>
      <input
        type="range"
        aria-label="Speed"
        aria-valuetext={rate}
        title={title}
        min={0}
        max={SPEEDS.length - 1}
        value={stop}
        onInput={(event) => send({ type: "speed", speed: SPEEDS[event.currentTarget.valueAsNumber] ?? 1 })}
      />
      <span>{rushing ? "max" : `${Number(speed.toPrecision(2))}×`}</span>
    </div>
  );
}
