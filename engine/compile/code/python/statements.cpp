// The statements of a Python body. The body is compiled in passes until the types of its locals are settled, and only
// the last pass keeps its code and its diagnostics.
#include "engine/compile/code/python/statements.h"

#include <algorithm>
#include <iterator>

#include "engine/base/text.h"
#include "engine/compile/code/actions.h"
#include "engine/compile/code/assertion.h"
#include "engine/compile/code/python/bindings.h"
#include "engine/compile/code/python/expressions.h"
#include "engine/compile/declarations.h"

namespace arche::python {
namespace {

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
        actions_(unit, emitter_, expressions_, component, context),
        waiting_(unit, emitter_, expressions_, actions_, component, context.function) {
    expressions_.actions = &actions_;
    expressions_.waiting = &waiting_;
  }

  void compile(const Block& statements, const Span& span) {
    for (std::string& name : locals_.names()) scope_.locals.add({std::move(name), {}});
    spendWcet(emitter_, context_, span);
    prepareLists();
    locals_.beginPass(emitter_, operators_, span);
    block(statements);
    clearResult(span);
  }

  // The first in the text.
  [[nodiscard]] const std::optional<Unsupported>& unsupported() const { return unsupported_; }
  [[nodiscard]] const std::vector<Diagnostic>& errors() const { return errors_; }

  // Makes this pass the one that counts.
  void finish(const Span& span) {
    for (const Diagnostic& found : errors_) unit_.diagnostics.error(found.span, found.message);
    for (const Diagnostic& found : expressions_.warnings) unit_.diagnostics.warning(found.span, found.message);
    emitter_.finish(context_.function, span);
  }

 private:
  struct LoopExits {
    std::vector<Index> breaks;
    std::vector<Index> continues;
    std::size_t locksHeld = 0;
  };

  void prepareLists() {
    const FunctionInfo& function = unit_.functions[context_.function];
    Collections& collections = operators_.collections();
    for (const Message& message : unit_.program.messages) collections.makeRoomFor(message.type);
    if (result_ != kNone) collections.makeRoomFor(result_);
    for (const Field& parameter : function.parameters) {
      collections.makeRoomFor(parameter.type);
      if (unit_.holdsList(parameter.type))
        expressions_.noteCopy({parameter.name}, Value::located(parameter.type, 0), nullptr);
    }
    if (!scope_.component->isComponent()) return;
    for (const Variable& variable : unit_.component(*scope_.component).variables)
      collections.makeRoomFor(variable.type);
  }

  template <typename Work>
  bool attempt(Work work) {
    try {
      work();
      return true;
    } catch (const SourceError& error) {
      if (!error.message().empty()) errors_.push_back({Severity::Error, error.span(), error.message()});
    } catch (const Unsupported& unsupported) {
      // A later pass, which knows more of the locals, may not meet it.
      if (!unsupported_) unsupported_ = unsupported;
    }
    return false;
  }

