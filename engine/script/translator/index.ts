// Turns one body into JavaScript with the same lines, and says which names it uses. Lines count from 0.
import type { Function as FunctionNode } from "acorn";
import { findNames, isHarmless, isOnlyRead, type Name } from "./names.ts";
import type { PartData } from "./part_data.ts";
import { type PlainTree, plainTree } from "./plain_tree.ts";
import { findReach, type Reach } from "./reach.ts";
import { MOST_CHARACTERS, Refusal, tooDeep, tooLarge } from "./refusal.ts";
import { Rewriter } from "./rewrites.ts";
import { findFalsePowers } from "./slips.ts";
import { isAwait } from "./stepping.ts";
import { stripTypes } from "./strip.ts";
import { isFunction, memberName, parseSites } from "./tree.ts";

export interface Job {
  code: string;
  isGuard: boolean;
  hasResult: boolean;
  parameters: string[];
  data: PartData;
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
      names: (Use & { isDeclared: boolean; couldHold: boolean; isHarmless: boolean })[];
      /** Each `x` of a `self.x`; or "*" where `self` is used in any other way. */
      members: Use[];
      /** The line of each `^` that looks like a power. */
      falsePowers: number[];
      plain: PlainTree;
      reach: Reach;
    };

// A model may use these as names, but a JavaScript function cannot take them.
const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof var void while with yield`.split(/\s+/),
);

// No more are shown, and finding a line takes as long as the text.
const MOST_WARNINGS = 50;

function countLines(text: string): number {
  return text.split("\n").length - 1;
}

/** `uses` are in the order of the text. */
function firstUses(code: string, uses: Name[], nameOf: (use: Name) => string): Use[] {
  const lines = new Map<string, number>();
  let line = 0;
  let counted = 0;
  for (const use of uses) {
    if (lines.has(nameOf(use))) continue;
    line += countLines(code.slice(counted, use.node.start));
    counted = use.node.start;
    lines.set(nameOf(use), line);
  }
  return [...lines].map(([name, first]) => ({ name, line: first }));
}

function translateJavaScript(code: string, { hasResult, data }: Job): Translation {
  const sites = parseSites(code);
  const body = sites.find(({ node }) => isFunction(node))?.node as FunctionNode;
  const names = findNames(sites);
  const rewriter = new Rewriter(code, sites, names, body, hasResult, data);
  const rewritten = rewriter.rewrite();
  const isAsync = sites.some(({ node }) => isAwait(node));
  const variables = names.uses.filter(({ node }) => !RESERVED.has(node.name));
  const holders = new Set(variables.filter((use) => !isOnlyRead(use)).map(({ node }) => node.name));
  const helpers = [...rewriter.helpers].map((name) => ({ name, line: 0 }));
  const selves = variables.filter(({ node }) => node.name === "self");
  return {
    code: isAsync ? rewritten : rewritten.replace("async ", ""),
    isAsync,
    names: [...firstUses(code, variables, ({ node }) => node.name), ...helpers].map((use) => ({
      ...use,
      isDeclared: names.declared.has(use.name),
      couldHold: holders.has(use.name),
      isHarmless: isHarmless(use.name) || !names.mayBeGlobal.has(use.name),
    })),
    members: firstUses(code, selves, ({ parent }) => memberName(parent.node) ?? "*"),
    falsePowers: findFalsePowers(code, sites)
      .slice(0, MOST_WARNINGS)
      .map(({ node }) => countLines(code.slice(0, node.left.end))),
    plain: plainTree(code, body.body),
    reach: findReach(sites, names),
  };
}

function refusalOf(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  // Each JavaScript engine has its own words for it, and so has Acorn.
  if (/stack (overflow|size|space)|too much recursion/.test(String(error))) return tooDeep();
  if (!(error instanceof SyntaxError && "pos" in error && typeof error.pos === "number")) throw error;
  return new Refusal(error.message.replace(/ \(\d+:\d+\)$/, ""), error.pos);
}

function translate(job: Job): Translation {
  const parameters = job.parameters.map((name, index) => (RESERVED.has(name) ? `$${index}` : name));
  const opening = `(async function (${parameters.join(", ")}) {${job.isGuard ? "return (" : ""}`;
  const source = `${opening}${job.code}\n${job.isGuard ? ")" : ""}})`;
  let stripped: string | undefined;
  try {
    if (job.code.length > MOST_CHARACTERS) throw tooLarge();
    stripped = stripTypes(source, job.isGuard);
    return translateJavaScript(stripped, job);
  } catch (error) {
    const { message, at } = refusalOf(error);
    // Stripping keeps only the lines, and the translator's own refusals are about a whole line.
    const isExact = stripped === undefined && error instanceof SyntaxError;
    const before = (stripped ?? source).slice(opening.length, Math.max(opening.length, at));
    const column = isExact ? before.length - before.lastIndexOf("\n") - 1 : -1;
    return { error: { line: countLines(before), column, message } };
  }
}

export default function translateJson(job: string): string {
  return JSON.stringify(translate(JSON.parse(job)));
}
