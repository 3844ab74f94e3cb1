// The statements of the action language. An error ends only its own statement, so that one run reports many.
#include "engine/compile/code/statements.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/actions.h"
#include "engine/compile/code/assertion.h"
#include "engine/compile/code/slips.h"
#include "engine/compile/code/waiting.h"
#include "engine/compile/components/sized_copies.h"
#include "engine/compile/declarations.h"

namespace arche {
namespace {

bool isLoop(const Statement& statement) {
  return statement.kind == StatementKind::While || statement.kind == StatementKind::For ||
         statement.kind == StatementKind::ForEach;
}

// Whether running it may change what lies under the name, by itself or by letting another body run.
bool mayChange(const Expr& expr, const std::string& name, const ComponentInfo& component) {
  if (expr.kind == ExprKind::Receive || expr.kind == ExprKind::Request) return true;
  if (expr.kind == ExprKind::Call) {
    const std::string& callee = expr.name.text;
    const std::vector<const Expr*> steps =
        expr.operands.empty() ? std::vector<const Expr*>() : pathSteps(expr.operands[0]);
    const bool changesList =
        (callee == "push" || callee == "pop" || callee == "clear") && !steps.empty() && steps[0]->name.text == name;
    if (changesList || callee == "consume" || component.functions.contains(callee)) return true;
  }
  return std::ranges::any_of(expr.operands, [&](const Expr& operand) { return mayChange(operand, name, component); });
}

bool mayChange(const Block& block, const std::string& name, const ComponentInfo& component) {
  return std::ranges::any_of(block, [&](const Statement& statement) {
    using enum StatementKind;
    const std::vector<const Expr*> target =
        statement.kind == Assign ? pathSteps(statement.values[0]) : std::vector<const Expr*>();
    return (!target.empty() && target[0]->name.text == name) ||
           std::ranges::count(std::array{Wait, Consume, Goto, WaitUntil, With}, statement.kind) > 0 ||
           std::ranges::any_of(statement.values,
                               [&](const Expr& value) { return mayChange(value, name, component); }) ||
           std::ranges::any_of(statement.blocks, [&](const Block& inner) { return mayChange(inner, name, component); });
  });
}

bool breaksOut(const Block& block) {
  return std::ranges::any_of(block, [](const Statement& statement) {
    return statement.kind == StatementKind::Break ||
           (!isLoop(statement) && std::ranges::any_of(statement.blocks, breaksOut));
  });
}

bool alwaysReturns(const Block& block) {
  return std::ranges::any_of(block, [](const Statement& statement) {
    const std::vector<Expr>& values = statement.values;
    switch (statement.kind) {
      case StatementKind::If:
        return statement.blocks.size() > values.size() && std::ranges::all_of(statement.blocks, alwaysReturns);
      case StatementKind::Select:
        return (!statement.timeout || statement.blocks.size() > values.size()) &&
               std::ranges::all_of(statement.blocks, alwaysReturns);
      case StatementKind::With:
        return alwaysReturns(statement.blocks[0]);
      case StatementKind::Assert:
        return values[0].kind == ExprKind::Bool && values[0].number == 0;
      case StatementKind::While:
        return (values.empty() || values[0].kind == ExprKind::Bool) && !breaksOut(statement.blocks[0]);
      default:
        return statement.kind == StatementKind::Return || statement.kind == StatementKind::Broken;
    }
  });
}

class StatementCompiler {
 public:
  StatementCompiler(Unit& unit, ComponentInfo& component, const BodyContext& context)
      : unit_(unit),
        context_(context),
        function_(unit.functions[context.function]),
        emitter_(unit, function_.signatureSize),
        scope_{.component = &component, .function = context.function, .message = context.message},
        expressions_(unit, emitter_, scope_),
        actions_(unit, emitter_, expressions_, component, context),
        waiting_(unit, emitter_, expressions_, actions_, component, context.function) {}

