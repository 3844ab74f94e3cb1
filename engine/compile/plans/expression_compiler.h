// Compiles a test plan's expressions with the compiler of Python bodies. Each name of something in the system becomes a
// local that is filled from the run.
#pragma once

#include "engine/compile/unit.h"
#include "engine/program/test_case.h"

namespace arche {

// It adds code to the unit's Program, which must hold the system that `names` knows. It throws a SourceError.
// As a bool, a value gives its truth.
PlanExpression compileValue(Unit& unit, const Names& names, const Expr& expr, Index type);

// The one part whose changing values the expression reads; kNone when it reads several, or none.
Index onlyPartRead(const PlanExpression& expression);

}  // namespace arche
