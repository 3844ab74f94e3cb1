// A function's tokens, as Sucrase's parser sees them. It builds no tree.
import { parse } from "sucrase/dist/esm/parser/index.js";
import { IdentifierRole, isDeclaration } from "sucrase/dist/esm/parser/tokenizer/index.js";
import State from "sucrase/dist/esm/parser/tokenizer/state.js";
import { formatTokenType } from "sucrase/dist/esm/parser/tokenizer/types.js";
import { MOST_BRACKETS, MOST_TOKENS, tooDeep, tooLarge } from "./refusal.ts";

export interface Token {
  /** A keyword or a symbol is its own kind; others are "name", "string", "num" and so on. */
  kind: string;
  text: string;
  start: number;
  end: number;
  startsLine: boolean;
  isType: boolean;
  /** For a variable's name, as opposed to a property's. */
  role: "use" | "declaration" | undefined;
  /** The index of the bracket that it stands in; or -1. */
  opener: number;
  /** For an opening bracket, the index of the one that closes it. */
  closer: number | undefined;
}

export const END: Token = {
  kind: "eof",
  text: "",
  start: 0,
  end: 0,
  startsLine: true,
  isType: false,
  role: undefined,
  opener: -1,
  closer: undefined,
};

// Sucrase tries some brackets both as types and as values, so nested ones could take it for ever.
let rereadsLeft = 0;
const { restoreFromSnapshot } = State.prototype;
State.prototype.restoreFromSnapshot = function (this: State, snapshot): void {
  rereadsLeft -= this.tokens.length - snapshot.tokensLength;
  if (rereadsLeft < 0) throw tooDeep();
  restoreFromSnapshot.call(this, snapshot);
};

/** Every use of Sucrase's parser goes through this. */
export function withBoundedParser<T>(use: () => T): T {
  rereadsLeft = 2 * MOST_TOKENS;
  return use();
}

const OPENERS = new Set(["(", "[", "{", "${"]);
const CLOSERS = new Set([")", "]", "}"]);

export function tokenize(source: string): Token[] {
  const parsed = withBoundedParser(() => parse(source, false, true, false).tokens);
  if (parsed.length > MOST_TOKENS) throw tooLarge();
  const tokens: Token[] = [];
  const open: number[] = [];
  for (const next of parsed) {
    const { start, end, identifierRole, isType } = next;
    const kind = formatTokenType(next.type);
    const isUse = identifierRole === IdentifierRole.Access || identifierRole === IdentifierRole.ObjectShorthand;
    const closed = CLOSERS.has(kind) ? tokens[open.pop() ?? -1] : undefined;
    if (closed) closed.closer = tokens.length;
    tokens.push({
      kind,
      text: source.slice(start, end),
      start,
      end,
      startsLine: source.slice(tokens.at(-1)?.end, start).includes("\n"),
      isType,
      role: isUse ? "use" : isDeclaration(next) ? "declaration" : undefined,
      opener: open.at(-1) ?? -1,
      closer: undefined,
    });
    if (OPENERS.has(kind)) open.push(tokens.length - 1);
    // The function around the body has two of its own.
    if (open.length > MOST_BRACKETS + 2) throw tooDeep();
  }
  return tokens;
}

/** The indices of the tokens between a pair of brackets, split at their commas. */
export function listIn(tokens: Token[], opener: number): { first: number; last: number }[] {
  const closer = tokens[opener]?.closer ?? opener;
  const items: { first: number; last: number }[] = [];
  for (let first = opener + 1, at = first; at <= closer; at = (tokens[at]?.closer ?? at) + 1) {
    if (at < closer && (tokens[at]?.kind !== "," || tokens[at]?.isType)) continue;
    if (at > first) items.push({ first, last: at - 1 });
    first = at + 1;
  }
  return items;
}
