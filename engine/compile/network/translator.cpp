// Operators, arms and loops. Calls, functions and names each have a file of their own beside this one.
#include "engine/compile/network/translator.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/code/slips.h"
#include "engine/program/values.h"

namespace arche {
namespace {

SourceError notInEquations(const Name& symbol) {
  return {symbol.span, concat("equations are in floats, so they have no `", symbol.text, '`',
                              symbol.text == "^" ? "; write pow(x, y)" : "")};
}

}  // namespace

Translator::Translator(Unit& unit, ComponentInfo& info, Assembly* assembly, Index part, Equations& equations,
                       bool isInitial)
    : unit_(unit),
      info_(info),
      assembly_(assembly),
      part_(part),
      equations_(equations),
      graph_(equations.graph),
      constants_(assembly == nullptr ? Constants(unit, {.component = &info}) : assembly->constantsIn(part)),
      isInitial_(isInitial) {}

void Translator::add(const EquationDecl& equation) {
  if (equation.counter) {
    return forEachTurn(*equation.counter, equation.left, equation.right, [&] {
      for (const EquationDecl& inner : equation.body) add(inner);
    });
  }
  const Span span = equation.left.span.through(equation.right.span);
  const Node left = value(equation.left);
  const Node residual = graph_.subtract(left, value(equation.right));
  (isInitial_ ? equations_.initial : equations_.list).push_back({residual, part_, span});
}

void Translator::countTurn(const Span& span) {
  if (++equations_.turns <= limits::kEquationTurns) return;
  unit_.diagnostics.fatal(span, concat("the loops and calls in a system's equations may take ", limits::kEquationTurns,
                                       " turns at most; use fewer elements"));
}

void Translator::forEachTurn(const Name& counter, const Expr& first, const Expr& end,
                             const std::function<void()>& turn) {
  // The bounds may be params, so a check goes round once.
  if (assembly_ == nullptr) {
    value(first);
    value(end);
  }
  const Slot from = assembly_ == nullptr ? 1 : constants_.integer(first);
  const Slot to = assembly_ == nullptr ? 2 : constants_.integer(end);
  LocalStack& locals = constants_.scope().locals;
  const std::size_t outer = locals.size();
  locals.add({counter.text, Value::scalar(kInt64, 0), counter.span});
  for (Slot i = from; i < to; ++i) {
    countTurn(counter.span);
    locals.lastValue() = Value::scalar(kInt64, i);
    turn();
  }
  locals.truncate(outer);
}

Node Translator::value(const Expr& expr) {
  const Unit::Deeper deeper(unit_, expr.span);
  const Node node = translate(expr);
  const auto isFinite = [](const Term& term) { return std::isfinite(term.factor); };
  if (assembly_ == nullptr || std::ranges::all_of(graph_[node].terms, isFinite)) return node;
  const std::array parts{part_};
  const Blame blame(*assembly_, equations_);
  throw blame.error(parts, concat("in the equations of ", blame.listParts(parts), ", `", unit_.sources.text(expr.span),
                                  "` is not finite; look for a param that is 0"));
}

Node Translator::translate(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Name:
    case ExprKind::Member:
    case ExprKind::Element:
      if (call_ == nullptr) return named(expr);
      return findLocal(expr) != nullptr ? findLocal(expr)->value : constant(expr);
    case ExprKind::Call:
      return call(expr);
    case ExprKind::Unary:
      if (expr.op == Operator::Complement) throw notInEquations(expr.name);
      if (expr.op == Operator::Not) return graph_.subtract(Graph::kOne, truth(expr.operands[0]));
      return graph_.subtract(Graph::kZero, value(expr.operands[0]));
    case ExprKind::Binary:
      return binary(expr);
    case ExprKind::Conditional:
      return conditional(expr);
    case ExprKind::Sum: {
      std::vector<Term> terms;
      forEachTurn(expr.name, expr.operands[1], expr.operands[2],
                  [&] { terms.push_back({value(expr.operands[0]), 1}); });
      return graph_.sum(terms);
    }
    default:
      return constant(expr);
  }
}

