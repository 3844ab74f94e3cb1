// The syntax tree of a body that may be plain, for engine/compile/code/typescript/plain. Only the syntax is judged here.
import type { AnyNode } from "acorn";
import { valuesTold } from "./rewrites.ts";
import { isNamed } from "./tree.ts";

/** Its kind, its line, its text, its text if an `assert` tells its value, and its children's rows. -1 is for none. */
export type Row = [kind: string, line: number, text: string, seenAs: string, ...children: number[]];

/** The last row is the root. */
export type PlainTree = { rows: Row[] } | { line: number; uses: string };

// The compiler recurses over the tree, on a browser's stack.
const MOST_DEPTH = 200;

const CONSTRUCTS: Record<string, string> = {
  ArrowFunctionExpression: "a function of its own",
  FunctionExpression: "a function of its own",
  FunctionDeclaration: "a function of its own",
  ClassDeclaration: "a class",
  ClassExpression: "a class",
  TryStatement: "`try`",
  ForInStatement: "`for` with `in`",
  ArrayPattern: "destructuring",
  ObjectPattern: "destructuring",
  SpreadElement: "`...`",
  ChainExpression: "`?.`",
  ThisExpression: "`this`",
  TaggedTemplateExpression: "a tagged template",
};

class NotPlain extends Error {
  constructor(
    readonly node: AnyNode,
    uses: string,
  ) {
    super(uses);
  }
}

type Child = AnyNode | null | undefined;
type Shape = [kind: string, text: string, ...children: Child[]];

function textOf(node: AnyNode, text: string): string {
  if (/[\0\p{Surrogate}]/u.test(text)) throw new NotPlain(node, "a string that is not well-formed text");
  return text;
}

function shapeOfLiteral(node: AnyNode & { type: "Literal" }): Shape {
  const { value } = node;
  if (node.regex || node.bigint) throw new NotPlain(node, node.regex ? "a regular expression" : "a bigint");
  if (typeof value === "string") return ["String", textOf(node, value)];
  return [typeof value === "number" ? "Number" : "Keyword", String(value)];
}

function shapeOfExpression(node: AnyNode): Shape {
  switch (node.type) {
    case "Literal":
      return shapeOfLiteral(node);
    case "Identifier":
      return ["Name", node.name];
    case "TemplateLiteral":
      return ["Template", "", ...node.quasis.flatMap((text, i) => [text, ...node.expressions.slice(i, i + 1)])];
    case "TemplateElement":
      return ["String", textOf(node, node.value.cooked ?? "")];
    case "MemberExpression":
      if (node.computed || node.property.type !== "Identifier") return ["Element", "", node.object, node.property];
      return ["Member", node.property.name, node.object];
    case "CallExpression":
    case "NewExpression":
      return [node.type === "NewExpression" ? "New" : "Call", "", node.callee, ...node.arguments];
    case "UnaryExpression":
      return ["Unary", node.operator, node.argument];
    case "UpdateExpression":
      return [node.prefix ? "Prefix" : "Postfix", node.operator.slice(1), node.argument];
    case "BinaryExpression":
      return ["Binary", node.operator, node.left, node.right];
    case "LogicalExpression":
      return ["Logical", node.operator, node.left, node.right];
    case "AssignmentExpression":
      return ["Assign", node.operator.slice(0, -1), node.left, node.right];
    case "ConditionalExpression":
      return ["Conditional", "", node.test, node.consequent, node.alternate];
    case "SequenceExpression":
      return ["Sequence", "", ...node.expressions];
    case "AwaitExpression":
      return ["Await", "", node.argument];
    case "ArrayExpression":
      if (node.elements.includes(null)) throw new NotPlain(node, "an array with a hole");
      return ["Array", "", ...node.elements];
    case "ObjectExpression":
      return ["Object", "", ...node.properties];
    case "Property":
      if (node.computed || node.key.type !== "Identifier") throw new NotPlain(node, "a key that is no name");
      return ["Property", node.key.name, node.value];
    default:
      throw new NotPlain(node, CONSTRUCTS[node.type] ?? "a statement that has no bytecode");
  }
}

function shapeOf(node: AnyNode): Shape {
  switch (node.type) {
    case "BlockStatement":
      return ["Block", "", ...node.body];
    case "EmptyStatement":
      return ["Block", ""];
    case "ExpressionStatement":
      return ["Effect", "", node.expression];
    case "VariableDeclaration":
      if (node.kind === "var") throw new NotPlain(node, "`var`; write `let`");
      return ["Declaration", node.kind, ...node.declarations];
    case "VariableDeclarator":
      return node.id.type === "Identifier" ? ["Declarator", node.id.name, node.init] : shapeOf(node.id);
    case "IfStatement":
      return ["If", "", node.test, node.consequent, node.alternate];
    case "ForStatement":
      return ["For", "", node.init, node.test, node.update, node.body];
    case "WhileStatement":
      return ["For", "", null, node.test, null, node.body];
    case "DoWhileStatement":
      return ["DoWhile", "", node.body, node.test];
    case "ForOfStatement":
      if (node.await) throw new NotPlain(node, "`for await`");
      return ["ForOf", "", node.left, node.right, node.body];
    case "SwitchStatement":
      return ["Switch", "", node.discriminant, ...node.cases];
    case "SwitchCase":
      return ["Case", "", node.test, ...node.consequent];
    case "LabeledStatement":
      return ["Labelled", node.label.name, node.body];
    case "BreakStatement":
    case "ContinueStatement":
      return [node.type === "BreakStatement" ? "Break" : "Continue", node.label?.name ?? ""];
    case "ReturnStatement":
      return ["Return", "", node.argument];
    case "ThrowStatement":
      return ["Throw", "", node.argument];
    default:
      return shapeOfExpression(node);
  }
}

function lineFinder(code: string): (at: number) => number {
  const starts = [...code.matchAll(/\n/g)].map(({ index }) => index);
  return (at) => {
    let [low, high] = [0, starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      [low, high] = Number(starts[middle]) < at ? [middle + 1, high] : [low, middle];
    }
    return low;
  };
}

export function plainTree(code: string, body: AnyNode): PlainTree {
  const lineAt = lineFinder(code);
  const written = ({ start, end }: AnyNode): string => code.slice(start, end).trim();
  const seen = new Set<AnyNode>();
  const rows: Row[] = [];
  const add = (node: Child, depth: number): number => {
    if (!node) return -1;
    if (depth > MOST_DEPTH) throw new NotPlain(node, `more than ${MOST_DEPTH} levels of nesting`);
    if (node.type === "ParenthesizedExpression") return add(node.expression, depth + 1);
    const [kind, text, ...children] = shapeOf(node);
    const condition = node.type === "CallExpression" && isNamed(node.callee, "assert") ? node.arguments[0] : undefined;
    for (const read of condition ? valuesTold(condition) : []) seen.add(read);
    const inner = children.map((child) => add(child, depth + 1));
    const seenAs = seen.has(node) ? written(node) : "";
    return rows.push([kind, lineAt(node.start), condition ? written(condition) : text, seenAs, ...inner]) - 1;
  };
  try {
    add(body, 0);
    return { rows };
  } catch (error) {
    if (error instanceof NotPlain) return { line: lineAt(error.node.start), uses: error.message };
    throw error;
  }
}
