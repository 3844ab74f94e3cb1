// A guard has no fence to name its language, so the language comes from its text and from the component's bodies.
#pragma once

#include "engine/compile/code/statements.h"

namespace arche {

// It warns when the guard would also be right in the action language, with another meaning: adding or removing some
// other body would then change what the guard does.
Language chooseGuardLanguage(Unit& unit, ComponentInfo& component, const BodyContext& context, const Span& code);

}  // namespace arche