// Any number but 0 counts as true.
Node Translator::truth(const Expr& expr) {
  const Node node = value(expr);
  const bool isLogical = (expr.kind == ExprKind::Binary && expr.op >= Operator::Equal) ||
                         (expr.kind == ExprKind::Unary && expr.op == Operator::Not) || call_ != nullptr;
  const bool isFlag = graph_[node].kind == NodeKind::Input && equations_.inputs[graph_[node].a].type == kBool;
  return isLogical || isFlag ? node : graph_.subtract(Graph::kOne, graph_.apply(Formula::Equal, node, Graph::kZero));
}

void Translator::requireScalar(Index type, const Span& span) const {
  if (unit_.type(type).isScalar()) return;
  throw SourceError(span, concat("an equation is between numbers, and this is of type ", unit_.type(type).name,
                                 "; name one number in it"));
}

// A duration counts seconds here, like `time`.
Node Translator::numberNode(Index type, Slot slot) {
  return graph_.constant(type == kDuration ? inSeconds(slot) : numberOf(unit_.type(type), slot));
}

Node Translator::constant(const Expr& expr) {
  const Constant result = (call_ == nullptr ? constants_ : Constants(unit_)).evaluate(expr, kNone);
  requireScalar(result.type, expr.span);
  warnOfSlip(unit_, {.slip = result.slip});
  return numberNode(result.type, result.slots[0]);
}

Node Translator::binary(const Expr& expr) {
  if (expr.op == Operator::And || expr.op == Operator::Or) {
    const Node first = truth(expr.operands[0]);
    return graph_.apply(expr.op == Operator::And ? Formula::Multiply : Formula::Max, first, truth(expr.operands[1]));
  }
  const Node a = value(expr.operands[0]);
  const Node b = value(expr.operands[1]);
  Switches switches = switchesAt(expr.span);
  // clang-format off
  switch (expr.op) {
    case Operator::Add: return graph_.add(a, b);
    case Operator::Subtract: return graph_.subtract(a, b);
    case Operator::Multiply: return graph_.multiply(a, b);
    // A function means what it does in a body, where integers divide into integers.
    case Operator::Divide: return graph_.divide(isInteger(expr) ? graph_.subtract(a, switches.remainder(a, b)) : a, b);
    case Operator::Remainder: return switches.remainder(a, b);
    case Operator::Equal: return switches.equal(a, b);
    case Operator::Unequal: return graph_.subtract(Graph::kOne, switches.equal(a, b));
    case Operator::Less: return switches.less(a, b);
    case Operator::AtMost: return switches.atMost(a, b);
    case Operator::Greater: return switches.less(b, a);
    case Operator::AtLeast: return switches.atMost(b, a);
    default: throw notInEquations(expr.name);
  }
  // clang-format on
}

void Translator::inArm(Node condition, const std::function<void()>& make) {
  // An arm that a param rules out may well divide by that param.
  if (assembly_ != nullptr && graph_.constantOf(condition) == 0.0) return;
  const Temporarily taken(isTaken_, graph_.multiply(isTaken_, condition));
  make();
}

Node Translator::conditional(const Expr& expr) {
  const Node condition = truth(expr.operands[0]);
  Node whenTrue = Graph::kZero;
  Node whenFalse = Graph::kZero;
  inArm(condition, [&] { whenTrue = value(expr.operands[1]); });
  inArm(graph_.subtract(Graph::kOne, condition), [&] { whenFalse = value(expr.operands[2]); });
  return graph_.apply(Formula::Select, condition, whenTrue, whenFalse);
}

Node Translator::placeholder() {
  equations_.unknowns.emplace_back();
  return graph_.unknown(sizeOf(equations_.unknowns) - 1);
}

void addOwnEquations(Unit& unit, ComponentInfo& info, Assembly* assembly, Index part, Equations& equations) {
  for (const bool isInitial : {false, true}) {
    for (const EquationDecl& equation : isInitial ? info.decl->initialEquations : info.decl->equations) {
      unit.diagnostics.attempt([&] { Translator(unit, info, assembly, part, equations, isInitial).add(equation); });
    }
  }
}

}  // namespace arche
