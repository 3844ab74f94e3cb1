// A body that awaits nothing but `wait` needs no promise for each wait. It becomes a generator that yields its delays,
// which prelude/waits.ts steps through.
import type { AnyNode, Function as FunctionNode } from "acorn";
import { isNamed, type Site } from "./tree.ts";

function isWaitStatement({ node, parent }: Site, code: string): boolean {
  if (node.type !== "AwaitExpression" || parent.node.type !== "ExpressionStatement") return false;
  const { argument } = node;
  // A line break would end a `yield`.
  const isOnOneLine = /^await +$/.test(code.slice(node.start, argument.start));
  return isOnOneLine && argument.type === "CallExpression" && isNamed(argument.callee, "wait");
}

export function isAwait(node: AnyNode): boolean {
  return node.type === "AwaitExpression" || ("await" in node && node.await);
}

/** The body's own `await`s, if all are such. Otherwise none. */
export function findSteps(code: string, sites: Site[], body: FunctionNode): Set<AnyNode> {
  const awaits = sites.filter(({ node, owner }) => owner === body && isAwait(node));
  return new Set(awaits.every((site) => isWaitStatement(site, code)) ? awaits.map(({ node }) => node) : []);
}