  void compile(const Block& statements, const Span& span) {
    for (std::size_t i = 0; i < function_.parameters.size(); ++i) {
      declare(function_.decl->parameters[i].name,
              Expressions::parameter(operand(Space::Frame, 0), function_.parameters[i]), "");
    }
    spendWcet(emitter_, context_, span);
    block(statements);
    if (function_.result != kNone) {
      if (!alwaysReturns(statements)) {
        unit_.diagnostics.warning(span, concat(unit_.program.functions[context_.function].name,
                                               " can reach its end without a `return`, and then gives zero"));
      }
      emitter_.emit({Op::Clear, unit_.type(function_.result).size, operand(Space::Frame, 0)}, span);
    }
    emitter_.finish(context_.function, span);
  }

 private:
  struct LoopExits {
    std::vector<Index> breaks;
    std::vector<Index> continues;
    std::size_t locksHeld = 0;
  };

  void declare(const Name& name, Value value, std::string_view readOnly) {
    value.readOnly = readOnly;
    unit_.noteLocalType(name.span, value.type);
    scope_.locals.add({name.text, std::move(value), name.span});
    localsTop_ = emitter_.top();
  }

  void block(const Block& statements) {
    const std::size_t outerLocals = scope_.locals.size();
    const Index outerTop = localsTop_;
    localsTop_ = emitter_.top();
    for (const Statement& next : statements) {
      const std::size_t locals = scope_.locals.size();
      const std::size_t loops = loops_.size();
      const std::size_t locks = waiting_.heldCount();
      const Index top = localsTop_;
      const bool declares = next.kind == StatementKind::Let || next.kind == StatementKind::Broken;
      if (declares) unit_.noteLocal(next.name);
      if (!unit_.diagnostics.attempt([&] { statement(next); })) {
        scope_.locals.truncate(locals);
        loops_.resize(loops);
        waiting_.forgetLocksPast(locks);
        // The name is declared all the same, so that its uses are no further errors.
        if (declares) scope_.locals.add({next.name.text, {}, next.name.span});
      }
      if (next.kind != StatementKind::Let) localsTop_ = top;
      emitter_.releaseTo(localsTop_);
    }
    scope_.locals.truncate(outerLocals);
    localsTop_ = outerTop;
  }

  void statement(const Statement& next) {
    switch (next.kind) {
      case StatementKind::Let:
        return let(next);
      case StatementKind::Assign:
        return assign(next);
      case StatementKind::If:
        return ifChain(next);
      case StatementKind::While:
        return whileLoop(next);
      case StatementKind::For:
        return forLoop(next);
      case StatementKind::Break:
      case StatementKind::Continue:
        return leaveLoop(next);
      case StatementKind::ForEach:
        return forEach(next);
      case StatementKind::Send:
      case StatementKind::Reply:
        return transmit(next);
      case StatementKind::Select:
        return select(next);
      case StatementKind::WaitUntil:
        return waitUntil(next);
      case StatementKind::With:
        return with(next);
      case StatementKind::Assert:
        return assertion(next);
      case StatementKind::Wait:
        return actions_.wait(next.values[0], next.span);
      case StatementKind::Consume:
        return actions_.consume(next.values[0], next.span);
      case StatementKind::Goto:
        return actions_.goTo(next.name, next.span);
      case StatementKind::Return:
        return giveBack(next);
      case StatementKind::Log: {
        const auto [format, values] = expressions_.format(next.values[0]);
        emitter_.emit({.op = Op::Log, .n = format, .b = values}, next.span);
        return;
      }
      case StatementKind::Evaluate:
        if (actions_.isConsume(next.values[0])) return actions_.consume(next.values[0].operands[0], next.span);
        next.values[0].kind == ExprKind::Call ? expressions_.call(next.values[0]) : valueOf(next.values[0], kNone);
        return;
      default:
        throw SourceError::alreadyReported();
    }
  }

  void let(const Statement& next) {
    const Index top = emitter_.top();
    Index type = next.type ? typeIn(unit_, *scope_.component, *next.type) : kNone;
    Value first;
    if (next.values.empty()) {
      first = Value::constant(type, std::vector<Slot>(unit_.type(type).size));
    } else {
      first = valueOf(next.values[0], type);
      if (type == kNone) type = expressions_.typing().commonType(first.type, first.type);
      first = expressions_.typing().convert(first, type, next.values[0].span);
    }
    emitter_.releaseTo(top);
    Value local = emitter_.temporary(type, next.span);
    if (!next.type) local.slip = slipKeptByName(first);
    emitter_.store(local, first, next.span);
    declare(next.name, local, "");
  }

