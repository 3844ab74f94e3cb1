// Finds each `await goto(…)` and `await self.f(…)` after which a body does nothing more. Such a body need not be kept
// while the machine moves on, so states may pass control round by `goto` for ever. Missing one only costs memory.
import type { AnyNode, Identifier, Statement } from "acorn";
import { isNamed, memberName } from "./tree.ts";

/** The `goto` or the `self` that begins it, if it is such a call. */
function headOf(expression: AnyNode | null | undefined): Identifier | undefined {
  const call = expression?.type === "AwaitExpression" ? expression.argument : expression;
  if (call?.type !== "CallExpression") return undefined;
  const { callee } = call;
  const isOwn = callee.type === "MemberExpression" && isNamed(callee.object, "self") && memberName(callee);
  return (isOwn ? callee.object : isNamed(callee, "goto") ? callee : undefined) as Identifier | undefined;
}

export function findLastCalls(body: Statement): Identifier[] {
  const found: (Identifier | undefined)[] = [];

  const visit = (statement: Statement | null | undefined, isLast: boolean, breakIsLast: boolean): unknown => {
    switch (statement?.type) {
      case "ExpressionStatement":
        return isLast && found.push(headOf(statement.expression));
      case "ReturnStatement":
        return found.push(headOf(statement.argument));
      case "BlockStatement":
        return visitAll(statement.body, isLast, breakIsLast);
      case "IfStatement":
        visit(statement.consequent, isLast, breakIsLast);
        return visit(statement.alternate, isLast, breakIsLast);
      case "TryStatement":
        if (statement.finalizer) return undefined;
        visit(statement.block, isLast, breakIsLast);
        return visit(statement.handler?.body, isLast, breakIsLast);
      case "LabeledStatement":
        return visit(statement.body, isLast, breakIsLast);
      case "SwitchStatement":
        return visitAll(
          statement.cases.flatMap(({ consequent }) => consequent),
          isLast,
          isLast,
        );
      case "ForStatement":
      case "ForInStatement":
      case "ForOfStatement":
      case "WhileStatement":
      case "DoWhileStatement":
        return visit(statement.body, false, isLast);
      default:
        return undefined;
    }
  };

  const visitAll = (statements: Statement[], endIsLast: boolean, breakIsLast: boolean): void => {
    let isLast = endIsLast;
    for (const next of statements.toReversed()) {
      visit(next, isLast, breakIsLast);
      if (next.type === "EmptyStatement") continue;
      const breaks = next.type === "BreakStatement" && !next.label;
      isLast = (next.type === "ReturnStatement" && !next.argument) || (breakIsLast && breaks);
    }
  };

  visit(body, true, false);
  return found.filter((head) => head !== undefined);
}
