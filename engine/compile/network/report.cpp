// What `archec physics` prints: the network as the compiler solved it, so that a user can check it by hand.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "engine/base/maths.h"
#include "engine/base/text.h"
#include "engine/compile/code/builtins.h"
#include "engine/compile/network/equations.h"

namespace arche {
namespace {

// Of a formula that is no function.
std::string_view symbolOf(Formula formula) {
  if (formula == Formula::Multiply) return "*";
  if (formula == Formula::Divide) return "/";
  if (formula == Formula::Remainder) return "%";
  if (formula == Formula::Less) return "<";
  return formula == Formula::AtMost ? "<=" : "==";
}

// Coefficients are products and quotients of params, whose last digits would only distract.
double tidy(double value) {
  if (value == 0 || !std::isfinite(value)) return value + 0.0;
  const auto exponent = static_cast<int>(std::floor(maths::log10(std::fabs(value)))) - 9;
  const std::string rounded = concat(std::round(value / maths::pow(10, exponent)), 'e', exponent);
  return exponent < -300 ? value : std::strtod(rounded.c_str(), nullptr);
}

class Reporter {
 public:
  Reporter(const Assembly& assembly, Equations& equations)
      : program_(assembly.program),
        network_(program_.network),
        equations_(equations),
        graph_(equations.graph),
        blame_(assembly, equations) {}

  std::string report() {
    if (equations_.unknowns.empty()) return concat(program_.system, " has no physical network.\n");
    const auto aliases = std::ranges::count_if(equations_.unknowns, &Unknown::isAlias);
    append(out_, "Network of ", program_.system, ": ", equations_.unknownAtSlot.size(), " unknowns, of which ", aliases,
           " only copy another or a constant\n");
    if (network_.step != 0) {
      append(out_, "\nStep: ", durationText(network_.step), " (from `solver`)\n");
    } else {
      append(out_, "\nSteps: chosen for a tolerance of ", network_.tolerance,
             network_.longestStep == kNever ? "" : concat(", and ", durationText(network_.longestStep), " at most"),
             '\n');
    }
    if (const auto moving = std::ranges::count_if(network_.islands, &Island::moves); moving > 1)
      append(out_, "It falls into ", moving, " networks that step apart\n");
    states();
    sources();
    sortedEquations();
    loops();
    return std::move(out_);
  }

 private:
  void section(std::string_view title, const std::vector<std::string>& lines) {
    append(out_, '\n', title, " (", lines.size(), ")\n");
    for (const std::string& line : lines) append(out_, "  ", line, '\n');
  }

  void states() {
    std::vector<std::string> independent;
    std::vector<std::string> dependent;
    for (Index index = 0; index < equations_.unknowns.size(); ++index) {
      const Unknown& unknown = equations_.unknowns[index];
      if (unknown.isState()) independent.push_back(concat(blame_.nameOf(index), " starts at ", tidy(unknown.start)));
      if (unknown.isDependent && unknown.isUnderDer) dependent.push_back(blame_.nameOf(index));
    }
    section("States", independent);
    if (!dependent.empty()) section("Dependent states, which follow from the others", dependent);
    std::vector<std::string> constraints;
    for (const Equation& equation : equations_.list) {
      if (equation.isProjected) constraints.push_back(concat(text(equation.residual), " = 0"));
    }
    if (!constraints.empty()) section("Constraints, each making one state dependent at every step", constraints);
  }

  void sources() {
    std::vector<std::string> lines;
    lines.reserve(network_.sources.size());
    for (const Source& source : network_.sources)
      lines.push_back(concat(source.name, " = ", asFloat(program_.data[source.slot])));
    section("Sources, which can be pushed", lines);
  }

  void sortedEquations() {
    std::vector<std::string> lines;
    for (const EquationBlock& block : equations_.blocks) {
      if (block.loop == kNone && block.equations.size() == 1) {
        lines.push_back(assignment(block));
        continue;
      }
      loopBlocks_.push_back(&block);
      for (const Index equation : block.equations)
        lines.push_back(concat(text(equations_.list[equation].residual), " = 0    [loop ", loopBlocks_.size(), ']'));
    }
    section("Equations, in the order that they are solved", lines);
  }

  std::string assignment(const EquationBlock& block) {
    const Node sought = graph_.unknown(block.unknowns[0]);
    std::vector<Term> terms = graph_.termsOf(equations_.list[block.equations[0]].residual);
    const auto own = std::ranges::find(terms, sought, &Term::at);
    const double coefficient = own->factor;
    terms.erase(own);
    return concat(text(sought), " = ", text(graph_.scaled(graph_.sum(terms), -1 / coefficient)));
  }

