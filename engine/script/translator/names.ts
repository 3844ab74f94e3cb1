// The names that a function uses and declares. Only `mayBeGlobal` tells scopes apart.
import type { AnyNode, Identifier } from "acorn";
import { isFunction, memberName, type Site } from "./tree.ts";

export type Name = Site<Identifier>;

export interface Names {
  /** In the order of the text. */
  uses: Name[];
  declared: Set<string>;
  /** The names with a use that no declaration around it is sure to cover. */
  mayBeGlobal: Set<string>;
}

const SCOPES = /^(BlockStatement|For\w*Statement|CatchClause|SwitchCase|ClassExpression|StaticBlock|Program)$/;

function isVariable(site: Site): site is Name {
  const { node, parent, key } = site;
  if (node.type !== "Identifier" || key === "label" || key === "meta") return false;
  return (key !== "property" && key !== "key") || ("computed" in parent.node && parent.node.computed);
}

function isInPattern({ parent, key }: Site): boolean {
  const { type } = parent.node;
  if (type === "Property") return key === "value" && parent.parent.node.type === "ObjectPattern";
  return type === "AssignmentPattern"
    ? key === "left"
    : ["ArrayPattern", "ObjectPattern", "RestElement"].includes(type);
}

function isDeclaration(name: Name): boolean {
  let whole: Site = name;
  while (isInPattern(whole)) whole = whole.parent;
  return whole.key === "id" || whole.key === "params" || whole.key === "param";
}

/** The innermost scope around it. A `var` reaches further, which only makes it seem to be a global there. */
function scopeAround(site: Site): Site {
  let outer = site.parent;
  while (!isFunction(outer.node) && !SCOPES.test(outer.node.type)) outer = outer.parent;
  return outer;
}

function isCovered(use: Name, scopes: Set<AnyNode> | undefined): boolean {
  if (!scopes) return false;
  for (let scope = scopeAround(use); scope.node.type !== "Program"; scope = scopeAround(scope)) {
    if (scopes.has(scope.node)) return true;
  }
  return false;
}

export function findNames(sites: Site[]): Names {
  const uses: Name[] = [];
  const scopes = new Map<string, Set<AnyNode>>();
  for (const site of sites) {
    if (!isVariable(site)) continue;
    if (!isDeclaration(site)) {
      uses.push(site);
      continue;
    }
    const isOfFunction = site.key === "id" && site.parent.node.type === "FunctionDeclaration";
    const { node: scope } = scopeAround(isOfFunction ? site.parent : site);
    scopes.set(site.node.name, (scopes.get(site.node.name) ?? new Set()).add(scope));
  }
  uses.sort((a, b) => a.node.start - b.node.start);
  const uncovered = uses.filter((use) => !isCovered(use, scopes.get(use.node.name)));
  return { uses, declared: new Set(scopes.keys()), mayBeGlobal: new Set(uncovered.map(({ node }) => node.name)) };
}

const OPEN_DOORS = new Set(["globalThis", "Function", "eval"]);
const VALUES = new Set(["undefined", "NaN", "Infinity"]);
const CONVERTERS = new Set(["Number", "Boolean", "String", "BigInt", "parseInt", "parseFloat", "isNaN", "isFinite"]);
const TOOLBOXES = new Set(["Math", "Number", "console", "Symbol"]);

/** Whether nothing that another body has left can be reached through a global of this name. */
export function isHarmless(name: string): boolean {
  return VALUES.has(name) || CONVERTERS.has(name) || TOOLBOXES.has(name);
}

/** Whether a global, used as it is here, is only read: `Math.abs(x)`, `Math.PI`, `new Map`, `map(Number)`, `NaN`. */
export function isOnlyRead({ node: { name }, parent, key }: Name): boolean {
  if (OPEN_DOORS.has(name)) return false;
  if (VALUES.has(name) || key === "callee" || key === "superClass") return true;
  if (key === "arguments") return CONVERTERS.has(name);
  if (parent.node.type === "BinaryExpression") return parent.node.operator === "instanceof";
  if (memberName(parent.node) === undefined) return false;
  const isAssigned = parent.key === "left" && parent.parent.node.type === "AssignmentExpression";
  return parent.key === "callee" || (TOOLBOXES.has(name) && !isAssigned);
}
