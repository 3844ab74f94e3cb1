// Takes the types out of a function. Sucrase does it, once the things that it would treat otherwise than tsc are
// rewritten or refused.
import { transform } from "sucrase";
import { Edits } from "./edits.ts";
import { rewriteEnums } from "./enums.ts";
import { Refusal } from "./refusal.ts";
import { END, listIn, type Token, tokenize, withBoundedParser } from "./tokens.ts";

/** The text must be one function, whatever brackets the body has. */
function checkBrackets(tokens: Token[], isGuard: boolean): void {
  const body = tokens.findIndex((token) => token.kind === "{");
  const closer = tokens[body + (isGuard ? 2 : 0)]?.closer ?? 0;
  if (closer < tokens.length - (isGuard ? 4 : 3))
    throw new Refusal("this bracket closes nothing; remove it", tokens[closer]?.start);
}

/** QuickJS has none of these, and Sucrase would drop a namespace, with any code in it. */
function whyUnsupported({ kind, text, isType, role }: Token, next: Token): string | undefined {
  if (kind === "import" || kind === "export")
    return `a body cannot \`${kind}\`; share code through the component's functions`;
  if (kind === "@") return "a body cannot use decorators; call the function on the class or the method instead";
  if (next.startsLine) return undefined;
  if (isType && (text === "namespace" || text === "module") && next.kind === "name")
    return "a namespace cannot stand inside a body; use an object";
  if (text === "using" && next.role === "declaration") return "a body cannot use `using`; write `try` and `finally`";
  if (text === "accessor" && !isType && !role && (next.kind === "#" || (next.kind === "name" && !next.isType)))
    return "a body cannot use `accessor`; write a field, or `get` and `set`";
  return undefined;
}

const MODIFIERS = new Set(["public", "protected", "private", "readonly", "override"]);
const TYPES_THAT_END_A_STATEMENT = new Set(["as", "satisfies", "type", "interface", "declare", "function"]);

/** A line that begins with a bracket does not go on from a type, but it would from the value that the type follows. */
function keepStatementsApart(tokens: Token[], edits: Edits): void {
  let firstOfType = END;
  tokens.forEach((token, index) => {
    const before = tokens[index - 1] ?? END;
    if (token.isType && !before.isType) firstOfType = token;
    if (token.isType || !before.isType || !TYPES_THAT_END_A_STATEMENT.has(firstOfType.text)) return;
    const isDeclaration = firstOfType.text !== "as" && firstOfType.text !== "satisfies";
    // A declaration takes the first semicolon for its own.
    if (isDeclaration) edits.insert(token.start, ";;");
    else if (token.startsLine && ["(", "[", "`"].includes(token.kind)) edits.insert(token.start, ";");
  });
}

/** Likewise `x = 1`, then `private *f() {}` on the next line. */
function keepMembersApart(tokens: Token[], edits: Edits): void {
  tokens.forEach(({ kind, start, startsLine, opener }, index) => {
    const isInClass = MODIFIERS.has(kind) && startsLine && tokens[opener]?.kind === "{" && !tokens[opener].isType;
    const before = tokens[index - 1] ?? END;
    if (isInClass && before.text !== "static" && !MODIFIERS.has(before.kind)) edits.insert(start, ";");
  });
}

/** Without its `<T>`, `return <T>` at the end of a line would return nothing. */
function keepOperandsJoined(tokens: Token[], edits: Edits): void {
  tokens.forEach(({ kind, isType, start, startsLine }, index) => {
    const followsKeyword = ["return", "throw", "yield"].includes(tokens[index - 1]?.kind ?? "");
    if (kind === "<" && isType && !startsLine && followsKeyword) edits.insert(start, " 0?0:");
  });
}

/** tsc declares a constructor's `private x` as the class's first field, which sets the order of its keys. */
function declareParameterProperties(tokens: Token[], edits: Edits): void {
  tokens.forEach(({ text, opener }, index) => {
    if (text !== "constructor" || tokens[index + 1]?.kind !== "(") return;
    for (const { first, last } of listIn(tokens, index + 1)) {
      const name = tokens.slice(first + 1, last + 1).find(({ role }) => role === "declaration");
      if (name && MODIFIERS.has(tokens[first]?.kind ?? "")) edits.insert(tokens[opener]?.end ?? 0, `${name.text};`);
    }
  });
}

export function stripTypes(source: string, isGuard: boolean): string {
  const tokens = tokenize(source);
  checkBrackets(tokens, isGuard);
  tokens.forEach((token, index) => {
    const why = whyUnsupported(token, tokens[index + 1] ?? END);
    if (why) throw new Refusal(why, token.start);
  });
  const edits = new Edits(source);
  keepStatementsApart(tokens, edits);
  keepMembersApart(tokens, edits);
  keepOperandsJoined(tokens, edits);
  declareParameterProperties(tokens, edits);
  rewriteEnums(tokens, edits);
  const options = { disableESTransforms: true, keepUnusedImports: true };
  return withBoundedParser(() => transform(edits.apply(), { transforms: ["typescript"], ...options }).code);
}
