// State that lives outside the views, and the hook by which a view follows it.

import { useLayoutEffect, useState } from "preact/hooks";

export class Watched {
  private readonly listeners = new Set<() => void>();

  /** The result ends the subscription. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  protected changed(): void {
    for (const listener of this.listeners) listener();
  }
}

export function useWatched<State extends Watched>(state: State): State {
  const [, redraw] = useState({});
  useLayoutEffect(() => state.subscribe(() => redraw({})), [state]);
  return state;
}
