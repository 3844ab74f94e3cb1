// Compiles a test plan's expressions with the compiler of Python bodies. Each name of something in the system becomes a
// local that is filled from the run.
#pragma once

#include "engine/compile/unit.h"
#include "engine/program/test_case.h"

namespace arche {

// It adds code to the unit's Program, which must hold the system that `names` knows. It throws a SourceError.
// As a bool, a value gives its truth.
// Names start inside `owner`.
PlanExpression compileValue(Unit& unit, const Names& names, const Expr& expr, Index type, Index owner = 0);

// The error of a name that only `archec run` measures.
struct ReadsUnmeasured : SourceError {
  using SourceError::SourceError;
};

// Pieces of Python, for what the compiler writes itself.
Expr integerAt(const Span& span, Slot value);
Expr nodeAt(const Span& span, ExprKind kind, std::string name, std::vector<Expr> operands);

}  // namespace arche
