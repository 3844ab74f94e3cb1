// Compiles what a body does to the world around it: `send`, `reply`, `wait` and `goto`.
#pragma once

#include "engine/compile/code/expressions.h"
#include "engine/compile/code/statements.h"

namespace arche {

class Actions {
 public:
  Actions(Unit& unit, Emitter& emitter, Expressions& expressions, const ComponentInfo& component,
          const BodyContext& context)
      : unit_(unit), emitter_(emitter), expressions_(expressions), component_(component), context_(context) {}

  // An out port, or one of an array of them.
  struct Outlet {
    Index port;
    Operand element;
  };

  Outlet outlet(const Expr& written);
  void send(const Outlet& outlet, const Name& message, const Value& payload, const Span& span);
  void reply(const Name& message, const Value& payload, const Span& span);
  void wait(const Expr& delay, const Span& span);
  void goTo(const Name& state, const Span& span);

 private:
  [[nodiscard]] Index portNamed(const Name& name) const;
  Operand readPayload(const Value& payload, const Span& span);

  Unit& unit_;
  Emitter& emitter_;
  Expressions& expressions_;
  const ComponentInfo& component_;
  const BodyContext& context_;
};

}  // namespace arche
