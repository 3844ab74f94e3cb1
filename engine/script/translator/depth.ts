// Makes a body's own functions count how deep they are, for prelude/stack.ts. A function takes its levels when it is
// called, and gives them back when it ends or first pauses.
import type { AnyNode, Function as FunctionNode } from "acorn";
import type { Edits } from "./edits.ts";
import { isFunction, isNamed, memberName, type Site } from "./tree.ts";

// A call through one of these built-ins takes so many more levels of stack.
const CALLING_BACK = new Map([
  ...`every filter find findIndex findLast findLastIndex flatMap forEach from map reduce reduceRight some apply`
    .split(" ")
    .map((name) => [name, 2] as const),
  ...["parse", "stringify", "replace", "replaceAll"].map((name) => [name, 4] as const),
  ...["sort", "toSorted"].map((name) => [name, 7] as const),
]);

const pauses = ({ async, generator }: FunctionNode): boolean => async || generator;

/** What a call adds to the levels of the function that makes it; or nothing, if it cannot lead back there. */
function levelsOfCall(node: AnyNode): number | undefined {
  if (node.type === "NewExpression" || node.type === "TaggedTemplateExpression") return 0;
  if (node.type !== "CallExpression") return undefined;
  const { callee } = node;
  if (callee.type === "MemberExpression" && isNamed(callee.object, "Math")) return undefined;
  return CALLING_BACK.get(memberName(callee) ?? "") ?? 0;
}

export class DepthCounter {
  private readonly levels = new Map<FunctionNode, number>();

  /** The body itself is counted by whatever calls it. */
  constructor(sites: Site[], body: FunctionNode) {
    for (const { node, owner } of sites) {
      const more = levelsOfCall(node);
      if (owner && more !== undefined)
        this.levels.set(owner, Math.max(this.levels.get(owner) ?? 0, more + (pauses(owner) ? 2 : 1)));
      const isAccessor = "kind" in node && (node.kind === "get" || node.kind === "set");
      if (isAccessor) this.levels.set(node.value as FunctionNode, 1);
    }
    this.levels.delete(body);
  }

  get isNeeded(): boolean {
    return this.levels.size > 0;
  }

  rewrite({ node, owner, parent }: Site, edits: Edits): void {
    if (isFunction(node)) this.count(node, edits);
    if (!owner || !this.levels.has(owner)) return;
    const giveBack = "$stack.left+=$held,$held=0";
    const isPause = node.type === "AwaitExpression" || node.type === "YieldExpression";
    const operand = isPause ? node.argument : node.type === "ForOfStatement" && node.await ? node.right : undefined;
    if (operand) edits.wrap(operand, " ($paused=", `,${giveBack},$paused)`);
    else if (isPause) edits.wrap(node, "", ` void(${giveBack})${endsStatement(node, parent.node) ? ";" : ""}`);
  }

  private count(node: FunctionNode, edits: Edits): void {
    const levels = this.levels.get(node);
    if (!levels) return;
    const enter = `${pauses(node) ? `let $held=${levels},$paused;` : ""}try{if(($stack.left-=${levels})<0)$tooDeep();`;
    const leave = `}finally{$stack.left+=${pauses(node) ? "$held" : levels}}`;
    const { start, end } = node.body;
    if (node.expression) edits.wrap(node.body, `{${enter}return `, `${leave}}`);
    else edits.wrap({ start: start + 1, end: end - 1 }, enter, leave);
  }
}

/** With no semicolon of its own. */
function endsStatement(node: AnyNode, parent: AnyNode): boolean {
  return parent.type === "ExpressionStatement" && parent.end === node.end;
}
