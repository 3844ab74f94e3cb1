// The syntax tree of a function in plain JavaScript. Acorn also finds what Sucrase lets through and JavaScript refuses,
// such as a name declared twice.
import { type AnyNode, type Function as FunctionNode, parse } from "acorn";
import { MOST_BRACKETS, MOST_DEPTH, tooDeep } from "./refusal.ts";

/** A node, and where it stands. */
export interface Site<Node extends AnyNode = AnyNode> {
  node: Node;
  /** The root is its own. */
  parent: Site;
  /** The parent's property that holds it. */
  key: string;
  /** The innermost function around it. */
  owner: FunctionNode | undefined;
  depth: number;
}

// The function, and the statement that holds the chain.
const SPARE_DEPTH = 10;

export function isFunction(node: AnyNode): node is AnyNode & FunctionNode {
  return (
    node.type === "ArrowFunctionExpression" || node.type === "FunctionExpression" || node.type === "FunctionDeclaration"
  );
}

function isNode(value: unknown): value is AnyNode {
  return typeof value === "object" && value !== null && "type" in value;
}

/** Every node, each before those inside it. This does not recurse, since QuickJS has little stack. */
export function parseSites(code: string): Site[] {
  // A module is strict, as a body is.
  const program = parse(code, { ecmaVersion: 2025, sourceType: "module", preserveParens: true });
  const root = { node: program, key: "", owner: undefined, depth: 0 } as Site;
  root.parent = root;
  const sites = [root];
  for (const parent of sites) {
    const { node } = parent;
    const owner = isFunction(node) ? node : parent.owner;
    // An arrow with no braces takes as much of a parser's stack as a bracket.
    const depth = parent.depth + (isFunction(node) && node.expression ? MOST_DEPTH / MOST_BRACKETS : 1);
    if (depth > MOST_DEPTH + SPARE_DEPTH) throw tooDeep();
    for (const key in node) {
      const value = node[key as keyof AnyNode] as unknown;
      if (typeof value !== "object") continue;
      for (const child of Array.isArray(value) ? value : [value]) {
        if (isNode(child)) sites.push({ node: child, parent, key, owner, depth });
      }
    }
  }
  return sites;
}

export function isNamed(node: AnyNode | null | undefined, name: string): boolean {
  return node?.type === "Identifier" && node.name === name;
}

/** The `b` of `a.b`. */
export function memberName(node: AnyNode): string | undefined {
  return node.type === "MemberExpression" && !node.computed && node.property.type === "Identifier"
    ? node.property.name
    : undefined;
}
