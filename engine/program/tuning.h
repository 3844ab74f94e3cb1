// Gives params other values without the compiler, which a page does not carry. That is right only for a param that
// bodies read as they run. One that the compiler has worked into a length, a latency, an equation or another first
// value is fixed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/program/data_changes.h"
#include "engine/program/names.h"

namespace arche {

// What the compiler did with first values. A variable is known by its first slot.
struct ParamUses {
  std::vector<Index> fixed;  // in order
  // Side by side, in the order made: `part a: A { rate: rate }` hands a value on unchanged.
  std::vector<Index> copiedFrom;
  std::vector<Index> copiedTo;
};

bool isFixed(const Program& program, const ParamUses& uses, Index part, const Variable& param);

// Adds to `changes` what `--set` would do with each `name=VALUE`. Throws a Refusal that says why it cannot.
void tune(const Program& program, const ParamUses& uses, const std::vector<std::string>& settings,
          DataChanges& changes);

// What stands before the `=` of a setting.
std::string_view nameInSetting(std::string_view setting);

}  // namespace arche