  void assign(const Statement& next) {
    const Expr& source = next.values[1];
    TypingRules& typing = expressions_.typing();
    // The target may move while the body waits.
    const std::optional<Value> received = isReceiving(source) ? std::optional(valueOf(source, kNone)) : std::nullopt;
    Value target;
    if (!unit_.diagnostics.attempt([&] { target = expressions_.place(next.values[0]); })) return;
    if (received) return emitter_.store(target, typing.convert(*received, target.type, source.span), next.span);
    if (!next.op) return emitter_.store(target, expressions_.valueAs(source, target.type), next.span);
    const Value old = expressions_.heldAcross(target, source);
    Value change = expressions_.value(source);
    const bool addsTime = target.type == kDuration && (*next.op == Operator::Add || *next.op == Operator::Subtract);
    if (addsTime) change = typing.convert(change, kDuration, source.span);
    const Span between{source.span.file, next.values[0].span.end, source.span.begin};
    const Name symbol{std::string(trimmed(unit_.sources.text(between))), next.span};
    const Value result = typing.binary(*next.op, old, change, symbol);
    emitter_.store(target, typing.convert(result, target.type, next.span), next.span);
  }

  // Gives the jump that is taken when the condition is false. After an error in it, its block is still checked.
  Index jumpUnless(const Expr& condition) {
    const Index top = emitter_.top();
    Operand holds = 0;
    unit_.diagnostics.attempt([&] { holds = emitter_.read(expressions_.valueAs(condition, kBool), condition.span); });
    emitter_.releaseTo(top);
    return emitter_.emit({.op = Op::JumpUnless, .b = holds}, condition.span);
  }

  void ifChain(const Statement& next) {
    std::vector<Index> exits;
    for (std::size_t i = 0; i < next.values.size(); ++i) {
      const Index skip = jumpUnless(next.values[i]);
      block(next.blocks[i]);
      if (i + 1 < next.blocks.size()) exits.push_back(emitter_.emit({Op::Jump}, next.span));
      emitter_.land(skip);
    }
    if (next.blocks.size() > next.values.size()) block(next.blocks.back());
    emitter_.landAll(exits);
  }

  void loopBody(const Statement& next, const Instruction& turn) {
    block(next.blocks[0]);
    emitter_.landAll(loops_.back().continues);
    emitter_.emit(turn, next.span);
    emitter_.landAll(loops_.back().breaks);
    loops_.pop_back();
  }

  void whileLoop(const Statement& next) {
    const Index start = emitter_.beginLoop();
    loops_.push_back({.locksHeld = waiting_.heldCount()});
    if (!next.values.empty()) loops_.back().breaks.push_back(jumpUnless(next.values[0]));
    loopBody(next, {Op::Loop, start});
  }

  void forLoop(const Statement& next) {
    const Value counter = emitter_.temporary(kInt64, next.span);
    const Value end = emitter_.temporary(kInt64, next.span);
    const auto bound = [&](const Value& place, const Expr& expr) {
      emitter_.store(place, expressions_.typing().toIndex(expressions_.value(expr), "a loop's bound", expr.span),
                     expr.span);
    };
    bound(counter, next.values[0]);
    bound(end, next.values[1]);
    const Value turns = emitter_.apply(Op::LessInt, kBool, counter, end, next.span);
    loops_.push_back({{emitter_.emit({.op = Op::JumpUnless, .b = turns.at}, next.span)}, {}, waiting_.heldCount()});
    emitter_.releaseTo(offsetOf(end.at) + 1);
    unit_.noteLocal(next.name);
    declare(next.name, counter, "the loop counts it; use `while`, or copy it with `let`");
    loopBody(next, {Op::CountUp, emitter_.beginLoop(), counter.at, end.at});
    scope_.locals.truncate(scope_.locals.size() - 1);
  }

