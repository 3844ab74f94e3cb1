// The fenced blocks of the docs, and what a `console` block promises.
import { expect } from "vitest";
import { archec } from "../support/archec.ts";

export interface Block {
  language: string;
  text: string;
  line: number;
}

export function blocksOf(markdown: string): Block[] {
  return [...markdown.matchAll(/^(`{3,})(\w*)\n([\s\S]*?)^\1$/gm)].map((match) => ({
    language: match[2] ?? "",
    text: match[3] ?? "",
    line: markdown.slice(0, match.index).split("\n").length,
  }));
}

export const wordsOf = (command: string): string[] =>
  [...command.matchAll(/'([^']*)'|(\S+)/g)].map((match) => match[1] ?? match[2] ?? "");

const unpadded = (text: string): string => text.replace(/^ +/gm, "").trim();

/** Each `$ archec` command must print what stands under it, where a line of `...` is any number of lines. */
export function expectTranscript(transcript: string, folderFor: (model: string) => string): void {
  for (const [, command = "", shown = ""] of transcript.matchAll(/^\$ archec (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
    const args = wordsOf(command);
    const { stdout, stderr } = archec(args, { cwd: folderFor(args.find((word) => word.endsWith(".arche")) ?? "") });
    const pieces = unpadded(shown).split(/^\.\.\.$\n?/m);
    const pattern = pieces.map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("(?:.*\n)*?.*");
    expect(unpadded(stderr + stdout), command).toMatch(new RegExp(`^${pattern}$`));
  }
}