  void loops() {
    std::vector<std::string> lines;
    for (const EquationBlock* block : loopBlocks_) {
      std::string how = "linear, solved when compiling";
      if (block->loop != kNone) {
        const std::string unknowns = listed(blame_.namesOf(equations_.loops[block->loop].unknowns));
        how = concat(equations_.loops[block->loop].isLinear ? "linear with changing coefficients, solved for "
                                                            : "nonlinear, solved by Newton's method for ",
                     unknowns);
      }
      lines.push_back(concat("loop ", lines.size() + 1, ", of ", listed(blame_.namesOf(block->unknowns)), ": ", how));
    }
    section("Loops", lines);
  }

  std::string operand(Node node) {
    const NodeData& data = graph_[node];
    const bool isInfix =
        data.kind == NodeKind::Formula && (data.formula < Formula::Min || data.formula == Formula::Select);
    const bool isSum = data.kind == NodeKind::Sum && !graph_.constantOf(node);
    return isSum || isInfix || data.kind == NodeKind::Condition ? concat('(', text(node), ')') : text(node);
  }

  std::string sumText(const std::vector<Term>& terms) {
    std::string sum;
    for (const Term& term : terms) {
      if (graph_[term.at].dependence == kOnGaps) continue;
      const double size = tidy(std::fabs(term.factor));
      if (term.factor < 0) sum += sum.empty() ? "-" : " - ";
      if (term.factor > 0 && !sum.empty()) sum += " + ";
      if (term.at == Graph::kOne || size != 1) append(sum, size, term.at == Graph::kOne ? "" : " * ");
      const Formula formula = graph_[term.at].formula;
      if (term.at != Graph::kOne)
        sum += formula == Formula::Multiply || formula == Formula::Divide ? text(term.at) : operand(term.at);
    }
    return sum.empty() ? "0" : sum;
  }

  std::string formulaText(const NodeData& data) {
    if (data.formula == Formula::Select)
      return concat("if ", text(data.a), " then ", text(data.b), " else ", text(data.c));
    if (data.formula == Formula::Table) {
      const Table& table = program_.tables[data.detail / kTableDetails];
      return concat(table.name, std::string(data.detail / 4 % 4 + data.detail % 4, '\''), '(', text(data.a),
                    table.y.empty() ? "" : concat(", ", text(data.b)), ')');
    }
    const std::span<const MathsFunction> functions = mathsFunctions();
    const auto function = std::ranges::find(functions, data.formula, &MathsFunction::formula);
    if (function == functions.end()) return concat(operand(data.a), ' ', symbolOf(data.formula), ' ', operand(data.b));
    return concat(function->name, '(', text(data.a), data.b == kNone ? "" : concat(", ", text(data.b)), ')');
  }

  std::string inputText(Index number, Index order) {
    const InputInfo& input = equations_.inputs[number];
    if (input.dependence == kOnGaps) return "0";
    if (order > 0) return concat("der(", inputText(number, order - 1), ')');
    return input.delay == 0 ? input.name : concat("delay(", text(input.argument), ", ", durationText(input.delay), ')');
  }

  std::string conditionText(const ConditionInfo& condition, Index value) {
    const std::string argument = text(condition.argument);
    if (value == Condition::kIsAtZero) return concat(argument, " == 0");
    if (condition.kind == ConditionKind::Floor) return concat("floor(", argument, ')');
    if (condition.kind == ConditionKind::Round) return concat("round(", argument, ')');
    if (condition.kind == ConditionKind::Truncate) return concat("int(", argument, ')');
    return concat(argument, condition.asksAbove ? " > 0" : " >= 0");
  }

  std::string text(Node node) {
    // Shared operands are written out each time, which a high derivative could make enormous.
    constexpr std::size_t kMostNodes = 10'000'000;
    if (++nodesWritten_ > kMostNodes) return "...";
    const NodeData data = graph_[node];
    switch (data.kind) {
      case NodeKind::One:
        return "1";
      case NodeKind::Clock:
        return "time";
      case NodeKind::Unknown:
        return blame_.nameOf(data.a);
      case NodeKind::Input:
        return inputText(data.a, data.b);
      case NodeKind::Condition:
        return conditionText(equations_.conditions[data.a], data.b);
      case NodeKind::Sum:
        return sumText(data.terms);
      case NodeKind::Formula:
        return formulaText(data);
      case NodeKind::Kept:
        break;
    }
    return text(data.a);
  }

  const Program& program_;
  const Network& network_;
  Equations& equations_;
  Graph& graph_;
  Blame blame_;
  std::vector<const EquationBlock*> loopBlocks_;
  std::size_t nodesWritten_ = 0;
  std::string out_;
};

}  // namespace

std::string describeNetwork(const Assembly& assembly, Equations& equations) {
  return Reporter(assembly, equations).report();
}

}  // namespace arche
