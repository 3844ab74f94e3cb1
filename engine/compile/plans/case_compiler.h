// From checked cases to cases that can run. A plan names no system and each case may set one up in its own way, so a
// case is compiled against an instance that is built for it. Whatever is wrong there concerns that case alone.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/compile/plans/checked_case.h"
#include "engine/compile/plant/plant_choice.h"
#include "engine/program/test_case.h"

namespace arche {

// Drops the cases of imported files that have systems of their own, unless the unit holds one of those systems.
void keepCasesFor(const Unit& unit, std::vector<CheckedCase>& cases);

// `selection` must build without errors. A case's own keyframe and settings win over it. Whatever is wrong with one
// case becomes its `problem`, and leaves the other cases as they are. A case with no length of its own lasts for
// `length`, or else as long as the model says.
std::vector<TestCase> compileCases(const Model& model, std::span<const CheckedCase* const> cases,
                                   const Selection& selection, PlantIs plant = PlantIs::Absent,
                                   std::optional<Time> length = {});

// Reports what is wrong with the cases of a model that has no other error. A case is right when any system that it
// may run with suits it.
void checkCases(const Model& model, const std::vector<CheckedCase>& cases, Diagnostics& diagnostics);

}  // namespace arche