  void leaveLoop(const Statement& next) {
    if (loops_.empty()) throw SourceError(next.span, "this is not inside a loop; to leave a body, write `return`");
    LoopExits& exits = loops_.back();
    waiting_.freeLocksPast(exits.locksHeld, next.span);
    (next.kind == StatementKind::Break ? exits.breaks : exits.continues)
        .push_back(emitter_.emit({Op::Jump}, next.span));
  }

  // It goes through the value as it was when the loop began, which takes a copy only if the loop might change it.
  void forEach(const Statement& next) {
    const Expr& written = next.values[0];
    Value sequence = expressions_.value(written);
    if (!unit_.type(sequence.type).isSequence()) {
      throw SourceError(written.span,
                        concat("`for` goes through an array, a list or a range, but this is ",
                               expressions_.typing().aType(sequence.type), "; for a count, write `0..n`"));
    }
    const std::vector<const Expr*> steps = pathSteps(written);
    if (sequence.offset || (!steps.empty() && mayChange(next.blocks[0], steps[0]->name.text, *scope_.component)))
      sequence = emitter_.pinned(sequence, written.span);
    loops_.push_back({.locksHeld = waiting_.heldCount()});
    expressions_.sequences().forEach(sequence, next.span, [&](const Value& element) {
      unit_.noteLocal(next.name);
      declare(next.name, emitter_.variable(element, next.span),
              "it is a copy of the element; loop over `0..len(q)` and change q[i]");
      block(next.blocks[0]);
      emitter_.landAll(loops_.back().continues);
    });
    emitter_.landAll(loops_.back().breaks);
    loops_.pop_back();
    scope_.locals.truncate(scope_.locals.size() - 1);
  }

  Actions::Payload payload(const Expr& written) {
    if (written.kind == ExprKind::Record)
      return {expressions_.record(written, unit_.program.messages[resolveMessage(unit_, written.name)].type),
              written.name.span};
    if (std::optional<Actions::Payload> named = actions_.namedMessage(written)) return *named;
    try {
      return {expressions_.value(written), written.span};
    } catch (const SourceError& error) {
      // A name that means nothing is likelier a slip in a message's name than in a variable's.
      if (written.kind == ExprKind::Name && error.message().starts_with("unknown name"))
        resolveMessage(unit_, written.name);
      throw;
    }
  }

  void transmit(const Statement& next) {
    std::optional<Actions::Outlet> outlet;
    if (next.kind == StatementKind::Send) outlet = actions_.outlet(next.values[0]);
    const auto use = [&](const Actions::Payload& sent) {
      outlet ? actions_.send(*outlet, sent, next.span) : actions_.reply(sent, next.span);
    };
    const Expr& written = next.values.back();
    const bool isMessage =
        written.kind == ExprKind::Name && unit_.declared.find(Namespace::Type, written.name) != kNone;
    if (isMessage || !actions_.forwardTrigger(written, outlet ? &*outlet : nullptr, use)) use(payload(written));
  }

  static bool isReceiving(const Expr& expr) { return expr.kind == ExprKind::Receive || expr.kind == ExprKind::Request; }

  // Waits for one of the arms, and fills in the message of each.
  Waiting::Taken await(std::span<const Expr> arms, const Expr* timeout, std::vector<Index>& messages) {
    const Expr& first = arms[0];
    if (first.kind == ExprKind::Request) {
      const Actions::Outlet outlet = actions_.outlet(first.operands[0]);
      Actions::Payload request = payload(first.operands[1]);
      if (timeout != nullptr) request.value = expressions_.heldAcross(request.value, *timeout);
      messages = waiting_.replies(outlet, first.name.text.empty() ? Name{"", first.span} : first.name);
      if (messages.size() > 1)
        throw SourceError(first.span, "the port takes several replies; say which, as in `call tx READ -> DATA`");
      return waiting_.request(outlet, request, messages, waiting_.patience(timeout), first.span);
    }
    std::vector<Waiting::Arm> resolved;
    for (const Expr& arm : arms) {
      const auto isSame = [&](const Expr& other) {
        return unit_.sources.text(other.span) == unit_.sources.text(arm.span);
      };
      if (&*std::ranges::find_if(arms, isSame) != &arm)
        throw SourceError(arm.span, "an arm above takes this message, so this one never runs; join the two");
      messages.push_back(resolved.emplace_back(waiting_.arm(arm.operands[0], arm.name)).message);
    }
    return waiting_.receive(resolved, waiting_.patience(timeout), first.span);
  }

