// A part's own equations, from their trees into the graph. Params become constants.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/base/text.h"
#include "engine/compile/code/builtins.h"
#include "engine/compile/code/slips.h"
#include "engine/compile/network/equations.h"
#include "engine/compile/wiring_index.h"
#include "engine/program/names.h"
#include "engine/program/values.h"
#include "engine/vm/actuator.h"

namespace arche {
namespace {

class Translator {
 public:
  Translator(Unit& unit, ComponentInfo& info, Assembly* assembly, Index part, Equations& equations)
      : unit_(unit),
        info_(info),
        assembly_(assembly),
        part_(part),
        equations_(equations),
        graph_(equations.graph),
        constants_(assembly == nullptr ? Constants(unit, {.component = &info}) : assembly->constantsIn(part)) {}

  void add(const EquationDecl& equation) {
    const Span span = equation.left.span.through(equation.right.span);
    const Node left = value(equation.left);
    const Node residual = graph_.subtract(left, value(equation.right));
    equations_.list.push_back({residual, part_, span});
  }

 private:
  Node value(const Expr& expr) {
    const Node node = translate(expr);
    const auto isFinite = [](const Term& term) { return std::isfinite(term.factor); };
    if (assembly_ == nullptr || std::ranges::all_of(graph_[node].terms, isFinite)) return node;
    const std::array parts{part_};
    const Blame blame(*assembly_, equations_);
    throw blame.error(parts, concat("in the equations of ", blame.listParts(parts), ", `",
                                    unit_.sources.text(expr.span), "` is not finite; look for a param that is 0"));
  }

  Node translate(const Expr& expr) {
    switch (expr.kind) {
      case ExprKind::Name:
      case ExprKind::Member:
      case ExprKind::Element:
        return named(expr);
      case ExprKind::Call:
        return call(expr);
      case ExprKind::Unary:
        if (expr.op == Operator::Complement) throw notInEquations(expr.name);
        return graph_.subtract(expr.op == Operator::Not ? Graph::kOne : Graph::kZero, value(expr.operands[0]));
      case ExprKind::Binary:
        return binary(expr);
      case ExprKind::Conditional:
        return conditional(expr);
      default:
        return constant(expr);
    }
  }

  static SourceError notInEquations(const Name& symbol) {
    return {symbol.span, concat("equations are in floats, so they have no `", symbol.text, '`',
                                symbol.text == "^" ? "; write pow(x, y)" : "")};
  }

  void requireScalar(Index type, const Span& span) const {
    if (unit_.type(type).isScalar()) return;
    throw SourceError(span, concat("an equation is between numbers, and this is of type ", unit_.type(type).name,
                                   "; name one number in it"));
  }

  // A duration counts seconds here, like `time`.
  Node numberNode(Index type, Slot slot) {
    return graph_.constant(type == kDuration ? inSeconds(slot) : numberOf(unit_.type(type), slot));
  }

  Node constant(const Expr& expr) {
    const Constant result = constants_.evaluate(expr, kNone);
    requireScalar(result.type, expr.span);
    warnOfSlip(unit_, {.slip = result.slip});
    return numberNode(result.type, result.slots[0]);
  }

  Node binary(const Expr& expr) {
    const Node a = value(expr.operands[0]);
    const Node b = value(expr.operands[1]);
    const auto compare = [&](Formula formula, Node left, Node right) {
      const Node actual = graph_.apply(formula, left, right);
      readsContinuous_ = readsContinuous_ || !graph_.isHeld(actual);
      return equations_.conditionFor(actual, part_);
    };
    // clang-format off
    switch (expr.op) {
      case Operator::Add: return graph_.add(a, b);
      case Operator::Subtract: return graph_.subtract(a, b);
      case Operator::Multiply:
      case Operator::And: return graph_.multiply(a, b);
      case Operator::Divide: return graph_.divide(a, b);
      case Operator::Remainder: return graph_.apply(Formula::Remainder, a, b);
      case Operator::Or: return graph_.apply(Formula::Max, a, b);
      case Operator::Equal: return compare(Formula::Equal, a, b);
      case Operator::Unequal: return graph_.subtract(Graph::kOne, compare(Formula::Equal, a, b));
      case Operator::Less: return compare(Formula::Less, a, b);
      case Operator::AtMost: return compare(Formula::AtMost, a, b);
      case Operator::Greater: return compare(Formula::Less, b, a);
      case Operator::AtLeast: return compare(Formula::AtMost, b, a);
      default: throw notInEquations(expr.name);
    }
    // clang-format on
  }

