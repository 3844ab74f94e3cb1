// The names that a function uses and declares. Scopes are not told apart.
import type { Identifier } from "acorn";
import { memberName, type Site } from "./tree.ts";

export type Name = Site<Identifier>;

export interface Names {
  /** In the order of the text. */
  uses: Name[];
  declared: Set<string>;
}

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

export function findNames(sites: Site[]): Names {
  const names: Names = { uses: [], declared: new Set() };
  for (const site of sites) {
    if (!isVariable(site)) continue;
    if (isDeclaration(site)) names.declared.add(site.node.name);
    else names.uses.push(site);
  }
  names.uses.sort((a, b) => a.node.start - b.node.start);
  return names;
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