  // An expression, or a `recv` or a `call` with no timeout.
  Value valueOf(const Expr& expr, Index hint) {
    if (!isReceiving(expr)) return expressions_.value(expr, hint);
    std::vector<Index> messages;
    const Waiting::Taken taken = await({&expr, 1}, nullptr, messages);
    return waiting_.messageOf(taken, messages[0]);
  }

  void select(const Statement& next) {
    std::vector<Index> messages;
    const Waiting::Taken taken = await(next.values, next.timeout ? &*next.timeout : nullptr, messages);
    if (!next.timeout && next.blocks.size() > next.values.size())
      throw SourceError(next.values[0].span,
                        "with no timeout this never reaches its `else`; add one, as in `within 5ms`");
    const Index top = emitter_.top();
    std::vector<Index> exits;
    for (Index i = 0; i < messages.size(); ++i) {
      const Index skip = emitter_.jumpUnless(
          waiting_.is(taken, next.values[i].kind == ExprKind::Request ? messages[i] : i, next.span), next.span);
      emitter_.releaseTo(top);
      unit_.noteLocal(next.names[i]);
      declare(next.names[i], waiting_.messageOf(taken, messages[i]), "");
      block(next.blocks[i]);
      scope_.locals.truncate(scope_.locals.size() - 1);
      if (i + 1 < next.blocks.size()) exits.push_back(emitter_.emit({Op::Jump}, next.span));
      emitter_.land(skip);
    }
    if (next.blocks.size() > messages.size()) block(next.blocks.back());
    emitter_.landAll(exits);
  }

  void waitUntil(const Statement& next) {
    const Expr& condition = next.values[0];
    const Value patience = waiting_.patience(next.timeout ? &*next.timeout : nullptr);
    const Value holds =
        waiting_.until(condition.span, [&] { return expressions_.valueAs(condition, kBool); }, patience, next.span);
    if (next.blocks.empty()) return;
    const Index skip = emitter_.jumpIf(holds, next.span);
    block(next.blocks[0]);
    emitter_.land(skip);
  }

  void with(const Statement& next) {
    const std::size_t before = waiting_.heldCount();
    for (const Expr& lock : next.values) waiting_.lock(lock);
    block(next.blocks[0]);
    waiting_.freeLocksPast(before, next.span);
    waiting_.forgetLocksPast(before);
  }

  void assertion(const Statement& next) {
    std::function<Value()> reason;
    if (next.values.size() > 1) reason = [&] { return expressions_.value(next.values[1]); };
    compileAssertion(
        unit_, emitter_, expressions_, next.values[0], [&] { return expressions_.valueAs(next.values[0], kBool); },
        reason, next.span);
  }

  void giveBack(const Statement& next) {
    const Index result = function_.result;
    if (result == kNone && !next.values.empty()) {
      throw SourceError(next.values[0].span,
                        "this body returns nothing; a function declares its result, as in `-> int32`");
    }
    if (result != kNone && next.values.empty()) {
      throw SourceError(next.span, concat("this function must return ", expressions_.typing().aType(result)));
    }
    if (result != kNone) {
      const Value given = expressions_.typing().convert(valueOf(next.values[0], result), result, next.values[0].span);
      emitter_.store(Value::located(result, operand(Space::Frame, 0)), given, next.span);
    }
    waiting_.freeLocksPast(0, next.span);
    emitter_.emit({Op::Return}, next.span);
  }

  Unit& unit_;
  const BodyContext& context_;
  const FunctionInfo& function_;
  Emitter emitter_;
  Scope scope_;
  Expressions expressions_;
  Actions actions_;
  Waiting waiting_;
  std::vector<LoopExits> loops_;
  Index localsTop_ = 0;  // temporaries start here
};

}  // namespace

void compileStatements(Unit& unit, ComponentInfo& component, const BodyContext& context, const Block& statements,
                       const Span& span) {
  StatementCompiler(unit, component, context).compile(statements, span);
}

}  // namespace arche
