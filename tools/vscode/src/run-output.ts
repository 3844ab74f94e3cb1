// The Arche Simulation output. A run may never end, so only its latest text is kept.

import type { OutputChannel } from "vscode";

export const MOST_CHARACTERS = 8_000_000;
const KEPT_CHARACTERS = MOST_CHARACTERS / 4;

export class RunOutput {
  private text = "";

  constructor(private readonly channel: Pick<OutputChannel, "append" | "clear" | "replace" | "show">) {}

  begin(): void {
    this.text = "";
    this.channel.clear();
    this.channel.show(true);
  }

  /** `lines` ends with a line end. */
  append(lines: string): void {
    this.text += lines;
    if (this.text.length <= MOST_CHARACTERS) {
      this.channel.append(lines);
      return;
    }
    const latest = this.text.slice(this.text.indexOf("\n", this.text.length - KEPT_CHARACTERS) + 1);
    this.text = `── Earlier lines were dropped; archec sim prints a whole trace\n${latest}`;
    this.channel.replace(this.text);
  }
}
