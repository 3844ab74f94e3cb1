// The tree is rewritten first, so that the compiler of Python bodies meets nothing but locals and constants, and needs
// to know nothing of test plans.
#include "engine/compile/plans/expression_compiler.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "engine/base/text.h"
#include "engine/compile/code/python/expressions.h"
#include "engine/compile/components/states.h"
#include "engine/compile/declarations.h"
#include "engine/compile/paths.h"
#include "engine/compile/plans/targets.h"

namespace arche {
namespace {

Expr negation(Expr expr) {
  Expr whole{.kind = ExprKind::Unary, .op = Operator::Not, .span = expr.span, .name = {"not", expr.span}};
  whole.adopt(std::move(expr));
  return whole;
}

bool changesItsList(const Expr& expr) {
  constexpr auto kMethods = std::to_array<std::string_view>(
      {"append", "extend", "insert", "pop", "popleft", "remove", "clear", "reverse", "sort"});
  return expr.kind == ExprKind::Method && std::ranges::count(kMethods, expr.name.text) > 0;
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

// The one part whose changing values are read; kNone when there are several, or none.
Index onlyPartAmong(const std::vector<Observed>& reads) {
  Index part = kNone;
  for (const Observed& observed : reads) {
    if (observed.probe.kind == Probe::Kind::Param) continue;
    if (observed.probe.kind == Probe::Kind::Measure && observed.probe.measure.kind != Measure::Kind::Statistic)
      return kNone;
    if (part != kNone && part != observed.part) return kNone;
    part = observed.part;
  }
  return part;
}

class ExpressionCompiler {
 public:
  ExpressionCompiler(Unit& unit, const Names& names, Index type, Index owner)
      : unit_(unit),
        program_(unit.program),
        names_(names),
        finder_(unit, names, owner),
        emitter_(unit, unit.type(type).size) {
    compiled_.type = type;
    compiled_.function = scope_.function = declareFunction(unit, "a test plan's line", type);
    scope_.component = &unit.components[program_.parts[owner].component];
  }

  PlanExpression compile(Expr expr) {
    replaceNames(expr);
    python::Locals none;
    const Value value = python::Expressions(unit_, emitter_, scope_, none).valueAs(expr, compiled_.type);
    emitter_.store(Value::located(compiled_.type, operand(Space::Frame, 0)), value, expr.span);
    emitter_.finish(compiled_.function, expr.span);

    // Looking at the code, and not at the tree, leaves no way to an effect unnoticed.
    for (Index i = program_.functions[compiled_.function].entry; i < program_.code.size(); ++i) {
      compiled_.readsClock = compiled_.readsClock || program_.code[i].op == Op::Now;
      if (onlyReads(program_.code[i])) continue;
      throw SourceError(expr.span,
                        "a test plan only reads the run; it cannot call a function, draw a number or make a string");
    }
    compiled_.onlyPart = onlyPartAmong(compiled_.reads);
    compiled_.resolve(names_);
    return std::move(compiled_);
  }

 private:
  // A name that a comprehension gives values to. Over an array of parts or ports, it holds an index into `array`.
  struct Counter {
    std::string name;
    std::optional<Expr> array;
  };

  // Puts a local in place of each thing that is read from the run. The rest is ordinary Python.
  void replaceNames(Expr& expr) {
    if (expr.kind == ExprKind::Chain) {
      throw SourceError(expr.span, "a chained comparison is refused; write `a < x and x < b`");
    }
    if (changesItsList(expr))
      throw SourceError(expr.span,
                        concat("a test plan only reads the run; `", expr.name.text, "` would change the list"));
    if (expr.kind == ExprKind::Call && expr.name.text == "count") return replaceCount(expr);
    if (expr.isName("true") || expr.isName("false")) {
      expr = {.kind = ExprKind::Bool, .span = expr.span, .number = expr.isName("true") ? 1 : 0};
      return;
    }
    if (expr.kind == ExprKind::Call && expr.name.text == "len" && expr.operands.size() == 1) {
      if (const std::optional<Index> count = countOf(expr.operands[0]))
        return void(expr = integerAt(expr.span, *count));
    }
    if (replaceStateTest(expr)) return;
    if (expr.kind == ExprKind::Comprehension) return replaceInComprehension(expr);
    const Expr path = spelledOut(expr);
    if (const std::optional<Targets> targets = targetsOf(path)) return replaceValue(expr, *targets);
    // What is left of this shape is the model's own, such as `Mode.Run` or `math.pi`.
    if (expr.kind == ExprKind::Member && expr.operands[0].kind == ExprKind::Name) return;
    for (Expr& operand : expr.operands) replaceNames(operand);
  }

  void replaceInComprehension(Expr& whole) {
    const std::size_t outer = counters_.size();
    for (Expr& clause : std::span(whole.operands).subspan(1)) {
      if (clause.kind != ExprKind::Clause) {
        replaceNames(clause);
        continue;
      }
      std::vector<Counter> added;
      replaceInClause(clause.operands[0], clause.operands[1], added);
      counters_.insert(counters_.end(), added.begin(), added.end());
    }
    replaceNames(whole.operands[0]);
    counters_.resize(outer);
  }

  // An array of parts becomes its indices, also inside a slice, `enumerate`, `zip` and `reversed`.
  void replaceInClause(const Expr& target, Expr& items, std::vector<Counter>& added) {
    const std::string_view call = items.kind == ExprKind::Call ? std::string_view(items.name.text) : "";
    const std::size_t names = target.kind == ExprKind::Tuple ? target.operands.size() : 0;
    if (call == "reversed" && items.operands.size() == 1) return replaceInClause(target, items.operands[0], added);
    if (call == "zip" && names == items.operands.size()) {
      for (std::size_t i = 0; i < names; ++i) replaceInClause(target.operands[i], items.operands[i], added);
      return;
    }
    if (call == "enumerate" && names == 2 && items.operands.size() == 1) {
      addCounters(target.operands[0], added);
      return replaceInClause(target.operands[1], items.operands[0], added);
    }
    Expr& array = items.kind == ExprKind::Slice ? items.operands[0] : items;
    const std::optional<Index> count = target.kind == ExprKind::Name ? countOf(array) : std::nullopt;
    if (count) {
      added.push_back({target.name.text, spelledOut(array)});
      array = nodeAt(array.span, ExprKind::Call, "range", {integerAt(array.span, *count)});
      if (items.kind == ExprKind::Slice) array = nodeAt(array.span, ExprKind::Call, "list", {array});
    } else {
      addCounters(target, added);
    }
    replaceNames(items);
  }

  static void addCounters(const Expr& target, std::vector<Counter>& added) {
    if (target.kind == ExprKind::Name) added.push_back({target.name.text});
    for (const Expr& inner : target.operands) addCounters(inner, added);
  }

  [[nodiscard]] const Counter* findCounter(const std::string& name) const {
    const auto found = std::ranges::find(counters_.rbegin(), counters_.rend(), name, &Counter::name);
    return found == counters_.rend() ? nullptr : &*found;
  }

  // `n.term` as `node[n].term`, where `n` goes through `node`. Alone, `n` is its index.
  [[nodiscard]] Expr spelledOut(const Expr& path, bool isOwner = false) const {
    if (path.kind == ExprKind::Name) {
      const Counter* counter = isOwner ? findCounter(path.name.text) : nullptr;
      if (counter == nullptr || !counter->array) return path;
      return nodeAt(path.span, ExprKind::Element, "", {*counter->array, path});
    }
    if (path.kind != ExprKind::Member && path.kind != ExprKind::Element)
      return {.kind = ExprKind::None, .span = path.span};
    Expr whole = path;
    whole.operands[0] = spelledOut(path.operands[0], true);
    return whole;
  }

  // Nothing unless it is a path to something in the system that can be read as it stands.
  [[nodiscard]] std::optional<Targets> targetsOf(const Expr& path) const {
    if (!isInSystem(path)) return std::nullopt;
    std::vector<std::string> counters;
    counters.reserve(counters_.size());
    for (const Counter& counter : counters_) counters.push_back(counter.name);
    return finder_.find(path, TargetFinder::ArraysOfValues::StopIt, counters);
  }

  [[nodiscard]] std::optional<Index> countOf(const Expr& array) const {
    const Expr path = spelledOut(array);
    const std::optional<Targets> targets = targetsOf(path);
    if (!targets) return std::nullopt;
    const std::optional<Index> count = finder_.countOf(targets->names[0]);
    for (const std::string& name : targets->names) {
      if (count && finder_.countOf(name) != count)
        throw SourceError(array.span,
                          concat('`', name, "` and `", targets->names[0], "` differ in length; use constants here"));
    }
    return count;
  }

  // Whether the expression is a path that can only mean something in the system.
  [[nodiscard]] bool isInSystem(const Expr& expr) const {
    const std::vector<const Expr*> steps = pathSteps(expr);
    if (steps.empty()) return false;
    const Name& root = steps[0]->name;
    // In `for node in node`, the array is still meant by `node[…]`.
    const Counter* counter = findCounter(root.text);
    if (counter != nullptr && (!counter->array || steps.size() == 1)) return false;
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

  [[nodiscard]] Observed lookUp(const std::string& name, const Span& span) const {
    Observed observed{.name = name};
    try {
      observed.probe = names_.probe(name);
    } catch (const NotMeasured& refusal) {
      throw ReadsUnmeasured(span, concat("cannot read `", name, "`: ", refusal.what()));
    } catch (const Refusal& refusal) {
      throw SourceError(span, concat("cannot read `", name, "`: ", refusal.what()));
    }
    const Measure& measure = observed.probe.measure;
    const bool isUp = observed.probe.kind == Probe::Kind::Measure && measure.kind == Measure::Kind::Up;
    observed.part = isUp ? measure.row : observed.probe.part;
    observed.type = observed.probe.type;
    return observed;
  }

  void replaceValue(Expr& expr, const Targets& targets) {
    replace(expr, targets, "", [&](const std::string& name) {
      Observed observed = lookUp(name, expr.span);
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
      return observed;
    });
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
    const bool isReversed = expr.operands[0].name.text != "state" || constantText(expr.operands[0]).has_value();
    const Expr path = spelledOut(expr.operands[isReversed ? 1 : 0]);
    const Expr& other = expr.operands[isReversed ? 0 : 1];
    const std::optional<std::string> text = constantText(other);
    const std::optional<Targets> targets = text && path.name.text == "state" ? targetsOf(path) : std::nullopt;
    if (!targets || lookUp(targets->names[0], path.span).probe.kind != Probe::Kind::State) return false;

    const bool negates = expr.op == Operator::Unequal;
    replace(expr, *targets, "==" + *text, [&](const std::string& name) {
      Observed observed = lookUp(name, path.span);
      observed.kind = Observed::Kind::InStates;
      observed.type = kBool;
      const ComponentInfo& owner = unit_.components[program_.parts[observed.part].component];
      // With regions, "A, B" asks for both.
      for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
        end = text->find(',', begin);
        const Name state{std::string(trimmed(text->substr(begin, end - begin))), other.span};
        observed.states.push_back(findState(unit_, owner, state, kRootState));
      }
      return observed;
    });
    if (negates) expr = negation(std::move(expr));
    return true;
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
    const Expr path = spelledOut(call.operands[0], true);
    const std::optional<Targets> targets = targetsOf(path);
    if (!targets) throw SourceError(path.span, "expected a port, as in count(part.port, MSG)");
    const Index message = call.operands.size() == 1 ? kNone : resolveMessage(unit_, dottedNameOf(call.operands[1]));
    const std::string which = message == kNone ? "" : ", " + program_.messages[message].name;
    replace(call, *targets, "()" + which, [&](const std::string& name) {
      const Index port = refusingAt(path.span, [&] { return names_.port(name); });
      Observed observed{.kind = Observed::Kind::Count,
                        .name = concat("count(", name, which, ')'),
                        .part = program_.ports[port].part,
                        .type = kInt64};
      const PortDefinition& definition = program_.definitionOf(port);
      for (const auto* list : {&definition.sends, &definition.receives}) {
        for (const PortMessage& portMessage : *list) {
          if (message == kNone || portMessage.message == message)
            observed.counts.push_back(program_.ports[port].data + portMessage.record + PortMessage::kCount);
        }
      }
      if (observed.counts.empty())
        throw SourceError(call.span, concat(observed.name, " is always 0: the port lists no such message"));
      return observed;
    });
  }

  // The targets become a local, which is an array if there are several. `manner` says what is read of each.
  template <typename Observe>
  void replace(Expr& expr, const Targets& targets, const std::string& manner, Observe observe) {
    const Span span = expr.span;
    const auto [known, isNew] = locals_.try_emplace(
        concat(targets.dimensions.size(), targets.names.front(), ' ', targets.names.back(), manner));
    if (isNew) {
      // No name that a user can write holds a `#`.
      known->second = concat('#', locals_.size());
      scope_.locals.add({known->second, gather(targets, span, observe)});
    }
    Expr local{.kind = ExprKind::Name, .span = span, .name = {known->second, span}};
    for (const Targets::Dimension& dimension : targets.dimensions) {
      Expr index = *dimension.index;
      replaceNames(index);
      local = nodeAt(span, ExprKind::Element, "", {std::move(local), std::move(index)});
      compiled_.spansParts = true;
    }
    expr = std::move(local);
  }

  template <typename Observe>
  Value gather(const Targets& targets, const Span& span, Observe observe) {
    const std::size_t first = compiled_.reads.size();
    for (const std::string& name : targets.names) compiled_.reads.push_back(observe(name));
    const std::span<Observed> reads = std::span(compiled_.reads).subspan(first);
    Index type = reads[0].type;
    for (const auto& inner : std::views::reverse(targets.dimensions)) type = unit_.arrayType(type, inner.length, span);
    const Value value = emitter_.temporary(type, span);
    Index at = offsetOf(value.at);
    for (Observed& read : reads) {
      if (read.type != reads[0].type)
        throw SourceError(span,
                          concat('`', read.name, "` and `", reads[0].name, "` differ in type; use a constant index"));
      read.inFrame = std::exchange(at, at + unit_.type(read.type).size);
    }
    return Value::located(type, value.at);
  }

  Unit& unit_;
  const Program& program_;
  const Names& names_;
  TargetFinder finder_;
  Emitter emitter_;
  Scope scope_;
  PlanExpression compiled_;
  std::vector<Counter> counters_;              // of the comprehensions around
  std::map<std::string, std::string> locals_;  // by what they hold
};

}  // namespace

PlanExpression compileValue(Unit& unit, const Names& names, const Expr& expr, Index type, Index owner) {
  try {
    return ExpressionCompiler(unit, names, type, owner).compile(expr);
  } catch (const Unsupported& unsupported) {
    throw cannotUse(unsupported);
  }
}

Expr integerAt(const Span& span, Slot value) { return {.kind = ExprKind::Integer, .span = span, .number = value}; }

Expr nodeAt(const Span& span, ExprKind kind, std::string name, std::vector<Expr> operands) {
  Expr node{.kind = kind, .span = span, .name = {std::move(name), span}};
  if (kind == ExprKind::Call) node.labels.resize(operands.size());
  for (Expr& operand : operands) node.adopt(std::move(operand));
  node.span = span;
  return node;
}

}  // namespace arche
