// The statements of the action language. An error ends only its own statement, so that one run reports many.
#include "engine/compile/code/statements.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/actions.h"
#include "engine/compile/code/slips.h"
#include "engine/compile/declarations.h"

namespace arche {
namespace {

bool breaksOut(const Block& block) {
  return std::ranges::any_of(block, [](const Statement& statement) {
    return statement.kind == StatementKind::Break ||
           (statement.kind == StatementKind::If && std::ranges::any_of(statement.blocks, breaksOut));
  });
}

bool alwaysReturns(const Block& block) {
  return std::ranges::any_of(block, [](const Statement& statement) {
    const std::vector<Expr>& values = statement.values;
    switch (statement.kind) {
      case StatementKind::If:
        return statement.blocks.size() > values.size() && std::ranges::all_of(statement.blocks, alwaysReturns);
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
        actions_(unit, emitter_, expressions_, component, context) {}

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
  };

  void declare(const Name& name, Value value, std::string_view readOnly) {
    value.readOnly = readOnly;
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
      const Index top = localsTop_;
      const bool declares = next.kind == StatementKind::Let || next.kind == StatementKind::Broken;
      if (declares) unit_.noteLocal(next.name);
      if (!unit_.diagnostics.attempt([&] { statement(next); })) {
        scope_.locals.truncate(locals);
        loops_.resize(loops);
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
      case StatementKind::Send: {
        const Actions::Outlet outlet = actions_.outlet(next.values[0]);
        return actions_.send(outlet, next.values[1].name, payload(next.values[1]), next.span);
      }
      case StatementKind::Reply:
        return actions_.reply(next.values[0].name, payload(next.values[0]), next.span);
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
        expressions_.call(next.values[0]);
        return;
      case StatementKind::Broken:
        throw SourceError::alreadyReported();
    }
  }

  void let(const Statement& next) {
    const Index top = emitter_.top();
    Index type = next.type ? resolveType(unit_, *next.type) : kNone;
    Value first;
    if (next.values.empty()) {
      first = Value::constant(type, std::vector<Slot>(unit_.type(type).size));
    } else {
      first = expressions_.value(next.values[0], type);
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
    Value target;
    if (!unit_.diagnostics.attempt([&] { target = expressions_.place(next.values[0]); })) return;
    if (!next.op) return emitter_.store(target, expressions_.valueAs(source, target.type), next.span);

    TypingRules& typing = expressions_.typing();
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

  void landAll(const std::vector<Index>& jumps) {
    for (const Index jump : jumps) emitter_.land(jump);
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
    landAll(exits);
  }

  void loopBody(const Statement& next, const Instruction& turn) {
    block(next.blocks[0]);
    landAll(loops_.back().continues);
    emitter_.emit(turn, next.span);
    landAll(loops_.back().breaks);
    loops_.pop_back();
  }

  void whileLoop(const Statement& next) {
    const Index start = emitter_.here();
    loops_.emplace_back();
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
    loops_.push_back({{emitter_.emit({.op = Op::JumpUnless, .b = turns.at}, next.span)}, {}});
    emitter_.releaseTo(offsetOf(end.at) + 1);
    unit_.noteLocal(next.name);
    declare(next.name, counter, "the loop counts it; use `while`, or copy it with `let`");
    loopBody(next, {Op::CountUp, emitter_.here(), counter.at, end.at});
    scope_.locals.truncate(scope_.locals.size() - 1);
  }

  void leaveLoop(const Statement& next) {
    if (loops_.empty()) throw SourceError(next.span, "this is not inside a loop; to leave a body, write `return`");
    LoopExits& exits = loops_.back();
    (next.kind == StatementKind::Break ? exits.breaks : exits.continues)
        .push_back(emitter_.emit({Op::Jump}, next.span));
  }

  Value payload(const Expr& written) {
    return expressions_.record(written, unit_.program.messages[resolveMessage(unit_, written.name)].type);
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
      emitter_.store(Value::located(result, operand(Space::Frame, 0)), expressions_.valueAs(next.values[0], result),
                     next.span);
    }
    emitter_.emit({Op::Return}, next.span);
  }

  Unit& unit_;
  const BodyContext& context_;
  const FunctionInfo& function_;
  Emitter emitter_;
  Scope scope_;
  Expressions expressions_;
  Actions actions_;
  std::vector<LoopExits> loops_;
  Index localsTop_ = 0;  // temporaries start here
};

}  // namespace

void compileStatements(Unit& unit, ComponentInfo& component, const BodyContext& context, const Block& statements,
                       const Span& span) {
  StatementCompiler(unit, component, context).compile(statements, span);
}

}  // namespace arche
