// The statements of a Python body. The body is compiled in passes until the types of its locals are settled, and only
// the last pass keeps its code and its diagnostics.
#include "engine/compile/code/python/statements.h"

#include <algorithm>
#include <iterator>

#include "engine/base/text.h"
#include "engine/compile/code/actions.h"
#include "engine/compile/code/python/expressions.h"
#include "engine/compile/declarations.h"

namespace arche::python {
namespace {

std::span<const Expr> targetsOf(const Statement& statement) {
  if (statement.kind != StatementKind::Assign) return {};
  return {statement.values.data(), statement.values.size() - 1};
}

// The names that the statement itself binds.
std::vector<Name> boundNames(const Statement& statement) {
  std::vector<Name> names;
  if (statement.kind == StatementKind::For) names.push_back(statement.name);
  for (const Expr& target : targetsOf(statement)) {
    if (target.kind == ExprKind::Name) names.push_back(target.name);
  }
  return names;
}

void declareLocals(const Unit& unit, Locals& locals, const Block& block) {
  for (const Statement& statement : block) {
    for (const Name& name : boundNames(statement)) {
      if (locals.declare(name)) unit.noteLocal(name);
    }
    for (const Block& inner : statement.blocks) declareLocals(unit, locals, inner);
  }
}

const Expr& withoutAwait(const Expr& expr) { return expr.kind == ExprKind::Await ? expr.operands[0] : expr; }
const Expr& withoutAwait(Expr&&) = delete;

// The declared type of a path into the part's vars, such as `self.words[i]`, or kNone.
Index typeOfOwnPath(const Unit& unit, const ComponentInfo& component, const Expr& path) {
  if (path.kind != ExprKind::Member && path.kind != ExprKind::Element) return kNone;
  if (path.operands[0].isName("self")) {
    const Member* own = component.member(path.name.text);
    const bool isVar = own != nullptr && own->kind == Member::Kind::Variable;
    return isVar ? unit.component(component).variables[own->index].type : kNone;
  }
  const Index owner = typeOfOwnPath(unit, component, path.operands[0]);
  if (owner == kNone) return kNone;
  if (path.kind == ExprKind::Element) return unit.type(owner).element;
  const std::vector<Field>& fields = unit.type(owner).fields;
  const Index field = unit.fieldNamed(owner, path.name.text);
  return field == kNone ? kNone : fields[field].type;
}

// One pass over a body.
class Pass {
 public:
  Pass(Unit& unit, ComponentInfo& component, const BodyContext& context, Locals& locals,
       const std::set<const Statement*>& maskedLater)
      : unit_(unit),
        context_(context),
        result_(unit.functions[context.function].result),
        locals_(locals),
        maskedLater_(maskedLater),
        emitter_(unit, unit.functions[context.function].signatureSize),
        scope_{.component = &component, .function = context.function, .message = context.message},
        expressions_(unit, emitter_, scope_, locals),
        operators_(expressions_.operators()),
        actions_(unit, emitter_, expressions_, component, context) {}

  void compile(const Block& statements, const Span& span) {
    for (std::string& name : locals_.names()) scope_.locals.add({std::move(name), {}});
    spendWcet(emitter_, context_, span);
    locals_.beginPass(emitter_, span);
    block(statements);
    clearResult(span);
  }

  // Makes this pass the one that counts.
  void finish(const Span& span) {
    for (const Diagnostic& found : found_) {
      if (found.severity == Severity::Error) unit_.diagnostics.error(found.span, found.message);
      if (found.severity == Severity::Warning) unit_.diagnostics.warning(found.span, found.message);
    }
    emitter_.finish(context_.function, span);
  }

 private:
  struct LoopExits {
    std::vector<Index> breaks;
    std::vector<Index> continues;
  };

  template <typename Work>
  bool attempt(Work work) {
    try {
      work();
      return true;
    } catch (const SourceError& error) {
      if (!error.message().empty()) found_.push_back({Severity::Error, error.span(), error.message()});
      return false;
    }
  }

  void warn(const Span& span, std::string message) { found_.push_back({Severity::Warning, span, std::move(message)}); }

  void block(const Block& statements) {
    const Index top = emitter_.top();
    for (const Statement& next : statements) {
      if (!attempt([&] { statement(next); })) markFailed(next);
      emitter_.releaseTo(top);
    }
  }

  void markFailed(const Statement& next) {
    for (const Name& name : boundNames(next)) locals_.markFailed(name.text);
  }