  Node conditional(const Expr& expr) {
    readsContinuous_ = false;
    const Node condition = value(expr.operands[0]);
    const bool wasGuarded = std::exchange(isGuarded_, isGuarded_ || readsContinuous_);
    // An arm that a param rules out may well divide by that param.
    const std::optional<double> known = assembly_ == nullptr ? std::nullopt : graph_.constantOf(condition);
    const Node whenTrue = known == 0.0 ? Graph::kZero : value(expr.operands[1]);
    const Node whenFalse = known && *known != 0 ? Graph::kZero : value(expr.operands[2]);
    isGuarded_ = wasGuarded;
    return graph_.apply(Formula::Select, condition, whenTrue, whenFalse);
  }

  std::vector<Node> arguments(const Expr& expr, std::size_t count) {
    requireArguments(expr, count, count);
    std::vector<Node> nodes;
    nodes.reserve(count);
    for (const Expr& operand : expr.operands) nodes.push_back(value(operand));
    nodes.resize(std::max<std::size_t>(count, 2), kNone);
    return nodes;
  }

  // While a crossing is sought, `if h > 0 then sqrt(h) else 0` is worked out a little past it.
  Node withinDomain(Formula formula, Node x, Node exponent) {
    const std::optional<double> power = formula == Formula::Pow ? graph_.constantOf(exponent) : std::nullopt;
    if (formula == Formula::Sqrt || (power && *power != std::floor(*power)))
      return graph_.apply(Formula::Max, x, Graph::kZero);
    if (formula == Formula::Ln || formula == Formula::Log10)
      return graph_.apply(Formula::Max, x, graph_.constant(1e-300));
    if (formula != Formula::Asin && formula != Formula::Acos) return x;
    return graph_.apply(Formula::Min, graph_.apply(Formula::Max, x, graph_.constant(-1)), Graph::kOne);
  }

  Node extreme(const Expr& expr) {
    requireExtremeArguments(expr);
    const std::vector<Node> nodes = arguments(expr, expr.operands.size());
    Node result = nodes[0];
    for (std::size_t i = 1; i < nodes.size(); ++i)
      result = graph_.apply(keepsLarger(expr, i) ? Formula::Max : Formula::Min, result, nodes[i]);
    return result;
  }

  Node call(const Expr& expr) {
    const std::string& name = expr.name.text;
    if (name == "der") {
      const bool wasUnderDer = std::exchange(isUnderDer_, true);
      const Node argument = arguments(expr, 1)[0];
      isUnderDer_ = wasUnderDer;
      return equations_.differentiate(argument);
    }
    if (name == "seconds" || name == "float") return arguments(expr, 1)[0];
    if (const std::optional<Time> unit = name == "min" || name == "h" ? std::nullopt : durationUnit(name)) {
      return graph_.scaled(arguments(expr, 1)[0], inSeconds(*unit));
    }
    if (isExtreme(expr)) return extreme(expr);
    const MathsFunction* function = findMaths(name);
    if (function == nullptr) throw notCallable(expr.name);
    const std::vector<Node> nodes = arguments(expr, function->arguments);
    return graph_.apply(function->formula, isGuarded_ ? withinDomain(function->formula, nodes[0], nodes[1]) : nodes[0],
                        nodes[1]);
  }

  [[nodiscard]] SourceError notCallable(const Name& name) const {
    std::vector<std::string> names{"der", "clamp"};
    for (const MathsFunction& function : mathsFunctions()) names.emplace_back(function.name);
    std::string cure = suggestion(name.text, names);
    if (name.text == "now") cure = "write `time`, which counts seconds";
    if (name.text == "rand" || name.text == "gauss" || info_.functions.contains(name.text)) {
      cure = "call it in a body, store the result in a var, and read that var here";
    }
    return {name.span, concat("an equation cannot call `", name.text, "`; ", cure)};
  }

  // The rest of a path as text, such as `.pose.x` or `[2]`.
  std::string suffixOf(std::span<const Expr* const> steps) {
    std::string suffix;
    for (const Expr* step : steps) {
      if (step->kind != ExprKind::Element) {
        append(suffix, '.', step->name.text);
      } else {
        append(suffix, '[', assembly_ == nullptr ? 0 : constants_.integer(step->operands[1]), ']');
      }
    }
    return suffix;
  }

  Node placeholder() {
    equations_.unknowns.emplace_back();
    return graph_.unknown(sizeOf(equations_.unknowns) - 1);
  }