  void block(const Block& statements) {
    const Index top = emitter_.top();
    for (const Statement& next : statements) {
      const std::size_t locks = waiting_.heldCount();
      if (!attempt([&] { statement(next); })) markFailed(next);
      waiting_.forgetLocksPast(locks);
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
      case StatementKind::ForEach:
        return forEach(next);
      case StatementKind::Break:
      case StatementKind::Continue:
        waiting_.freeLocksPast(loops_.back().locksHeld, next.span);
        return (next.kind == StatementKind::Break ? loops_.back().breaks : loops_.back().continues)
            .push_back(emitter_.emit({Op::Jump}, next.span));
      case StatementKind::Match:
        return match(next);
      case StatementKind::With:
        for (const Expr& lock : next.values) waiting_.lock(lock);
        block(next.blocks[0]);
        return waiting_.freeLocksPast(waiting_.heldCount() - next.values.size(), next.span);
      case StatementKind::Assert:
        return assertion(next);
      case StatementKind::Delete:
        for (const Expr& target : next.values) expressions_.remove(target);
        return;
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
    const std::span<const Expr> targets(next.values.data(), next.values.size() - 1);
    Item item = source.kind == ExprKind::Tuple ? expressions_.item(source)
                                               : expressions_.unnarrowed(source, reachOfValue(next));
    if (targets.size() > 1 && !item.isTuple()) item.value = copyOf(emitter_, item.value, next.span);
    for (const Expr& target : targets) {
      if (target.kind != ExprKind::Name || item.isTuple()) {
        expressions_.assignTo(target, item, source.span);
        continue;
      }
      expressions_.noteCopy(target.name, item.value, &source);
      expressions_.writeLocal(target.name, keptByLocal(next, item.value));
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
    if (target.kind == ExprKind::Slice) throw Unsupported{target.span, concat('`', next.name.text, "` on a slice")};
    if (target.kind == ExprKind::Name && isOwnVar(target.name) && !locals_.isAssigned(target.name.text))
      throw SourceError(target.span, concat("in Python this is a local with no value; write self.", target.name.text));
    if (*next.op == Operator::Add && isList(target)) return expressions_.extend(target, change);
    if (target.kind == ExprKind::Name)
      return expressions_.writeLocal(target.name, keptByLocal(next, updated(expressions_.unnarrowed(target, reach))));
    const Value place = expressions_.placeToChange(target);
    const Dynamic result = updated(operators_.seen(place));
    expressions_.store(target, place, result, next.span);
    expressions_.widenFor(target, result);
  }

  // It compiles the target, and throws the code away.
  bool isList(const Expr& target) {
    const Index start = emitter_.here();
    const Dynamic value = expressions_.unnarrowed(target, Reach::Masked);
    emitter_.rewind(start);
    return value.isStatic() && unit_.type(value.cases[0].type).kind == TypeKind::List;
  }

  [[nodiscard]] bool isOwnVar(const Name& name) const {
    const Member* own = scope_.component->member(name.text);
    return own != nullptr && own->kind == Member::Kind::Variable;
  }

  // After an error in a condition, its block is still checked.
  std::vector<Index> jumpsUnless(const Expr& condition) {
    std::vector<Index> jumps;
    attempt([&] { expressions_.branch(condition, false, jumps); });
    return jumps;
  }

  // Runs the first block whose test is passed. `test` gives the jumps that are taken when it is not.
  void firstOf(const Statement& next, bool mayRunNone, const std::function<std::vector<Index>(std::size_t)>& test) {
    const std::size_t before = locals_.checkpoint();
    std::optional<Locals::Names> inEveryBlock;
    std::vector<Index> exits;
    for (std::size_t i = 0; i < next.blocks.size(); ++i) {
      const std::vector<Index> skips = test(i);
      block(next.blocks[i]);
      if (i + 1 < next.blocks.size()) exits.push_back(emitter_.emit({Op::Jump}, next.span));
      emitter_.landAll(skips);
      const Locals::Names assigned = locals_.rollBack(before);
      if (!inEveryBlock) inEveryBlock = assigned;
      std::erase_if(*inEveryBlock, [&](const std::string& name) { return !assigned.contains(name); });
    }
    emitter_.landAll(exits);
    if (mayRunNone) return;
    for (const std::string& name : *inEveryBlock) locals_.markAssigned(name);
  }

  void ifChain(const Statement& next) {
    firstOf(next, next.blocks.size() == next.values.size(),
            [&](std::size_t i) { return i < next.values.size() ? jumpsUnless(next.values[i]) : std::vector<Index>(); });
  }

  void match(const Statement& next) {
    Item subject = expressions_.item(next.values[0]);
    if (!subject.isTuple()) subject.value = copyOf(emitter_, subject.value, next.span);
    firstOf(next, true, [&](std::size_t i) {
      std::vector<Index> misses;
      if (!attempt([&] { expressions_.match(next.values[2 * i + 1], subject, misses); })) markFailed(next);
      attempt([&] { expressions_.branch(next.values[2 * i + 2], false, misses); });
      return misses;
    });
  }

  void assertion(const Statement& next) {
    const auto condition = [&] { return operators_.truth(expressions_.evaluate(next.values[0]), next.span); };
    std::function<Value()> reason;
    if (next.values.size() > 1)
      reason = [&] { return expressions_.textOf(expressions_.evaluate(next.values[1]), "", next.span); };
    compileAssertion(unit_, emitter_, expressions_, next.values[0], condition, reason, next.span);
  }

  // Gives the jumps of its `continue`s, and leaves those of its `break`s for `endLoop`.
  std::vector<Index> loopBody(const Statement& next) {
    loops_.push_back({.locksHeld = waiting_.heldCount()});
    block(next.blocks[0]);
    return loops_.back().continues;
  }

  // Where the loop has run out. `before` is the locals' checkpoint.
  void endLoop(const Statement& next, std::size_t before) {
    const std::vector<Index> breaks = loops_.back().breaks;
    loops_.pop_back();
    locals_.rollBack(before);
    if (next.blocks.size() > 1) block(next.blocks[1]);
    locals_.rollBack(before);
    emitter_.landAll(breaks);
  }

  void whileLoop(const Statement& next) {
    const std::size_t before = locals_.checkpoint();
    const Index start = emitter_.beginLoop();
    const std::vector<Index> exits = jumpsUnless(next.values[0]);
    emitter_.landAll(loopBody(next));
    emitter_.emit({Op::Loop, start}, next.span);
    emitter_.landAll(exits);
    endLoop(next, before);
  }

  void forEach(const Statement& next) {
    const Expr& source = next.values[0];
    const Expr& target = next.values[1];
    const std::size_t before = locals_.checkpoint();
    expressions_.loop(expressions_.iterable(source, rebinds(next.blocks[0], source)), next.span, [&](const Item& item) {
      if (target.kind == ExprKind::Name && !item.isTuple()) expressions_.noteCopy(target.name, item.value, nullptr);
      // A list that nothing has been put in says nothing of the names' types.
      const bool isUnknown = !item.isTuple() && item.value.cases[0].type == unit_.noneType();
      if (isUnknown || !attempt([&] { expressions_.assignTo(target, item, source.span); })) markFailed(next);
      return loopBody(next);
    });
    endLoop(next, before);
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
    const Index start = emitter_.beginLoop();
    expressions_.writeLocal(next.name, range.next);
    if (range.step) emitter_.emit({Op::AddInt, 0, range.next.at, range.next.at, range.step->at}, span);
    emitter_.landAll(loopBody(next));
    emitter_.emit({Op::CountUp, start, counter.at, range.end.at}, span);
    emitter_.land(skip);
    endLoop(next, before);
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
        expressions_.warnings.push_back({Severity::Warning, next.values[0].span,
                                         "this value is dropped; a function declares its result, as in `-> int32`"});
      perform(next.values[0]);
    }
    waiting_.freeLocksPast(0, next.span);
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
    } else if (!name.empty() && expressions_.isStatementCall(call)) {
      expressions_.statementCall(call);
    } else if (call.kind == ExprKind::Method) {
      expressions_.method(call);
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
    const Span& span = written.kind == ExprKind::Call ? written.name.span : written.span;
    operators_.each(expressions_.message(written), span, [&](const Value& payload) {
      sends ? actions_.send(*outlet, {payload, span}, call.span) : actions_.reply({payload, span}, call.span);
      return whole(0);
    });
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
  Waiting waiting_;
  std::vector<LoopExits> loops_;
  std::vector<Diagnostic> errors_;
  std::optional<Unsupported> unsupported_;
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
  const std::size_t awaitables = unit.program.awaitables.size();
  const std::size_t conditions = component.conditions.size();
  const auto forgetPass = [&] {
    unit.program.awaitables.resize(awaitables);
    component.conditions.resize(conditions);
    unit.program.formats.resize(formats);
    function.calls.clear();
    function.effects.clear();
  };
  for (int passes = 0; passes < kMostPasses; ++passes, forgetPass()) {
    Pass pass(unit, component, context, locals, maskedLater);
    pass.compile(statements, span);
    if (locals.hasLearnt()) continue;
    std::optional<Unsupported> unsupported = pass.unsupported();
    if (!unsupported && !pass.errors().empty() && !keepsToFirstSubset(unit, component, statements))
      unsupported = {pass.errors()[0].span, pass.errors()[0].message, true};
    unsupported ? forgetPass() : pass.finish(span);
    return unsupported;
  }
  return Unsupported{span, "a long chain of locals whose types depend on each other"};
}

}  // namespace arche::python