  void statement(const Statement& next) {
    switch (next.kind) {
      case StatementKind::Assign:
        return next.op ? update(next) : assign(next);
      case StatementKind::If:
        return ifChain(next);
      case StatementKind::While:
        return whileLoop(next);
      case StatementKind::For:
        return forLoop(next);
      case StatementKind::Break:
        return loops_.back().breaks.push_back(emitter_.emit({Op::Jump}, next.span));
      case StatementKind::Continue:
        return loops_.back().continues.push_back(emitter_.emit({Op::Jump}, next.span));
      case StatementKind::Return:
        return giveBack(next);
      default:
        return perform(next.values[0]);
    }
  }

  [[nodiscard]] Reach reachOfValue(const Statement& assignment) const {
    return maskedLater_.contains(&assignment) ? Reach::Masked : Reach::Int64;
  }

  void assign(const Statement& next) {
    const Expr& source = next.values.back();
    Dynamic value = expressions_.unnarrowed(source, reachOfValue(next));
    const std::span<const Expr> targets = targetsOf(next);
    if (targets.size() > 1 && value.isStatic()) {
      value = emitter_.pinned(value.cases[0], next.span);
      value.cases[0].producer = kNone;
    }
    for (const Expr& target : targets) {
      if (target.kind == ExprKind::Name) {
        const Value& first = value.cases[0];
        const bool isAggregate = !unit_.type(first.type).isScalar() && !operators_.integers().isLong(first);
        if (isAggregate && !pathSteps(source).empty()) copies_.insert(target.name.text);
        writeLocal(target.name, keptByLocal(next, value));
      } else {
        value = expressions_.held(value, target);
        const Value place = placeOf(target);
        emitter_.store(place, operators_.convert(value, place.type, source.span), next.span);
      }
    }
  }

  // A local holds a long only until its mask.
  Dynamic keptByLocal(const Statement& assignment, const Dynamic& value) {
    const Span& span = assignment.values.back().span;
    if (reachOfValue(assignment) != Reach::Masked) return operators_.narrowed(value, span);
    return value.isStatic() ? operators_.integers().shortened(value.cases[0]) : value;
  }

  void update(const Statement& next) {
    const Expr& target = next.values[0];
    const Expr& change = next.values[1];
    const Reach reach = reachOfValue(next);
    const auto updated = [&](const Dynamic& old) {
      const Dynamic left = expressions_.held(old, change);
      const Dynamic right = expressions_.unnarrowed(change, reachOf(*next.op, 1, change, change, reach));
      return operators_.binary(*next.op, left, right, next.name, reach);
    };
    if (target.kind == ExprKind::Name) {
      if (isOwnVar(target.name) && !locals_.isAssigned(target.name.text))
        throw SourceError(target.span,
                          concat("in Python this is a local with no value; write self.", target.name.text));
      return writeLocal(target.name, keptByLocal(next, updated(expressions_.unnarrowed(target, reach))));
    }
    const Value place = placeOf(target);
    emitter_.store(place, operators_.convert(updated(operators_.seen(place)), place.type, next.span), next.span);
  }

  [[nodiscard]] bool isOwnVar(const Name& name) const {
    const Member* own = scope_.component->member(name.text);
    return own != nullptr && own->kind == Member::Kind::Variable;
  }

  void writeLocal(const Name& name, const Dynamic& value) {
    if (name.text == "self") throw Unsupported{name.span, "assigning to `self`"};
    locals_.write(unit_, emitter_, name, value);
  }

  Value placeOf(const Expr& target) {
    const std::vector<const Expr*> steps = pathSteps(target);
    if (!steps.empty() && steps[0]->kind == ExprKind::Name && copies_.erase(steps[0]->name.text) > 0) {
      warn(target.span, concat('`', steps[0]->name.text, "` is a copy, so this leaves the original as it is; ",
                               "records and arrays are values here, unlike Python's objects"));
    }
    return expressions_.place(target);
  }

  void landAll(const std::vector<Index>& jumps) {
    for (const Index jump : jumps) emitter_.land(jump);
  }

  // After an error in a condition, its block is still checked.
  std::vector<Index> jumpsUnless(const Expr& condition) {
    std::vector<Index> jumps;
    attempt([&] { expressions_.branch(condition, false, jumps); });
    return jumps;
  }

  void ifChain(const Statement& next) {
    const std::size_t before = locals_.checkpoint();
    std::optional<Locals::Names> inEveryBlock;
    std::vector<Index> exits;
    for (std::size_t i = 0; i < next.blocks.size(); ++i) {
      const std::vector<Index> skips = i < next.values.size() ? jumpsUnless(next.values[i]) : std::vector<Index>();
      block(next.blocks[i]);
      if (i + 1 < next.blocks.size()) exits.push_back(emitter_.emit({Op::Jump}, next.span));
      landAll(skips);
      const Locals::Names assigned = locals_.rollBack(before);
      if (!inEveryBlock) inEveryBlock = assigned;
      std::erase_if(*inEveryBlock, [&](const std::string& name) { return !assigned.contains(name); });
    }
    landAll(exits);
    // With no `else`, it may be that no block runs.
    if (next.blocks.size() == next.values.size()) return;
    for (const std::string& name : *inEveryBlock) locals_.markAssigned(name);
  }

