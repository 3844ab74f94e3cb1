// A function's tokens, as Sucrase's parser sees them. It builds no tree.
import { parse } from "sucrase/dist/esm/parser/index.js";
import { IdentifierRole, isDeclaration } from "sucrase/dist/esm/parser/tokenizer/index.js";
import { formatTokenType } from "sucrase/dist/esm/parser/tokenizer/types.js";

export interface Token {
  /** A keyword or a symbol is its own kind; others are "name", "string", "num" and so on. */
  kind: string;
  text: string;
  start: number;
  line: number;
  startsLine: boolean;
  isType: boolean;
  /** For a variable's name, as opposed to a property's. */
  role: "use" | "declaration" | undefined;
  /** For an opening bracket, the index of the one that closes it. */
  closer: number | undefined;
}

export const END: Token = {
  kind: "eof",
  text: "",
  start: 0,
  line: 0,
  startsLine: true,
  isType: false,
  role: undefined,
  closer: undefined,
};

export function countLines(text: string): number {
  return text.split("\n").length - 1;
}

export function tokenize(source: string, isTypeScript: boolean): Token[] {
  const open: Token[] = [];
  let line = 0;
  let previous = { start: 0, end: 0 };
  return parse(source, false, isTypeScript, false).tokens.map((parsed, index) => {
    const { start, end, identifierRole, isType } = parsed;
    line += countLines(source.slice(previous.start, start));
    const kind = formatTokenType(parsed.type);
    const startsLine = source.slice(previous.end, start).includes("\n");
    const token: Token = { ...END, kind, text: source.slice(start, end), start, line, startsLine, isType };
    if (identifierRole === IdentifierRole.Access || identifierRole === IdentifierRole.ObjectShorthand)
      token.role = "use";
    if (isDeclaration(parsed)) token.role = "declaration";
    if (["(", "[", "{", "${"].includes(kind)) open.push(token);
    const opener = [")", "]", "}"].includes(kind) ? open.pop() : undefined;
    if (opener) opener.closer = index;
    previous = parsed;
    return token;
  });
}
