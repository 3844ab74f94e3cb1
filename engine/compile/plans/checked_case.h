// Checks what a test plan can get wrong whichever system it runs with: its syntax, the names of its cases, and its
// times. A plan names no system, so the names in its lines are looked up later, by case_compiler.h.
#pragma once

#include <string>
#include <vector>

#include "engine/program/program.h"
#include "engine/syntax/model_tree.h"

namespace arche {

struct Unit;

// A line with its times worked out. An `at` line has the same time in both.
struct CheckedLine {
  const LineDecl* decl = nullptr;
  Time from = 0;
  Time to = 0;
};

// It points into the model's syntax tree.
struct CheckedCase {
  std::string plan;
  const CaseDecl* decl = nullptr;
  std::vector<CheckedLine> lines;

  [[nodiscard]] const std::string& id() const { return decl->name.text; }
  [[nodiscard]] Index file() const { return decl->name.span.file; }
};

// The cases of every plan, in the order written. Faults go to the unit's diagnostics.
std::vector<CheckedCase> checkPlans(Unit& unit);

}  // namespace arche
