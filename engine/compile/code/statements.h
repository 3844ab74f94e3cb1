// Compiles the statements of a body in the action language. The context says what is known of how the body is started,
// which decides what `msg` and `reply` can mean in it.
#pragma once

#include "engine/compile/code/scope.h"

namespace arche {

struct BodyContext {
  Index function = kNone;
  MessageContext message;
  Index port = kNone;  // the one that `reply` answers on, when that is known
  Index wcet = kNone;  // if it has one, among the things that are not simulated with the platform off
};

// Compiles `statements` as the code of `context.function`. Errors go to the diagnostics.
void compileStatements(Unit& unit, ComponentInfo& component, const BodyContext& context, const Block& statements,
                       const Span& span);

}  // namespace arche
