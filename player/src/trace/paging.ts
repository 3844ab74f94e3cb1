// Which stretch of the trace is listed, and where the list is scrolled to.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Focus, Frame } from "../../../web/src/view/index.ts";

type Page = Pick<Focus, "traceBefore" | "traceFrom">;
const FOLLOWING: Page = { traceBefore: null, traceFrom: null };

/** A row that stays in view once the run is at its time: this far from the top of the list, or else in the middle. */
interface Pin {
  index: number;
  t: number;
  offset?: number;
}

export interface Paging {
  list: RefObject<HTMLDivElement | null>;
  page: Page;
  follows: boolean;
  /** With nothing given, the list follows the current time again. */
  turnTo(page?: Partial<Page>): void;
  pin(row: Pin): void;
}

export function usePaging({ trace, now, epoch, playing, experiment }: Frame): Paging {
  const list = useRef<HTMLDivElement | null>(null);
  const [page, setPage] = useState(FOLLOWING);
  const [asked, setAsked] = useState<Pin | null>(null);
  const { rows, count } = trace;
  const follows = page === FOLLOWING;
  const isShortened = experiment.causes !== null;
  const pinned = asked?.t === now && asked.index < count && !playing ? asked : null;

  // A page holds still while the run plays on. Any other move of time brings the list along.
  useLayoutEffect(() => setPage(FOLLOWING), [epoch]);
  useLayoutEffect(() => {
    if (playing) setPage(FOLLOWING);
  }, [playing]);
  useLayoutEffect(() => {
    if (!playing) setPage(FOLLOWING);
  }, [now, count]);

  useLayoutEffect(() => () => setAsked((latest) => (latest === pinned ? null : latest)), [pinned]);
  // An instant may have more events than the list has rows.
  const isMissing = pinned !== null && trace.progress === null && !rows.some(({ index }) => index === pinned.index);
  useLayoutEffect(() => {
    if (isMissing && follows) setPage({ ...FOLLOWING, traceBefore: pinned.index + 1 });
  }, [isMissing, follows, pinned]);

  useLayoutEffect(() => {
    if (list.current) scroll(list.current, page, pinned);
  }, [rows[0]?.index, rows.at(-1)?.index, follows && count, pinned, isShortened]);

  return {
    list,
    page,
    follows,
    turnTo(wanted) {
      setAsked(null);
      setPage(wanted ? { ...FOLLOWING, ...wanted } : FOLLOWING);
    },
    pin: setAsked,
  };
}

function scroll(list: HTMLElement, page: Page, pinned: Pin | null): void {
  const row = list.querySelector<HTMLElement>(`[data-index="${pinned?.index}"]`);
  if (row && pinned) {
    list.scrollTop = row.offsetTop - (pinned.offset ?? Math.max(list.clientHeight - row.offsetHeight, 0) / 2);
    // Rows are reused, so the focus must follow its event. It is never taken from elsewhere: typing would become keys.
    if (list.contains(document.activeElement)) row.focus({ preventScroll: true });
  } else if (page !== FOLLOWING) {
    list.scrollTop = page.traceFrom === null ? list.scrollHeight : 0;
  } else {
    const latest = [...list.querySelectorAll<HTMLElement>(".row:not(.ahead)")].at(-1);
    if (latest?.parentElement?.nextElementSibling) list.scrollTop = latest.offsetTop - list.clientHeight * 0.6;
    else list.scrollTop = latest ? list.scrollHeight : 0;
  }
}
