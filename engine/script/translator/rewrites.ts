// What a function must tell the prelude as it runs. prelude/api.ts has the functions whose names begin with `$`.
import type { AnyNode, AssignmentExpression, CallExpression, CatchClause, Function as FunctionNode } from "acorn";
import { DepthCounter } from "./depth.ts";
import { Edits } from "./edits.ts";
import { findLastCalls } from "./last_calls.ts";
import type { Names } from "./names.ts";
import { type PartData, PartDataRewriter } from "./part_data.ts";
import { findSteps } from "./stepping.ts";
import { isNamed, memberName, type Site } from "./tree.ts";

const LOOPS = new Set(["ForStatement", "ForInStatement", "ForOfStatement", "WhileStatement", "DoWhileStatement"]);
const ARITHMETIC = new Set(["+=", "-=", "*=", "/=", "%=", "**="]);
const NEVER_NAN = /Literal|Function|Class|Object|Array/;

function makesError(node: AnyNode): boolean {
  return node.type === "NewExpression" && node.callee.type === "Identifier" && node.callee.name.endsWith("Error");
}

function isConstant(node: AnyNode | null | undefined): boolean {
  switch (node?.type) {
    case "ParenthesizedExpression":
      return isConstant(node.expression);
    case "UnaryExpression":
    case "ReturnStatement":
    case "ThrowStatement":
      return isConstant(node.argument);
    case "NewExpression":
      return makesError(node) && node.arguments.every(isConstant);
    case "ObjectExpression":
      return node.properties.every((part) => part.type === "Property" && !part.computed && isConstant(part.value));
    case "BlockStatement":
      return node.body.every(isConstant);
    default:
      return node?.type === "Literal" || isNamed(node, "undefined");
  }
}

/** The names, members and calls among the operands of a condition. */
function valuesRead(node: AnyNode): AnyNode[] {
  switch (node.type) {
    case "ParenthesizedExpression":
      return valuesRead(node.expression);
    case "UnaryExpression":
      return node.operator === "typeof" || node.operator === "delete" ? [] : valuesRead(node.argument);
    case "BinaryExpression":
    case "LogicalExpression":
      return [...valuesRead(node.left), ...(node.operator === "instanceof" ? [] : valuesRead(node.right))];
    case "ConditionalExpression":
      return [node.test, node.consequent, node.alternate].flatMap(valuesRead);
    default:
      return ["Identifier", "MemberExpression", "CallExpression", "ChainExpression"].includes(node.type) &&
        !isConstant(node)
        ? [node]
        : [];
  }
}

/** Those whose values a failed `assert` tells. A lone call can only have given something false. */
export function valuesTold(condition: AnyNode): AnyNode[] {
  return condition.type === "CallExpression" ? [] : valuesRead(condition);
}

/** Whether it may store a float where its bits can be read. prelude/nans.ts says why that matters. */
function mayShowFloatBits(code: string): boolean {
  return code.includes("globalThis") || (/Float\d+Array/.test(code) && /[bB]uffer/.test(code));
}

/** The `self` of `await self.f(…)`. Only such a call can pause for a wcet. */
function isSelfOfAwaitedCall({ key, parent }: Site): boolean {
  return key === "object" && parent.key === "callee" && parent.parent.parent.node.type === "AwaitExpression";
}

export class Rewriter {
  /** The prelude's functions that the new code uses. */
  readonly helpers = new Set<string>();
  private readonly edits: Edits;
  private readonly depth: DepthCounter;
  private readonly storesPlainNaNs: boolean;
  private readonly lastCalls: Set<AnyNode>;
  private readonly steps: Set<AnyNode>;
  private readonly partData: PartDataRewriter | undefined;

  constructor(
    private readonly code: string,
    private readonly sites: Site[],
    private readonly names: Names,
    body: FunctionNode,
    hasResult: boolean,
    data: PartData,
  ) {
    this.edits = new Edits(code);
    this.depth = new DepthCounter(sites, body);
    if (this.depth.isNeeded) this.helpers.add("$stack").add("$tooDeep");
    this.storesPlainNaNs = mayShowFloatBits(code);
    if (this.storesPlainNaNs) this.edits.insert(body.body.start + 1, "let $value,$array,$index;");
    if (!names.declared.has("self")) this.partData = new PartDataRewriter(data, body, this.edits, this.storesPlainNaNs);
    this.edits.insert(body.body.start + 1, `var $number${this.partData ? ",$numbers=$part.numbers" : ""};`);
    if (this.partData) this.helpers.add("$part");
    this.lastCalls = new Set(hasResult || body.body.type !== "BlockStatement" ? [] : findLastCalls(body.body));
    this.steps = names.declared.has("wait") ? new Set() : findSteps(code, sites, body);
  }

