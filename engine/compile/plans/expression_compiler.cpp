// The tree is rewritten first, so that the compiler of Python bodies meets nothing but locals and constants, and needs
// to know nothing of test plans.
#include "engine/compile/plans/expression_compiler.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/python/expressions.h"
#include "engine/compile/components/states.h"
#include "engine/compile/declarations.h"
#include "engine/compile/paths.h"

namespace arche {
namespace {

Expr negation(Expr expr) {
  Expr whole{.kind = ExprKind::Unary, .op = Operator::Not, .span = expr.span, .name = {"not", expr.span}};
  whole.adopt(std::move(expr));
  return whole;
}

// Whether the instruction keeps to its frame and the constants. A plan belongs to no part and no job, so it has neither
// a part's data, where the random streams are, nor a message.
bool onlyReads(const Instruction& instruction) {
  if (hasEffect(instruction.op, effects::kChangesRun | effects::kSuspends)) return false;
  const auto isWithinReach = [](FieldKind kind, Operand at) {
    return !isOperand(kind) || spaceOf(at) == Space::Frame || spaceOf(at) == Space::Constant;
  };
  const Opcode& opcode = opcodeOf(instruction.op);
  return isWithinReach(opcode.a, instruction.a) && isWithinReach(opcode.b, instruction.b) &&
         isWithinReach(opcode.c, instruction.c);
}

class ExpressionCompiler {
 public:
  ExpressionCompiler(Unit& unit, const Names& names, Index type)
      : unit_(unit), program_(unit.program), names_(names), emitter_(unit, unit.type(type).size) {
    compiled_.type = type;
    compiled_.function = scope_.function = declareFunction(unit, "a test plan's line", type);
    scope_.component = &unit.components[program_.parts[0].component];
  }

  PlanExpression compile(Expr expr) {
    replaceNames(expr);
    python::Locals none;
    const Value value = python::Expressions(unit_, emitter_, scope_, none).valueAs(expr, compiled_.type);
    emitter_.store(Value::located(compiled_.type, operand(Space::Frame, 0)), value, expr.span);
    emitter_.finish(compiled_.function, expr.span);

    // Looking at the code, and not at the tree, leaves no way to an effect unnoticed.
    for (Index i = program_.functions[compiled_.function].entry; i < program_.code.size(); ++i) {
      if (onlyReads(program_.code[i])) continue;
      throw SourceError(expr.span,
                        "a test plan only reads the run; it cannot call a function, draw a number or make a string");
    }
    return std::move(compiled_);
  }

 private:
  // Puts a local in place of each thing that is read from the run. The rest is ordinary Python.
  void replaceNames(Expr& expr) {
    if (expr.kind == ExprKind::Chain) {
      throw SourceError(expr.span, "a chained comparison is refused; write `a < x and x < b`");
    }
    if (expr.kind == ExprKind::Call && expr.name.text == "count") return replaceCount(expr);
    if (expr.isName("true") || expr.isName("false")) {
      expr = {.kind = ExprKind::Bool, .span = expr.span, .number = expr.isName("true") ? 1 : 0};
      return;
    }
    if (replaceStateTest(expr)) return;
    if (expr.kind == ExprKind::Comprehension) return replaceInComprehension(expr);
    if (isInSystem(expr) && !isInList(expr)) return replaceValue(expr);
    // What is left of this shape is the model's own, such as `Mode.Run` or `math.pi`.
    if (expr.kind == ExprKind::Member && expr.operands[0].kind == ExprKind::Name) return;
    if (expr.kind == ExprKind::Element) refuseComputedIndex(expr);
    for (Expr& operand : expr.operands) replaceNames(operand);
  }

  void replaceInComprehension(Expr& whole) {
    const std::size_t outer = counters_.size();
    for (Expr& clause : std::span(whole.operands).subspan(1)) {
      if (clause.kind != ExprKind::Clause) {
        replaceNames(clause);
        continue;
      }
      replaceNames(clause.operands[1]);
      addCounters(clause.operands[0]);
    }
    replaceNames(whole.operands[0]);
    counters_.resize(outer);
  }

  void addCounters(const Expr& target) {
    if (target.kind == ExprKind::Name) counters_.push_back(target.name.text);
    for (const Expr& inner : target.operands) addCounters(inner);
  }

