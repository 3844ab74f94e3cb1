// Checks what a test plan can get wrong whichever system it runs with: its syntax, the names of its cases, and its
// times. A plan names no system, so the names in its lines are looked up later, by case_compiler.h.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/program/program.h"
#include "engine/syntax/model_tree.h"

namespace arche {

struct Unit;

// A line with its times worked out, and the counters of its loops put in. An `at` line has the same time in both, and a
// reaction has its delay or its period there.
struct CheckedLine {
  std::shared_ptr<const LineDecl> decl;
  Time from = 0;
  Time to = 0;
  std::string turn;  // ` (i = 2)`, in a loop
};

struct CheckedSetting {
  Expr target;
  Span value;
  std::string text;  // of the value
};

// It points into the model's syntax tree.
struct CheckedCase {
  std::string plan;
  const CaseDecl* decl = nullptr;
  std::vector<CheckedLine> lines;
  std::vector<CheckedSetting> settings;

  [[nodiscard]] const std::string& id() const { return decl->name.text; }
  [[nodiscard]] Index file() const { return decl->name.span.file; }
};

// Stands for the run with no test plan, so that seeds, sweeps and shrinking need only one kind of run.
const CheckedCase& plainRun();

// The cases of every plan, in the order written. Faults go to the unit's diagnostics.
std::vector<CheckedCase> checkPlans(Unit& unit);

}  // namespace arche
