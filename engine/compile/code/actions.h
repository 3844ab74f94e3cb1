// Compiles what a body does to the world around it: `send`, `reply`, `wait`, `consume` and `goto`.
#pragma once

#include "engine/compile/code/expressions.h"
#include "engine/compile/code/statements.h"

namespace arche {

// These mark the component as one that takes time, and give the row of what says so when the platform is off.
Index noteTimeTaken(Unit& unit, ComponentInfo& component, const Span& span, std::string_view what);
Index noteConsume(Unit& unit, ComponentInfo& component, const Span& span);
// The first thing that a function does.
void spendWcet(Emitter& emitter, const BodyContext& context, const Span& span);

class Actions {
 public:
  Actions(Unit& unit, Emitter& emitter, Expressions& expressions, ComponentInfo& component, const BodyContext& context)
      : unit_(unit), emitter_(emitter), expressions_(expressions), component_(component), context_(context) {}

  // An out port, or one of an array of them.
  struct Outlet {
    Index port;
    CheckedIndex element;
  };

  Outlet outlet(const Expr& written);
  // A message's value, with where its name or the value is written.
  struct Payload {
    Value value;
    Span span;
  };
  // A message's name alone, which has no fields. Nothing when the expression is no type's name.
  std::optional<Payload> namedMessage(const Expr& written);
  // Calls `use` for each message that a `msg` might be, or else gives false.
  bool forwardTrigger(const Expr& written, const Outlet* outlet, const std::function<void(const Payload&)>& use);
  // `op` is Send or Request.
  void send(const Outlet& outlet, const Payload& payload, const Span& span, Op op = Op::Send);
  void reply(const Payload& payload, const Span& span);
  void wait(const Expr& delay, const Span& span);
  void consume(const Expr& time, const Span& span);
  // Whether a call of `consume` is the statement, for want of a function of that name.
  [[nodiscard]] bool isConsume(const Expr& call) const;
  void goTo(const Name& state, const Span& span);

  [[nodiscard]] Index portNamed(const Name& name) const;

 private:
  [[nodiscard]] Index messageIn(const Payload& payload) const;
  Operand readPayload(const Value& payload, const Span& span);

  Unit& unit_;
  Emitter& emitter_;
  Expressions& expressions_;
  ComponentInfo& component_;
  const BodyContext& context_;
};

}  // namespace arche