  void loopBody(const Statement& next, std::vector<Index> exits, const Instruction& turn) {
    loops_.push_back({std::move(exits), {}});
    block(next.blocks[0]);
    landAll(loops_.back().continues);
    emitter_.emit(turn, next.span);
    landAll(loops_.back().breaks);
    loops_.pop_back();
  }

  void whileLoop(const Statement& next) {
    const std::size_t before = locals_.checkpoint();
    const Index start = emitter_.here();
    loopBody(next, jumpsUnless(next.values[0]), {Op::Loop, start});
    locals_.rollBack(before);
  }

  struct Range {
    Value next;
    Value end;
    std::optional<Value> step;
  };

  Range readRange(const Expr& call) {
    expressions_.requirePositional(call, 1, 3);
    std::vector<Value> bounds;
    const auto add = [&](const Value& bound) {
      emitter_.store(bounds.emplace_back(emitter_.temporary(kInt64, call.span)), bound, call.span);
    };
    if (call.operands.size() == 1) add(Value::scalar(kInt64, 0));
    for (const Expr& argument : call.operands) {
      const Index top = emitter_.top();
      const Value bound = operators_.integer(expressions_.evaluate(argument), "a bound of `range`", argument.span);
      emitter_.releaseTo(top);
      add(bound);
    }
    return {bounds[0], bounds[1], bounds.size() == 3 ? std::optional(bounds[2]) : std::nullopt};
  }

  // Turns `range.end` into the number of turns, and gives their counter.
  Value countTurns(const Range& range, const Span& span) {
    const Value zero = Value::scalar(kInt64, 0);
    Value counter = emitter_.temporary(kInt64, span);
    emitter_.store(counter, zero, span);
    const Index moves = emitter_.emit({.op = Op::JumpIf, .b = range.step->at}, span);
    emitter_.emit({Op::Fail, unit_.string("the step of `range` is zero")}, span);
    emitter_.land(moves);
    const Value back = emitter_.apply(Op::SubtractChecked, kInt64, range.next, range.end, span);
    const Value turnsBack = emitter_.apply(Op::FloorDivideInt, kInt64, back, *range.step, span);
    emitter_.store(range.end, emitter_.apply(Op::SubtractChecked, kInt64, zero, turnsBack, span), span);
    return counter;
  }

  // The loop counts in a place of its own, since the body may assign to the name.
  void forLoop(const Statement& next) {
    const Span& span = next.span;
    const std::size_t before = locals_.checkpoint();
    Range range{Value::located(kInt64, 0), Value::located(kInt64, 0)};
    attempt([&] { range = readRange(next.values[0]); });
    const Value counter = range.step ? countTurns(range, span) : range.next;
    const Index top = emitter_.top();
    const Value turns = emitter_.apply(Op::LessInt, kBool, counter, range.end, span);
    const Index skip = emitter_.emit({.op = Op::JumpUnless, .b = turns.at}, span);
    emitter_.releaseTo(top);
    const Index start = emitter_.here();
    writeLocal(next.name, range.next);
    if (range.step) emitter_.emit({Op::AddInt, 0, range.next.at, range.next.at, range.step->at}, span);
    loopBody(next, {skip}, {Op::CountUp, start, counter.at, range.end.at});
    locals_.rollBack(before);
  }

  void clearResult(const Span& span) {
    if (result_ != kNone) emitter_.emit({Op::Clear, unit_.type(result_).size, operand(Space::Frame, 0)}, span);
  }

  void giveBack(const Statement& next) {
    if (next.values.empty()) {
      clearResult(next.span);
    } else if (result_ != kNone) {
      const Value result = expressions_.valueAs(next.values[0], result_);
      emitter_.store(Value::located(result_, operand(Space::Frame, 0)), result, next.span);
    } else {
      if (withoutAwait(next.values[0]).kind != ExprKind::Call)
        warn(next.values[0].span, "this value is dropped; a function declares its result, as in `-> int32`");
      perform(next.values[0]);
    }
    emitter_.emit({Op::Return}, next.span);
  }