  // A list's elements move, so the whole list is read and then indexed.
  [[nodiscard]] bool isInList(const Expr& path) const {
    return std::ranges::any_of(pathSteps(path), [this](const Expr* step) {
      if (step->kind != ExprKind::Element) return false;
      try {
        const Index type = names_.probe(pathText(unit_, step->operands[0], Language::Python)).type;
        return type != kNone && unit_.type(type).kind == TypeKind::List;
      } catch (const Refusal&) {
        return false;
      }
    });
  }

  // Parts and ports are looked up before the run, so only an array of values can have an index that the run decides.
  void refuseComputedIndex(const Expr& element) const {
    if (!isInSystem(element.operands[0])) return;
    const std::string array = pathText(unit_, element.operands[0], Language::Python);
    const std::string first = array + "[0]";
    const bool hasParts = std::ranges::count(program_.parts, first, &Part::path) > 0;
    if (!hasParts && std::ranges::count(program_.ports, first, &Port::path) == 0) return;
    throw SourceError(element.operands[1].span,
                      concat('`', array, "` is an array of ", hasParts ? "parts" : "ports",
                             ", so its index must be a constant from 0 up, as in `", first, '`'));
  }

  // Whether the expression is a path that can only mean something in the system, with every index known.
  [[nodiscard]] bool isInSystem(const Expr& expr) const {
    const std::vector<const Expr*> steps = pathSteps(expr);
    if (steps.empty() || !std::ranges::all_of(steps, [this](const Expr* step) { return isFixed(*step); })) return false;
    const Name& root = steps[0]->name;
    if (std::ranges::count(counters_, root.text) > 0) return false;
    // As in a body, the system's own variables come before constants and enums of the same name.
    const Member* own = scope_.component->member(root.text);
    if (own != nullptr && (steps.size() > 1 || own->kind == Member::Kind::Variable)) return true;
    // The compiler has the better cure for an enum's bare value.
    const auto isItsValue = [&](const Type& type) { return std::ranges::count(type.values, root.text) > 0; };
    const bool isModels = findConstant(unit_, root) != nullptr || findDeclaredType(unit_, root) != kNone ||
                          (steps.size() > 1 && isInLibrary(*steps[1])) ||
                          (steps.size() == 1 && std::ranges::any_of(program_.types, isItsValue));
    return !isModels && root.text != "math" && root.text != "PI";
  }

  [[nodiscard]] bool isInLibrary(const Expr& path) const {
    const Name name = dottedNameOf(path);
    return unit_.declared.find(Namespace::Constant, name) != kNone ||
           unit_.declared.find(Namespace::Type, name) != kNone;
  }

  [[nodiscard]] bool isFixed(const Expr& step) const {
    if (step.kind != ExprKind::Element) return true;
    try {
      return pythonConstant(unit_, step.operands[1], kInt64) >= 0;
    } catch (const SourceError&) {
      return false;
    }
  }

  [[nodiscard]] Observed lookUp(const Expr& path) const {
    Observed observed{.name = pathText(unit_, path, Language::Python)};
    try {
      observed.probe = names_.probe(observed.name);
    } catch (const Refusal& refusal) {
      throw SourceError(path.span, concat("cannot read `", observed.name, "`: ", refusal.what()));
    }
    observed.type = observed.probe.type;
    return observed;
  }

  void replaceValue(Expr& expr) {
    Observed observed = lookUp(expr);
    if (observed.probe.kind == Probe::Kind::State) nameStates(observed, expr.span);
    // The messages of a port may give one field different types. A float can stand for any of them that is a number.
    for (const Probe::Carrier& carrier : observed.probe.carriers) {
      if (carrier.type == observed.probe.type) continue;
      if (!unit_.type(carrier.type).isNumber() || !unit_.type(observed.probe.type).isNumber()) {
        throw SourceError(expr.span,
                          concat("the port's messages give `", observed.name, "` different types; read a var"));
      }
      observed.type = kFloat64;
    }
    replace(expr, std::move(observed));
  }

  void nameStates(Observed& observed, const Span& span) {
    const Machine& machine = program_.componentOf(observed.probe.part).machine;
    if (machine.hasRegions) {
      throw SourceError(span,
                        concat('`', observed.name, "` may be several states at once; compare it with one's name"));
    }
    observed.kind = Observed::Kind::StateName;
    observed.type = kString;
    for (const State& state : machine.states) observed.states.push_back(unit_.string(state.name));
  }

