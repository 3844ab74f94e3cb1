// What every view shares, and the hooks that reach it.

import { createContext, type RefObject } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Connection, Focus } from "../../../web/src/view/index.ts";
import type { Size } from "../layout/types.ts";

export const ConnectionContext = createContext<Connection | null>(null);

export function useConnection(): Connection {
  const connection = useContext(ConnectionContext);
  if (!connection) throw new Error("a view needs a connection around it");
  return connection;
}

/** Tells the session what this view has on screen, whenever that changes. */
export function useFocus(focus: Partial<Focus>): void {
  const connection = useConnection();
  useLayoutEffect(() => connection.send({ type: "focus", focus }), [connection, JSON.stringify(focus)]);
}

/** The size of the element that gets the ref: null until it has one. */
export function useSize<Target extends HTMLElement>(): [RefObject<Target | null>, Size | null] {
  const ref = useRef<Target | null>(null);
  const [size, setSize] = useState<Size | null>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = (): void => {
      const { clientWidth: width, clientHeight: height } = element;
      if (width === 0) return;
      setSize((old) => (old?.width === width && old.height === height ? old : { width, height }));
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

/** Calls `dismiss` on Escape, or on a press or focus outside the element that gets the ref. */
export function useDismiss<Target extends HTMLElement>(open: boolean, dismiss: () => void): RefObject<Target | null> {
  const ref = useRef<Target | null>(null);
  useEffect(() => {
    if (!open) return;
    const outside = (event: Event): void => {
      if (!ref.current?.contains(event.target as Node)) dismiss();
    };
    const onKey = (event: KeyboardEvent): void => {
      if (event.key === "Escape") dismiss();
    };
    const listening = new AbortController();
    document.addEventListener("pointerdown", outside, listening);
    document.addEventListener("focusin", outside, listening);
    document.addEventListener("keydown", onKey, listening);
    return () => listening.abort();
  }, [open]);
  return ref;
}

export function classes(...names: (string | false | null | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}
