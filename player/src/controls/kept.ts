// State that outlives its view. An editor's Run makes a new connection, and with it a new form.

import { useState } from "preact/hooks";
import { useConnection } from "../shell/context.ts";

const kept = new Map<string, unknown>();

/** Like `useState`. The model may have been edited in between, so the value should hold names and not positions. */
export function useKept<State>(name: string, first: State): [State, (state: State) => void] {
  const key = `${useConnection().model.system} ${name}`;
  const [, redraw] = useState({});
  const keep = (state: State): void => {
    kept.set(key, state);
    redraw({});
  };
  return [kept.has(key) ? (kept.get(key) as State) : first, keep];
}