  // `part.state == "S"` also holds inside S.
  bool replaceStateTest(Expr& expr) {
    if (expr.kind != ExprKind::Binary || (expr.op != Operator::Equal && expr.op != Operator::Unequal)) return false;
    const bool isReversed = !isStatePath(expr.operands[0]);
    const Expr& path = expr.operands[isReversed ? 1 : 0];
    const Expr& other = expr.operands[isReversed ? 0 : 1];
    const std::optional<std::string> text = isStatePath(path) ? constantText(other) : std::nullopt;
    if (!text) return false;

    Observed observed = lookUp(path);
    observed.kind = Observed::Kind::InStates;
    observed.type = kBool;
    const ComponentInfo& owner = unit_.components[program_.parts[observed.probe.part].component];
    // With regions, "A, B" asks for both.
    for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
      end = text->find(',', begin);
      const Name state{std::string(trimmed(text->substr(begin, end - begin))), other.span};
      observed.states.push_back(findState(unit_, owner, state, kRootState));
    }
    const bool negates = expr.op == Operator::Unequal;
    replace(expr, std::move(observed));
    if (negates) expr = negation(std::move(expr));
    return true;
  }

  [[nodiscard]] bool isStatePath(const Expr& expr) const {
    return expr.name.text == "state" && isInSystem(expr) && lookUp(expr).probe.kind == Probe::Kind::State;
  }

  [[nodiscard]] std::optional<std::string> constantText(const Expr& expr) const {
    if (expr.kind == ExprKind::String) return expr.name.text;
    const Constant* constant = expr.kind == ExprKind::Name ? findConstant(unit_, expr.name) : nullptr;
    if (constant == nullptr || constant->type != kString) return std::nullopt;
    return program_.strings[static_cast<Index>(constant->slots[0])];
  }

  // `count(port, MSG)`, or `count(port)` for all its messages: those that left it and those that arrived.
  void replaceCount(Expr& call) {
    if (call.operands.empty() || call.operands.size() > 2) throw SourceError(call.span, "write count(part.port, MSG)");
    const std::string path = pathText(unit_, call.operands[0], Language::Python);
    const Index port = refusingAt(call.operands[0].span, [&] { return names_.port(path); });
    const Index message = call.operands.size() == 1 ? kNone : resolveMessage(unit_, dottedNameOf(call.operands[1]));
    Observed observed{.kind = Observed::Kind::Count, .probe = {.part = program_.ports[port].part}, .type = kInt64};
    observed.name = concat("count(", path, message == kNone ? "" : ", " + program_.messages[message].name, ')');
    const PortDefinition& definition = program_.definitionOf(port);
    for (const auto* list : {&definition.sends, &definition.receives}) {
      for (const PortMessage& portMessage : *list) {
        if (message != kNone && portMessage.message != message) continue;
        observed.counts.push_back(
            {.type = kInt64, .slot = program_.ports[port].data + portMessage.record + PortMessage::kCount});
      }
    }
    if (observed.counts.empty())
      throw SourceError(call.span, concat(observed.name, " is always 0: the port lists no such message"));
    replace(call, std::move(observed));
  }

  void replace(Expr& expr, Observed observed) {
    const Value value = emitter_.temporary(observed.type, expr.span);
    observed.inFrame = offsetOf(value.at);
    compiled_.reads.push_back(std::move(observed));
    // No name that a user can write holds a `#`.
    scope_.locals.add({concat('#', compiled_.reads.size()), value});
    expr = {.kind = ExprKind::Name, .span = expr.span, .name = {scope_.locals.all().back().name, expr.span}};
  }

  Unit& unit_;
  const Program& program_;
  const Names& names_;
  Emitter emitter_;
  Scope scope_;
  PlanExpression compiled_;
  std::vector<std::string> counters_;  // of the comprehensions around
};

}  // namespace

PlanExpression compileValue(Unit& unit, const Names& names, const Expr& expr, Index type) {
  try {
    return ExpressionCompiler(unit, names, type).compile(expr);
  } catch (const Unsupported& unsupported) {
    throw cannotUse(unsupported);
  }
}

Index onlyPartRead(const PlanExpression& expression) {
  Index part = kNone;
  for (const Observed& observed : expression.reads) {
    if (observed.probe.kind == Probe::Kind::Param) continue;
    if (observed.probe.kind == Probe::Kind::Measure && observed.probe.measure.kind != Measure::Kind::Statistic)
      return kNone;
    if (part != kNone && part != observed.probe.part) return kNone;
    part = observed.probe.part;
  }
  return part;
}

}  // namespace arche
