// Turns one body into JavaScript with the same lines, and says which names it uses. Lines count from 0.
import { transform } from "sucrase";
import { findLastCalls } from "./last_calls.ts";
import { countLines, END, type Token, tokenize } from "./tokens.ts";

export interface Job {
  code: string;
  isGuard: boolean;
  hasResult: boolean;
  parameters: string[];
}

interface Use {
  name: string;
  line: number;
}

interface Problem {
  line: number;
  /** In UTF-16 units; -1 when it is not known. */
  column: number;
  message: string;
}

export type Translation =
  | { error: Problem }
  | {
      /** A function expression. */
      code: string;
      isAsync: boolean;
      /** The variables that it uses, each at its first use. `couldHold` says that it might store something in one. */
      names: (Use & { isDeclared: boolean; couldHold: boolean })[];
      /** Each `x` of a `self.x`; or "*" where `self` is used in any other way. */
      members: Use[];
    };

// A model may use these as names, but a JavaScript function cannot take them.
const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof var void while with yield`.split(/\s+/),
);

class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

function refusalAt(token: Token, message: string): Refusal {
  return new Refusal({ line: token.line, column: -1, message });
}

/** The index of the brace that opens the function. */
function bodyOf(tokens: Token[]): number {
  return tokens.findIndex((token) => token.kind === "{");
}

function checkTypeScript(tokens: Token[], isGuard: boolean): void {
  const closer = tokens[bodyOf(tokens) + (isGuard ? 2 : 0)]?.closer ?? 0;
  if (closer < tokens.length - (isGuard ? 4 : 3)) {
    throw refusalAt(tokens[closer] ?? END, "this bracket closes nothing; remove it");
  }
  tokens.forEach((token, index) => {
    const next = tokens[index + 1] ?? END;
    // Sucrase would drop a namespace, with any code in it.
    if (token.isType && (token.text === "namespace" || token.text === "module") && next.kind === "name") {
      throw refusalAt(token, "a namespace cannot stand inside a body; use an object");
    }
    if (token.kind === "import" || token.kind === "export") {
      throw refusalAt(token, `a body cannot \`${token.kind}\`; share code through the component's functions`);
    }
  });
}

function stripTypes(job: Job): string {
  const parameters = job.parameters.map((name, index) => (RESERVED.has(name) ? `$${index}` : name));
  const opening = `(async function (${parameters.join(", ")}) {${job.isGuard ? "return (" : ""}`;
  const source = `${opening}${job.code}\n${job.isGuard ? ")" : ""}})`;
  try {
    checkTypeScript(tokenize(source, true), job.isGuard);
    return transform(source, { transforms: ["typescript"], disableESTransforms: true, keepUnusedImports: true }).code;
  } catch (error) {
    if (!(error instanceof SyntaxError && "pos" in error && typeof error.pos === "number")) throw error;
    const before = source.slice(opening.length, Math.max(opening.length, error.pos));
    const column = before.length - before.lastIndexOf("\n") - 1;
    throw new Refusal({ line: countLines(before), column, message: error.message.replace(/ \(\d+:\d+\)$/, "") });
  }
}

/** Sucrase lets through much that JavaScript refuses, such as a name declared twice. This runs none of the code. */
function checkJavaScript(code: string): void {
  try {
    // biome-ignore lint/security/noGlobalEval: the text is one function expression, which is never called.
    globalThis.eval(`"use strict";${code}`);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const line = "lineNumber" in error ? Number(error.lineNumber) - 1 : 0;
    throw new Refusal({ line, column: -1, message: error.message });
  }
}

function firstUses(uses: Use[]): Use[] {
  const lines = new Map<string, number>();
  for (const { name, line } of uses) lines.set(name, lines.get(name) ?? line);
  return [...lines].map(([name, line]) => ({ name, line }));
}

