// A top-level function in an equation is run with nodes for its values. Both arms of an `if` are run, and each local
// then becomes a choice between what the two made of it. So its comparisons are found in time like any others.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/builtins.h"
#include "engine/compile/declarations.h"
#include "engine/compile/network/translator.h"
#include "engine/compile/shared_functions.h"
#include "engine/syntax/parser.h"

namespace arche {

Translator::Local* Translator::findLocal(const Expr& expr) {
  const std::vector<const Expr*> steps = pathSteps(expr);
  for (auto local = call_->locals.rbegin(); !steps.empty() && local != call_->locals.rend(); ++local) {
    if (local->name == steps[0]->name.text) return &*local;
  }
  return nullptr;
}

bool Translator::isInteger(const Expr& expr) {
  if (call_ == nullptr) return false;
  const auto areIntegers = [&](std::size_t first) {
    return std::all_of(expr.operands.begin() + static_cast<Index>(first), expr.operands.end(),
                       [this](const Expr& operand) { return isInteger(operand); });
  };
  switch (expr.kind) {
    case ExprKind::Unary:
    case ExprKind::Binary:
      return areIntegers(0);
    case ExprKind::Conditional:
      return areIntegers(1);
    case ExprKind::Call: {
      const FunctionDecl* function = findSharedFunction(unit_, expr.name);
      if (function != nullptr) return function->result && unit_.type(resolveType(unit_, *function->result)).isInteger();
      const std::string& name = expr.name.text;
      return (isExtreme(expr) || name == "abs" || name == "sign" || name == "floor" || name == "ceil" ||
              name == "round") &&
             areIntegers(0);
    }
    default:
      return findLocal(expr) != nullptr ? findLocal(expr)->isInteger
                                        : unit_.type(Constants(unit_).evaluate(expr, kNone).type).isInteger();
  }
}

// An integer drops the fraction of what is stored in it.
Node Translator::stored(Node value, bool isInteger, const Expr& source) {
  if (!isInteger || this->isInteger(source)) return value;
  return graph_.subtract(value, switchesAt(source.span).remainder(value, Graph::kOne));
}

Node Translator::writeOut(const FunctionDecl& function, const Expr& call) {
  const auto refuse = [&](std::string_view why) {
    return SourceError(call.name.span, concat("an equation cannot call `", call.name.text, "`, since ", why));
  };
  if (function.body.language != Language::Arche)
    throw refuse("its body is not in the action language; write it in ```arche");
  if (!function.result) throw refuse("it returns nothing; give it a result, as in `-> float64`");
  for (const Call* outer = call_; outer != nullptr; outer = outer->caller) {
    if (outer->function == &function) throw refuse("it calls itself; write the formula out");
  }
  countTurn(call.span);
  const auto isWhole = [&](const TypeExpr& written) {
    const Index type = resolveType(unit_, written);
    if (!unit_.type(type).isScalar() || type == kString || type == kDuration)
      throw refuse(concat("it works with ", unit_.type(type).name, "; use plain numbers"));
    return unit_.type(type).isInteger();
  };

  Call inner{&function, call_};
  const std::vector<Node> values = arguments(call, function.parameters.size());
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const bool takesInteger = isWhole(function.parameters[i].type);
    inner.locals.push_back(
        {function.parameters[i].name.text, stored(values[i], takesInteger, call.operands[i]), takesInteger});
  }
  inner.locals.push_back({.isInteger = isWhole(*function.result)});

  // Its syntax errors are reported where it is compiled for bodies.
  Diagnostics unused;
  const Block body = parseActions(unit_.sources, unused, function.body.code);
  const Temporarily current(call_, &inner);
  run(body);
  if (inner.result == kNone) throw refuse("it never returns a value");
  return inner.result;
}

void Translator::run(const Block& block) {
  const std::size_t outer = call_->locals.size();
  for (const Statement& statement : block)
    inArm(graph_.subtract(Graph::kOne, call_->hasReturned), [&] { runStatement(statement); });
  call_->locals.resize(outer);
}

void Translator::runIf(const Statement& statement, std::size_t arm) {
  if (arm == statement.blocks.size()) return;
  if (arm == statement.values.size()) return run(statement.blocks[arm]);
  const Unit::Deeper deeper(unit_, statement.span);
  const Node condition = truth(statement.values[arm]);
  const Call before = *call_;
  inArm(condition, [&] { run(statement.blocks[arm]); });
  const Call taken = std::exchange(*call_, before);
  inArm(graph_.subtract(Graph::kOne, condition), [&] { runIf(statement, arm + 1); });

  const auto choose = [&](Node whenTrue, Node& other) {
    if (whenTrue != kNone)
      other = other == kNone ? whenTrue : graph_.apply(Formula::Select, condition, whenTrue, other);
  };
  for (std::size_t i = 0; i < taken.locals.size(); ++i) choose(taken.locals[i].value, call_->locals[i].value);
  choose(taken.hasReturned, call_->hasReturned);
  choose(taken.result, call_->result);
}

void Translator::runStatement(const Statement& statement) {
  switch (statement.kind) {
    case StatementKind::Let: {
      const Index type = statement.type ? resolveType(unit_, *statement.type) : kNone;
      if (type != kNone) requireScalar(type, statement.span);
      const bool isWhole = type != kNone ? unit_.type(type).isInteger() : isInteger(statement.values[0]);
      const Node first =
          statement.values.empty() ? Graph::kZero : stored(value(statement.values[0]), isWhole, statement.values[0]);
      return call_->locals.push_back({statement.name.text, first, isWhole});
    }
    case StatementKind::Assign: {
      if (findLocal(statement.values[0]) == nullptr) throw SourceError::alreadyReported();
      const Expr source = statement.op ? Expr{.kind = ExprKind::Binary,
                                              .op = *statement.op,
                                              .span = statement.span,
                                              .operands = statement.values}
                                       : statement.values[1];
      const Node assigned = stored(value(source), findLocal(statement.values[0])->isInteger, source);
      findLocal(statement.values[0])->value = assigned;
      return;
    }
    case StatementKind::If:
      return runIf(statement, 0);
    case StatementKind::Return: {
      if (statement.values.empty()) throw SourceError::alreadyReported();
      const bool isWhole = call_->locals[call_->function->parameters.size()].isInteger;
      const Node returned = stored(value(statement.values[0]), isWhole, statement.values[0]);
      call_->result = call_->result == kNone
                          ? returned
                          : graph_.apply(Formula::Select, call_->hasReturned, call_->result, returned);
      call_->hasReturned = Graph::kOne;
      return;
    }
    case StatementKind::Broken:
      throw SourceError::alreadyReported();
    default:
      throw SourceError(statement.span, concat("an equation calls `", call_->function->name.text,
                                               "`, so it may only use `let`, `if`, `return` and assignments; write a "
                                               "loop as a `sum` in the equation, and an effect in a body"));
  }
}

}  // namespace arche
