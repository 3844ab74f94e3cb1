// Lets a frame through only once the last one was drawn, so that a slow or hidden panel builds up no backlog.

import { type Frame, MAX_FLIGHTS } from "../../../../web/src/view/index.ts";

export class FrameGate {
  private isOpen = true;
  private held: Frame | null = null;

  constructor(private readonly send: (frame: Frame) => void) {}

  offer(frame: Frame): void {
    this.held = this.held?.epoch === frame.epoch ? withFlightsOf(this.held, frame) : frame;
    if (this.isOpen) this.open();
  }

  open(): void {
    const { held } = this;
    this.isOpen = held === null;
    this.held = null;
    if (held) this.send(held);
  }
}

/** A message that was sent and arrived during a skipped frame still gets its dot. */
function withFlightsOf(skipped: Frame, frame: Frame): Frame {
  const unseen = skipped.flights.filter(({ fresh }) => fresh);
  const known = new Set(unseen.map(({ index }) => index));
  const flights = [...unseen, ...frame.flights.filter(({ index }) => !known.has(index))];
  return { ...frame, flights: flights.slice(-MAX_FLIGHTS) };
}