/** Whether a global, used as it is here, is only read: `Math.abs(x)`, `Math.PI`, `new Map`, `Number(x)`, `NaN`. */
function isOnlyRead(tokens: Token[], index: number): boolean {
  const at = (step: number): Token => tokens[index + step] ?? END;
  if (["globalThis", "Function", "eval"].includes(at(0).text)) return false;
  if (["undefined", "NaN", "Infinity"].includes(at(0).text) || at(1).kind === "(") return true;
  if (at(1).kind !== ".") return ["new", "instanceof", "extends"].includes(at(-1).kind);
  return (
    at(3).kind === "(" ||
    (at(0).text === "Math" && at(2).text in Math) ||
    (at(0).text === "Number" && at(2).text in Number)
  );
}

/** The index of each one's `{`. A method may be called `catch` too, but no `try` block comes before that. */
function findCatchBlocks(tokens: Token[]): number[] {
  return tokens.flatMap((token, index) => {
    const after = (tokens[index + 1]?.closer ?? tokens.length) + 1;
    if (token.kind !== "try" || tokens[after]?.kind !== "catch") return [];
    return tokens[after + 1]?.kind === "(" ? (tokens[after + 1]?.closer ?? 0) + 1 : after + 1;
  });
}

/** The loops before which another statement could stand. Where there is a `do`, a `while` may be its end. */
function findFreeLoops(tokens: Token[]): Token[] {
  const keywords = tokens.some(({ kind }) => kind === "do") ? ["for", "do"] : ["for", "while"];
  return tokens.filter(
    ({ kind }, at) => keywords.includes(kind) && [";", "{", "}"].includes(tokens[at - 1]?.kind ?? ""),
  );
}

function translate(job: Job): Translation {
  const stripped = stripTypes(job);
  checkJavaScript(stripped);
  const tokens = tokenize(stripped, false);
  const declared = new Set(tokens.filter(({ role }) => role === "declaration").map(({ text }) => text));
  const lastCalls = new Set(job.hasResult ? [] : findLastCalls(tokens, bodyOf(tokens)));
  const isAsync = tokens.some(({ kind, text }) => kind === "name" && text === "await");
  const names: Use[] = [];
  const members: Use[] = [];
  const catchBlocks = new Set(findCatchBlocks(tokens));
  const loops = new Set(findFreeLoops(tokens));
  const holders = new Set<string>();
  let code = "";
  let copied = 0;
  tokens.forEach((token, index) => {
    const { text, line } = token;
    const replace = (replacement: string, name: string): void => {
      code += stripped.slice(copied, token.start) + replacement;
      copied = token.start + text.length;
      names.push({ name, line });
    };
    if (token.role === "use" && !RESERVED.has(text)) names.push({ name: text, line });
    if (token.role === "use" && !isOnlyRead(tokens, index)) holders.add(text);
    if (token.role === "use" && text === "self") {
      const isMember = [".", "?."].includes(tokens[index + 1]?.kind ?? "");
      members.push({ name: isMember ? (tokens[index + 2] ?? END).text : "*", line });
    }
    if (lastCalls.has(token) && !declared.has(text)) replace(`$${text}`, `$${text}`);
    // Such a `wait` need not keep its place, for the error about one that is never awaited.
    const isAwaited = token.role === "use" && text === "wait" && tokens[index - 1]?.text === "await";
    if (isAwaited && !declared.has(text) && !job.parameters.includes(text)) replace("$wait", "$wait");
    // Only an Error knows where it came from, and anything may be thrown.
    const makesError = tokens[index + 1]?.kind === "new" && tokens[index + 2]?.text.endsWith("Error");
    if (token.kind === "throw" && !makesError) replace("throw $throwing(),", "$throwing");
    // QuickJS puts an interrupted loop on the line of the last code before it.
    if (loops.has(token)) replace(`NaN;${text}`, "NaN");
    if (catchBlocks.has(index)) replace("{$caught();", "$caught");
  });
  code += stripped.slice(copied);
  return {
    code: isAsync ? code : code.replace("async ", ""),
    isAsync,
    names: firstUses(names).map((use) => ({
      ...use,
      isDeclared: declared.has(use.name),
      couldHold: holders.has(use.name),
    })),
    members: firstUses(members),
  };
}

export default function translateJson(job: string): string {
  try {
    return JSON.stringify(translate(JSON.parse(job)));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return JSON.stringify({ error: error.problem });
  }
}
