// From cases as written to cases that can run.
#pragma once

#include <span>
#include <vector>

#include "engine/compile/plans/checked_case.h"
#include "engine/compile/plant/absent_plant.h"
#include "engine/program/test_case.h"

namespace arche {

// Drops the cases of imported files that have systems of their own, unless `program` was built from one of those.
void keepCasesFor(Model& model, const Program& program, std::vector<CheckedCase>& cases);

// `selection` must build without errors. A case's own keyframe and settings win over it. Whatever is wrong with one
// case becomes its `problem`, and leaves the model's diagnostics and the other cases as they are.
std::vector<TestCase> compileCases(Model& model, std::span<const CheckedCase* const> decls, const Selection& selection,
                                   PlantIs plant = PlantIs::Absent);

// Adds what is wrong with the cases to the diagnostics of a model that has no error yet. A plan names no system, so a
// case is right when any system that it may run with suits it.
void checkCases(Model& model, const std::vector<CheckedCase>& cases);

}  // namespace arche
