// Names and numbers in little room: a name gives way, and a number never does.

import type { VNode } from "preact";
import { classes } from "./context.ts";

/** It is shortened from the front, since the end of a path tells most. */
export function Name({ text, class: kind }: { text: string; class?: string }): VNode {
  return (
    <span class={classes("name-tail", kind)} title={text}>
      <bdi>{text}</bdi>
    </span>
  );
}

/** A value as text. A number, with its unit if it has one, is neither cut nor broken. */
export function ValueText({ text, class: kind }: { text: string; class?: string }): VNode {
  const isNumber = /^-?\d[\d.e+-]{0,24}( \S{1,2})?$/.test(text);
  return (
    <span class={classes(kind, isNumber && "unbroken")} title={isNumber ? undefined : text}>
      {text}
    </span>
  );
}

/** A sentence that may wrap anywhere but in a number. */
export function Sentence({ text }: { text: string }): VNode {
  const pieces = text.split(/(-?\d[\d.e+-]{0,24})/);
  return <>{pieces.map((piece, index) => (index % 2 === 1 ? <span class="unbroken">{piece}</span> : piece))}</>;
}
