// How a body may bear on other bodies, beyond its own part's data.
import type { Names } from "./names.ts";
import { isFunction, isNamed, memberName, type Site } from "./tree.ts";

export interface Reach {
  /** The globals that it may replace or change. "*" stands for any of the model's own choosing. */
  replaces: string[];
  /** Whether an error of a function that it calls might not end it. */
  mayCatch: boolean;
  /** Whether it only computes: it calls nothing but `Math`, and assigns nothing. */
  onlyReads: boolean;
}

const BUILT_IN_OBJECTS = new Set(["Math", "Number", "console"]);
const ACTIONS = new Set([
  ...["AssignmentExpression", "UpdateExpression", "NewExpression", "TaggedTemplateExpression", "SpreadElement"],
  ...["AwaitExpression", "ForOfStatement", "ArrayPattern"],
]);

function withoutParentheses(site: Site): Site {
  return site.parent.node.type === "ParenthesizedExpression" ? withoutParentheses(site.parent) : site;
}

function replacedBy(use: Site, name: string): string[] {
  const { parent, key } = withoutParentheses(use);
  if (name === "globalThis") return [memberName(parent.node) ?? "*"];
  if (!BUILT_IN_OBJECTS.has(name)) return [];
  const isAssigned = (site: Site): boolean => site.key === "left" && site.parent.node.type === "AssignmentExpression";
  const isHandedOn = key === "arguments" && name !== "Number";
  return isHandedOn || isAssigned(key === "object" ? parent : use) ? [name] : [];
}

function catches({ node, owner }: Site): boolean {
  if (isFunction(node)) return node.async && owner !== undefined;
  return node.type === "TryStatement" || isNamed(node, "Promise") || ["then", "catch"].includes(memberName(node) ?? "");
}

function acts({ node }: Site): boolean {
  if (node.type === "UnaryExpression") return node.operator === "delete";
  if (node.type !== "CallExpression") return ACTIONS.has(node.type);
  return node.callee.type !== "MemberExpression" || !isNamed(node.callee.object, "Math");
}

export function findReach(sites: Site[], { uses }: Names): Reach {
  return {
    replaces: [...new Set(uses.flatMap((use) => replacedBy(use, use.node.name)))],
    mayCatch: sites.some(catches),
    onlyReads: !sites.some(acts),
  };
}
