// Changes to a text that keep its lines, so that an error's line is the one that was written.

interface Edit {
  from: number;
  to: number;
  text: string;
  /** Among those at one place. */
  order: number;
}

export interface Range {
  start: number;
  end: number;
}

export class Edits {
  private readonly edits: Edit[] = [];

  constructor(private readonly source: string) {}

  /** What is inserted first stands first. */
  insert(at: number, text: string): void {
    this.replace({ start: at, end: at }, text);
  }

  replace({ start, end }: Range, text: string): void {
    const breaks = this.source.slice(start, end).replace(/[^\n]+/g, "");
    this.edits.push({ from: start, to: end, text: text + breaks, order: this.edits.length });
  }

  /** What is wrapped first is outermost. */
  wrap({ start, end }: Range, before: string, after: string): void {
    this.insert(start, before);
    this.edits.push({ from: end, to: end, text: after, order: -this.edits.length });
  }

  apply(): string {
    const pieces: string[] = [];
    let copied = 0;
    const isReplacement = ({ from, to }: Edit): number => Number(to > from);
    this.edits.sort((a, b) => a.from - b.from || isReplacement(a) - isReplacement(b) || a.order - b.order);
    for (const { from, to, text } of this.edits) {
      pieces.push(this.source.slice(copied, from), text);
      copied = Math.max(copied, to);
    }
    return pieces.join("") + this.source.slice(copied);
  }
}
