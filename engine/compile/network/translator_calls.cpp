// What an equation may call: `der`, `delay`, `sum`, tables, top-level functions and the maths built-ins.
#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/compile/code/builtins.h"
#include "engine/compile/network/translator.h"
#include "engine/compile/shared_functions.h"
#include "engine/compile/tables.h"

namespace arche {

std::vector<Node> Translator::arguments(const Expr& expr, std::size_t count) {
  requireArguments(expr, count, count);
  std::vector<Node> nodes;
  nodes.reserve(count);
  for (const Expr& operand : expr.operands) nodes.push_back(value(operand));
  nodes.resize(std::max<std::size_t>(count, 2), kNone);
  return nodes;
}

// While a crossing is sought, `if h > 0 then sqrt(h) else 0` is worked out a little past it.
Node Translator::withinDomain(Formula formula, Node x, Node exponent) {
  const std::optional<double> power = formula == Formula::Pow ? graph_.constantOf(exponent) : std::nullopt;
  if (formula == Formula::Sqrt || (power && *power != std::floor(*power)))
    return graph_.apply(Formula::Max, x, Graph::kZero);
  if (formula == Formula::Ln || formula == Formula::Log10)
    return graph_.apply(Formula::Max, x, graph_.constant(1e-300));
  if (formula != Formula::Asin && formula != Formula::Acos) return x;
  return graph_.apply(Formula::Min, graph_.apply(Formula::Max, x, graph_.constant(-1)), Graph::kOne);
}

Node Translator::extreme(const Expr& expr) {
  requireExtremeArguments(expr);
  const std::vector<Node> nodes = arguments(expr, expr.operands.size());
  Node result = nodes[0];
  for (std::size_t i = 1; i < nodes.size(); ++i)
    result = switchesAt(expr.span).corner(keepsLarger(expr, i) ? Formula::Max : Formula::Min, result, nodes[i],
                                          isUnderRoot_);
  return result;
}

Node Translator::maths(const Expr& expr) {
  const MathsFunction* function = findMaths(expr.name.text);
  if (function == nullptr) throw notCallable(expr.name);
  const Formula formula = function->formula;
  const bool hasDomain = formula == Formula::Sqrt || formula == Formula::Pow || formula == Formula::Ln ||
                         formula == Formula::Log10 || formula == Formula::Asin || formula == Formula::Acos;
  const bool keepsCorner = isUnderRoot_;
  const Temporarily underRoot(isUnderRoot_, isUnderRoot_ || hasDomain);
  const std::vector<Node> nodes = arguments(expr, function->arguments);

  Switches switches = switchesAt(expr.span);
  if (formula == Formula::Abs) return switches.corner(formula, nodes[0], kNone, keepsCorner);
  if (formula == Formula::Floor || formula == Formula::Ceil || formula == Formula::Round)
    return switches.whole(formula, nodes[0]);
  if (formula == Formula::Sin || formula == Formula::Cos || formula == Formula::Tan)
    return graph_.apply(formula, switches.whileTaken(nodes[0]));
  const bool mayBePastCrossing = graph_.dependsOn(isTaken_, kOnConditions);
  return graph_.apply(formula, mayBePastCrossing ? withinDomain(formula, nodes[0], nodes[1]) : nodes[0], nodes[1]);
}

Node Translator::derivative(const Expr& expr) {
  const Temporarily underDer(isUnderDer_, !isInitial_);
  const Node argument = arguments(expr, 1)[0];
  const Node rate = equations_.differentiate(argument);
  // Ties between unknowns are found later. Anything else under a `der` may jump by itself, as `k * x` does with `k`.
  const bool isPlain = std::ranges::all_of(graph_.termsOf(argument), [this](const Term& term) {
    return graph_.isLeaf(term.at) && !graph_.dependsOn(term.at, kOnData | kOnConditions | kOnDelays);
  });
  if (isPlain || isInitial_) return rate;
  const Index gap = equations_.addInput({.dependence = kOnGaps, .part = part_, .argument = argument});
  const Node withGap = graph_.add(rate, equations_.input(gap, 1));
  return equations_.inputs[gap].rate = withGap;
}

Node Translator::delayed(const Expr& expr) {
  const Temporarily underDer(isUnderDer_, false);
  const std::vector<Node> nodes = arguments(expr, 2);
  if (assembly_ == nullptr) return placeholder();
  const std::optional<double> seconds = graph_.constantOf(nodes[1]);
  if (!seconds)
    throw SourceError(expr.operands[1].span, "a delay's length is fixed for the run; use a number or a param");
  if (*seconds < 0 || *seconds > inSeconds(kLongestRun))
    throw SourceError(expr.operands[1].span,
                      concat("a delay is from 0 to the length of the longest run, not ", *seconds, " s"));
  const auto length = static_cast<Time>(std::round(*seconds * kSecond));
  if (length == 0 || graph_.constantOf(nodes[0])) return nodes[0];
  return equations_.input(
      equations_.addInput({.dependence = kOnDelays | kOnTime, .part = part_, .argument = nodes[0], .delay = length}));
}

Node Translator::call(const Expr& expr) {
  const std::string& name = expr.name.text;
  if (name == "der" && call_ == nullptr) return derivative(expr);
  if (const FunctionDecl* function = findSharedFunction(unit_, expr.name)) return writeOut(*function, expr);
  if (const Index table = findTable(unit_, expr.name); table != kNone) {
    requireTableArguments(unit_.program.tables[table], expr);
    const std::vector<Node> nodes = arguments(expr, expr.operands.size());
    return switchesAt(expr.span).lookUp(unit_.program, table, nodes[0], nodes[1] == kNone ? Graph::kZero : nodes[1]);
  }
  if (name == "delay" && call_ == nullptr) return delayed(expr);
  if (name == "sum" && call_ == nullptr) {
    requireArguments(expr, 1, 1);
    if (!pathSteps(expr.operands[0]).empty()) return named(expr.operands[0], true);
    throw SourceError(expr.operands[0].span, "write sum(T) for a whole array, or sum(2 * T[i] for i in 0..n)");
  }
  if (name == "sign") {
    const Node x = arguments(expr, 1)[0];
    const Node isPositive = switchesAt(expr.span).less(Graph::kZero, x);
    return graph_.subtract(isPositive, switchesAt(expr.span).less(x, Graph::kZero));
  }
  if (name == "seconds" || name == "float") return arguments(expr, 1)[0];
  if (const std::optional<Time> unit = name == "min" || name == "h" || name == "d" ? std::nullopt : durationUnit(name))
    return graph_.scaled(arguments(expr, 1)[0], inSeconds(*unit));
  return isExtreme(expr) ? extreme(expr) : maths(expr);
}

SourceError Translator::notCallable(const Name& name) const {
  std::vector<std::string> names = unit_.declared.names(Namespace::Callable);
  names.insert(names.end(), {"der", "clamp", "delay", "sign", "sum"});
  for (const MathsFunction& function : mathsFunctions()) names.emplace_back(function.name);
  std::string cure = suggestion(name.text, names);
  if (name.text == "now") cure = "write `time`, which counts seconds";
  if (name.text == "rand" || name.text == "gauss" || info_.functions.contains(name.text)) {
    cure = "call it in a body, store the result in a var, and read that var here";
  }
  if (info_.functions.contains(name.text))
    cure = concat("if it only computes, move it out of the component; else ", cure);
  return {name.span, concat("an equation cannot call `", name.text, "`; ", cure)};
}

}  // namespace arche