  rewrite(): string {
    for (const site of this.sites) {
      this.rewriteNode(site);
      this.depth.rewrite(site, this.edits);
      this.partData?.rewrite(site);
    }
    for (const name of this.partData?.helpers ?? []) this.helpers.add(name);
    const rewritten = this.edits.apply();
    return this.steps.size > 0 ? this.helper("$stepped") + rewritten.replace("async function", "function*") : rewritten;
  }

  private helper(name: string): string {
    this.helpers.add(name);
    return ` ${name}`;
  }

  private isApi(node: AnyNode, name: string): boolean {
    return isNamed(node, name) && !this.names.declared.has(name);
  }

  private rewriteNode(site: Site): void {
    const { node, parent, key } = site;
    const { edits } = this;
    if (node.type === "Identifier") {
      // A `wait` that is awaited at once need not keep its place, for the error about one that never is.
      const isAwaited = key === "callee" && node.name === "wait" && parent.parent.node.type === "AwaitExpression";
      const isLast = this.lastCalls.has(node);
      if (isAwaited && this.steps.has(parent.parent.node))
        edits.replace({ start: parent.parent.node.start, end: node.end }, `yield${this.helper("$delay")}`);
      else if (isSelfOfAwaitedCall(site) && this.isApi(node, "self"))
        edits.replace(node, this.helper(isLast ? "$lastAwaitedSelf" : "$awaitedSelf"));
      else if ((isAwaited || isLast) && this.isApi(node, node.name)) edits.replace(node, this.helper(`$${node.name}`));
    } else if (node.type === "ThrowStatement") {
      // Only an Error knows where it came from, and anything may be thrown.
      if (!makesError(node.argument)) edits.insert(node.argument.start, `${this.helper("$throwing")}(),`);
    } else if (node.type === "CatchClause") {
      this.reportCatch(node);
    } else if (node.type === "SpreadElement") {
      if (key !== "properties") edits.wrap(node.argument, `${this.helper("$spread")}(`, ")");
    } else if (node.type === "CallExpression") {
      this.markAnsweredWait(node);
      this.reportAssertion(node);
    } else if (node.type === "AssignmentExpression") {
      if (this.storesPlainNaNs) this.storePlainNaN(node);
    } else if (LOOPS.has(node.type) && ["BlockStatement", "SwitchCase"].includes(parent.node.type)) {
      // QuickJS puts an interrupted loop on the line of the last code before it.
      edits.insert(node.start, "NaN;");
    }
  }

  private reportCatch({ param, body }: CatchClause): void {
    if (!param) this.edits.insert(body.start, "($error)");
    const error = param ? (param.type === "Identifier" ? param.name : "") : "$error";
    this.edits.insert(body.start + 1, `${this.helper("$caught")}(${error});`);
  }

  /** `wait(d).then(() => "timeout")` */
  private markAnsweredWait({ callee, arguments: [answer, ...others], start }: CallExpression): void {
    if (callee.type !== "MemberExpression" || memberName(callee) !== "then" || others.length > 0) return;
    const { object } = callee;
    if (object.type !== "CallExpression" || !this.isApi(object.callee, "wait")) return;
    if (answer?.type !== "ArrowFunctionExpression" || answer.params.length > 0 || !isConstant(answer.body)) return;
    this.edits.insert(start, `${this.helper("$answered")}(`);
    this.edits.replace({ start: object.end, end: answer.start }, ",");
  }

  /** `assert(a < b)` tells its text, and the values of `a` and `b`. */
  private reportAssertion({ callee, arguments: [condition] }: CallExpression): void {
    if (!this.isApi(callee, "assert") || !condition || condition.type === "SpreadElement") return;
    const quoted = ({ start, end }: AnyNode): string => JSON.stringify(this.code.slice(start, end).trim());
    this.edits.wrap(condition, `(${this.helper("$asserting")}(${quoted(condition)}),`, ")");
    for (const read of valuesTold(condition)) this.edits.wrap(read, `${this.helper("$seen")}(${quoted(read)},`, ")");
  }

  private storePlainNaN(node: AssignmentExpression): void {
    const { left, operator, right } = node;
    if (left.type !== "MemberExpression" || !left.computed || left.object.type === "Super") return;
    if (operator === "=" && !NEVER_NAN.test(right.type)) this.edits.wrap(right, "(($value=", ")===$value?$value:NaN)");
    if (!ARITHMETIC.has(operator)) return;
    this.edits.wrap(node, `${this.helper("$stored")}($array=`, ")");
    this.edits.replace({ start: left.object.end, end: left.property.start }, ",$index=(");
    this.edits.replace({ start: left.property.end, end: left.end }, "),$array[$index]");
  }
}
