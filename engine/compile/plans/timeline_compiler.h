// Turns the lines of one case into its actions, its checks, and the moments at which they happen. The order of those
// moments is settled here, once, so that the judge has only to walk a list.
#pragma once

#include "engine/compile/plans/checked_case.h"
#include "engine/compile/unit.h"
#include "engine/program/test_case.h"

namespace arche {

// It adds code to the unit's Program, which must hold the system that `names` knows. Faults go to the unit's
// diagnostics, one at most for each line.
void compileTimeline(Unit& unit, const Names& names, const CheckedCase& checked, TestCase& compiled);

}  // namespace arche
