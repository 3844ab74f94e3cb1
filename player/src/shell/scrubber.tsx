// The slider over what has run, with a mark at each error and each input.

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Frame, formatTime, roundLength, showsDays } from "../../../web/src/view/index.ts";
import { classes, useConnection } from "./context.ts";

const STOPS = 1000;

export function Scrubber({ frame }: { frame: Frame }): VNode {
  const { send } = useConnection();
  const { now, reached, end, status } = frame;
  const share = reached > 0 ? now / reached : 0;
  const failure = frame.experiment.outcome?.failure;
  const difference = frame.experiment.pinned?.difference;

  function scrub(slider: HTMLInputElement): void {
    if (reached === 0) slider.value = "0";
    const stop = slider.valueAsNumber;
    // Round times read better, and less than a pixel is never missed.
    const quantum = roundLength(reached / STOPS, end);
    const rounded = Math.round((reached * stop) / STOPS / quantum) * quantum;
    send({ type: "seek", t: stop === STOPS ? reached : Math.min(rounded, reached) });
  }

  return (
    <div class={classes("scrubber", showsDays(now, end) && "in-days")} style={{ "--now": share }}>
      <small aria-hidden="true">Time</small>
      <div class="track">
        <input
          type="range"
          aria-label="Time scrubber"
          aria-valuetext={formatTime(now, end)}
          title={`Scrub over what has run: 0 to ${formatTime(reached, end)} (Home goes to 0)\nErrors are marked above the line, and inputs below it.`}
          min={0}
          max={STOPS}
          value={Math.round(share * STOPS)}
          onInput={(event) => scrub(event.currentTarget)}
        />
        <div class="scrubber-marks" style={{ "--reached": String(Math.max(reached, 1)) }}>
          <Marks kind="error" name="Error" times={status.errorTimes} end={end} />
          <Marks kind="input" name="Input" times={status.inputTimes} end={end} />
          <Marks kind="error" name="Failure" times={failure && failure.t <= reached ? [failure.t] : []} end={end} />
          <Marks kind="difference" name="First difference" times={difference ? [difference.t] : []} end={end} />
        </div>
      </div>
    </div>
  );
}

/** The style places them, so that a run which only grows draws none of them again. */
function Marks({ kind, name, times, end }: { kind: string; name: string; times: number[]; end: number }): VNode {
  return useMemo(
    () => (
      <>
        {times.map((time) => (
          <span
            key={time}
            class={`${kind}-mark`}
            role="img"
            aria-label={`${name} at ${formatTime(time, end)}`}
            style={{ "--at": String(time) }}
          />
        ))}
      </>
    ),
    [times.join(), end],
  );
}
