// Finds each `^` that is more likely meant as a power than as exclusive or.
import type { BinaryExpression } from "acorn";
import { isNamed, memberName, type Site } from "./tree.ts";

const ENDS_WITH_DECIMAL = /(?<![\w.])\d[\d.]*$/;
const BEGINS_WITH_DECIMAL = /^-?\d[\d.]*(?![\w.])/;
const WORKS_ON_BITS = /<<|>>|[&|~]|\b0[xb]/i;

function isUnderRoot({ parent }: Site): boolean {
  const { node } = parent;
  if (node.type === "BinaryExpression" || node.type === "ParenthesizedExpression") return isUnderRoot(parent);
  const callee = node.type === "CallExpression" ? node.callee : undefined;
  return callee?.type === "MemberExpression" && isNamed(callee.object, "Math") && memberName(callee) === "sqrt";
}

/** `^` binds more loosely than arithmetic, so in `2 * 10 ^ 3` only the text shows what stands beside it. */
export function findFalsePowers(code: string, sites: Site[]): Site<BinaryExpression>[] {
  return sites.filter((site): site is Site<BinaryExpression> => {
    const { node } = site;
    if (node.type !== "BinaryExpression" || node.operator !== "^") return false;
    const exponent = BEGINS_WITH_DECIMAL.exec(code.slice(node.right.start, node.right.end))?.[0];
    if (exponent === undefined || WORKS_ON_BITS.test(code.slice(node.start, node.end))) return false;
    const isOfDecimal = ENDS_WITH_DECIMAL.test(code.slice(node.left.start, node.left.end));
    return isOfDecimal || exponent.includes(".") || isUnderRoot(site);
  });
}