  Node named(const Expr& expr) {
    const std::vector<const Expr*> all = pathSteps(expr);
    const Member* own = all.empty() ? nullptr : info_.member(all[0]->name.text);
    if (own == nullptr) return expr.isName("time") ? Graph::kTime : constant(expr);
    indexPath(unit_, info_, expr);
    if (own->kind == Member::Kind::Broken) throw SourceError::alreadyReported();

    // Without a system, inner parts do not exist yet, and the equation is only being checked.
    const bool isInner = own->kind == Member::Kind::Part || own->kind == Member::Kind::Delegation;
    if (assembly_ == nullptr && isInner) return placeholder();

    // Follow the path to the part that owns the name. It ends at an actuator's output or at a variable.
    std::span<const Expr* const> steps = all;
    const Index part = isInner ? followParts(*assembly_, part_, constants_, steps) : part_;
    ComponentInfo& owner = isInner ? assembly_->infoOf(part) : info_;
    const Member* member = steps.empty() ? nullptr : owner.member(steps[0]->name.text);
    if (member != nullptr && member->kind == Member::Kind::Port)
      return output(part, owner, member->index, steps.subspan(1), expr.span);
    if (member != nullptr && member->kind == Member::Kind::PhysicalPort && steps.size() > 1) {
      member = owner.member(joinPath(steps[0]->name.text, steps[1]->name.text));
      steps = steps.subspan(1);
    }
    if (member != nullptr && member->kind == Member::Kind::Variable)
      return variable(part, owner, member->index, steps.subspan(1), expr.span);
    const std::string_view written = unit_.sources.text(expr.span);
    throw SourceError(expr.span,
                      withCure(concat('`', written, "` is not a quantity, a signal, or a port's potential or flow"),
                               suggestion(written, owner.memberNames({Member::Kind::Variable}))));
  }

  Node variable(Index part, ComponentInfo& owner, Index index, std::span<const Expr* const> rest, const Span& span) {
    // Find the one number that the path names inside the variable.
    const Variable& declared = unit_.component(owner).variables[index];
    const std::string suffix = suffixOf(rest);
    Index type = declared.type;
    Index slot = declared.offset;
    try {
      descend(unit_.program, type, slot, suffix, declared.name + suffix);
    } catch (const Refusal& refusal) {
      throw SourceError(span, refusal.what());
    }
    requireScalar(type, span);
    warnOfSlip(unit_, {.slip = slipKeptByName(unit_, owner.variables[index])});

    // While the component is being checked, note the vars that equations read, so that stores to them wake the network.
    if (assembly_ == nullptr) {
      if (declared.kind == VariableKind::Var) owner.feedsNetwork[index] = true;
      if (isUnderDer_ && declared.kind == VariableKind::Quantity) owner.isUnderDer[index] = true;
      return placeholder();
    }
    if (declared.kind == VariableKind::Var && !owner.feedsNetwork[index]) {
      throw SourceError(span, "a part's vars are its own; give it an `out y: signal` that carries this one");
    }

    // The number is an unknown, a param that is fixed for the run, or an input that may change between steps.
    const Part& instance = unit_.program.parts[part];
    slot += instance.data;
    if (const auto found = equations_.unknownAtSlot.find(slot); found != equations_.unknownAtSlot.end())
      return graph_.unknown(found->second);
    if (declared.kind == VariableKind::Param && !owner.variables[index]->isSource)
      return numberNode(type, unit_.program.data[slot]);
    const Node input = equations_.inputFor({slot, type, part, joinPath(instance.path, declared.name + suffix)});
    return type == kDuration ? graph_.divide(input, graph_.constant(kSecond)) : input;
  }

  Node output(Index part, const ComponentInfo& owner, Index portIndex, std::span<const Expr* const> rest,
              const Span& span) {
    const PortDefinition& port = unit_.component(owner).ports[portIndex];
    const bool isIndexed = port.isArray && !rest.empty() && rest[0]->kind == ExprKind::Element;
    const Slot element = isIndexed && assembly_ != nullptr ? constants_.integer(rest[0]->operands[1]) : 0;
    const std::string field = suffixOf(rest.subspan(isIndexed ? 1 : 0));
    for (const PortMessage& portMessage : port.receives) {
      for (const DeviceNumber& number : portMessage.numbers) {
        if (isIndexed != port.isArray || element < 0 || element >= port.length ||
            field != concat('.', number.name, ".output"))
          continue;
        if (assembly_ == nullptr) return placeholder();
        const Port& instance =
            unit_.program.ports[unit_.program.parts[part].firstPort + port.firstPort + static_cast<Index>(element)];
        const Index slot = instance.data + number.inPort;
        return equations_.inputFor(
            {slot, kNone, part, instance.path + field, Drive::load(&unit_.program.data[slot]).lag > 0});
      }
    }
    throw SourceError(
        span,
        "of a data port, equations read only an actuator's output, as in `cmd.nm.output`; keep other fields in a var");
  }

  Unit& unit_;
  ComponentInfo& info_;
  Assembly* assembly_;
  Index part_;
  Equations& equations_;
  Graph& graph_;
  Constants constants_;
  bool readsContinuous_ = false;
  bool isUnderDer_ = false;
  bool isGuarded_ = false;  // inside an `if` whose condition can cross within a step
};

}  // namespace

void addOwnEquations(Unit& unit, ComponentInfo& info, Assembly* assembly, Index part, Equations& equations) {
  for (const EquationDecl& equation : info.decl->equations) {
    unit.diagnostics.attempt([&] { Translator(unit, info, assembly, part, equations).add(equation); });
  }
}

}  // namespace arche
