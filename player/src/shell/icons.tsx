// The icons, drawn on a 20 by 20 grid, and the button that carries one.

import type { VNode } from "preact";
import { classes } from "./context.ts";

const OUTLINES = {
  play: "M6.5 4v12l9.5-6z",
  pause: "M5.5 4.5h2.5v11H5.5zM12 4.5h2.5v11H12z",
  stop: "M5.5 5.5h9v9h-9z",
  menu: "M3.5 5.5h13M3.5 10h13M3.5 14.5h13",
  next: "M5 5v10l7.5-5zM15.5 4.5v11",
  forward: "M8 5l5 5-5 5",
  back: "M12 5l-5 5 5 5",
  rush: "M3 5.5v9l6.5-4.5zM10.5 5.5v9l6.5-4.5z",
  reset: "M4.3 8A6 6 0 1 1 4.5 12.5M4 3.8V8h4.2",
  plus: "M10 4.5v11M4.5 10h11",
  minus: "M4.5 10h11",
  fit: "M3.5 7.5v-4h4M12.5 3.5h4v4M16.5 12.5v4h-4M7.5 16.5h-4v-4",
  expand: "M11.5 4H16v4.5M16 4l-4.5 4.5M8.5 16H4v-4.5M4 16l4.5-4.5",
  shrink: "M16 8.5h-4.5V4M11.5 8.5l5-5M4 11.5h4.5V16M8.5 11.5l-5 5",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  sun: "M10 7a3 3 0 1 0 0 6 3 3 0 0 0 0-6M10 2.5V4M10 16v1.5M2.5 10H4M16 10h1.5M4.7 4.7l1 1M14.3 14.3l1 1M4.7 15.3l1-1M14.3 5.7l1-1",
  moon: "M16.3 11.8A6.6 6.6 0 0 1 8.2 3.7a6.6 6.6 0 1 0 8.1 8.1",
  help: "M7.3 7.5a2.8 2.8 0 1 1 4.3 2.4c-1 .6-1.6 1.1-1.6 2.3M10 15.3v.1",
  save: "M10 3.5v9M6.5 9l3.5 3.5L13.5 9M4 14v2.5h12V14",
  plot: "M3 13l4-6 4 7 3-8 3 4",
  sequence: "M5 3v14M15 3v14M5 7l10 2.5M15 12L5 14.5",
  pin: "M7 3.5h6M8 3.5V9l-2.5 3h9L12 9V3.5M10 12v5",
  warning: "M10 3.5l7 12.5H3zM10 8.5v3.2M10 13.9v.1",
};
const FILLED = new Set<IconName>(["play", "pause", "stop", "next", "rush"]);

export type IconName = keyof typeof OUTLINES;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={classes("icon", FILLED.has(name) && "filled")} viewBox="0 0 20 20" aria-hidden="true">
      <path d={OUTLINES[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  shortcut?: string;
  disabled?: boolean;
  pressed?: boolean;
  onClick(): void;
}

/** A disabled one keeps the focus, so that stepping to the end does not strand the keyboard. */
export function IconButton({ icon, label, shortcut, disabled, pressed, onClick }: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      aria-disabled={disabled}
      aria-pressed={pressed}
      title={shortcut ? `${label} (${shortcut})` : label}
      onClick={() => disabled || onClick()}
    >
      <Icon name={icon} />
    </button>
  );
}