  // An expression whose value nobody wants.
  void perform(const Expr& written) {
    const Expr& call = withoutAwait(written);
    const std::string name = call.kind == ExprKind::Call && !locals_.has(call.name.text) ? call.name.text : "";
    if (name == "log" || name == "print") {
      const auto [format, values] = expressions_.printed(call);
      emitter_.emit({.op = Op::Log, .n = format, .b = values}, written.span);
    } else if (name == "send" || name == "reply") {
      transmit(call);
    } else if (name == "wait" || name == "goto") {
      if (written.kind != ExprKind::Await)
        throw Unsupported{call.span, concat("a `", name, "` that is never awaited; write `await ", name, "(…)`")};
      expressions_.requirePositional(call, 1, 1);
      const Expr& argument = call.operands[0];
      if (name == "wait") return actions_.wait(argument, written.span);
      if (argument.kind != ExprKind::String) throw Unsupported{argument.span, "a `goto` to a computed name"};
      actions_.goTo(argument.name, written.span);
    } else if (!name.empty() && actions_.isConsume(call)) {
      expressions_.requirePositional(call, 1, 1);
      actions_.consume(call.operands[0], written.span);
    } else if (!name.empty() && expressions_.isOwnCall(call)) {
      expressions_.ownCall(call);
    } else {
      expressions_.evaluate(written);
    }
  }

  void transmit(const Expr& call) {
    const bool sends = call.name.text == "send";
    expressions_.requirePositional(call, sends ? 2 : 1, sends ? 2 : 1);
    std::optional<Actions::Outlet> outlet;
    if (sends) outlet = actions_.outlet(call.operands[0]);
    const Expr& written = call.operands.back();
    const Value payload = message(written);
    const Name name{unit_.type(payload.type).name, written.kind == ExprKind::Call ? written.name.span : written.span};
    sends ? actions_.send(*outlet, name, payload, call.span) : actions_.reply(name, payload, call.span);
  }

  Value message(const Expr& written) {
    const std::string& name = written.name.text;
    const bool isNamed =
        written.kind == ExprKind::Name && !locals_.has(name) && findDeclaredType(unit_, written.name) != kNone;
    if (isNamed) return expressions_.record(written, unit_.program.messages[resolveMessage(unit_, written.name)].type);
    // A slip in the message's name is an error, not a library call.
    if (written.kind == ExprKind::Call && name.find('.') == std::string::npos && !expressions_.isOwnCall(written))
      resolveMessage(unit_, written.name);
    const Dynamic payload = expressions_.evaluate(written);
    if (!payload.isStatic()) throw Unsupported{written.span, "sending a local that holds several types"};
    if (unit_.type(payload.cases[0].type).kind == TypeKind::Record) return payload.cases[0];
    throw SourceError(written.span, "expected a message, as in M(k=v)");
  }

  Unit& unit_;
  const BodyContext& context_;
  Index result_;
  Locals& locals_;
  const std::set<const Statement*>& maskedLater_;
  Emitter emitter_;
  Scope scope_;
  Expressions expressions_;
  Operators& operators_;
  Actions actions_;
  std::vector<LoopExits> loops_;
  Locals::Names copies_;  // locals that hold a record or an array taken from somewhere else
  std::vector<Diagnostic> found_;
};

}  // namespace

std::optional<Unsupported> compileStatements(Unit& unit, ComponentInfo& component, const BodyContext& context,
                                             Block statements, const Span& span) {
  constexpr int kMostPasses = 100;

  // Find the locals, and the integers that need more than 64 bits until their mask.
  FunctionInfo& function = unit.functions[context.function];
  Locals locals;
  Emitter unused(unit, 0);
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const Value place = Expressions::parameter(operand(Space::Frame, 0), function.parameters[i]);
    locals.declareParameter(function.decl->parameters[i].name, Operators(unit, unused).seen(place));
  }
  declareLocals(unit, locals, statements);
  const TargetType typeOf = [&](const Expr& target) { return typeOfOwnPath(unit, component, target); };
  joinMaskedUpdates(statements, typeOf);
  const std::set<const Statement*> maskedLater = findMaskedLater(statements, typeOf, function.result);

  // A pass that learns a new type for a local has compiled its earlier uses wrongly, so it is thrown away.
  const std::size_t formats = unit.program.formats.size();
  const auto forgetPass = [&] {
    unit.program.formats.resize(formats);
    function.calls.clear();
    function.effects.clear();
  };
  try {
    for (int passes = 0; passes < kMostPasses; ++passes, forgetPass()) {
      Pass pass(unit, component, context, locals, maskedLater);
      pass.compile(statements, span);
      if (locals.hasLearnt()) continue;
      pass.finish(span);
      return std::nullopt;
    }
  } catch (const Unsupported& unsupported) {
    forgetPass();
    return unsupported;
  }
  return Unsupported{span, "a long chain of locals whose types depend on each other"};
}

}  // namespace arche::python
