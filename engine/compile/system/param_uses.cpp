// Every read of a first value is noted as the system is built, so a new use of params cannot be overlooked here.
#include "engine/compile/system/param_uses.h"

#include <algorithm>
#include <iterator>
#include <ranges>

namespace arche {

ParamUses paramUsesOf(const Unit& unit) {
  const Program& program = unit.program;
  // Parts with no data share their start with the next, which is the one that has variables.
  const auto slotOf = [&](const Unit::BuiltVariable& variable) {
    const Part& part = *std::prev(std::ranges::upper_bound(program.parts, variable.first, {}, &Part::data));
    return part.data + program.components[part.component].variables[variable.second].offset;
  };

  // What a fixed value was copied from is fixed too.
  std::set<Index> fixed;
  for (Unit::BuiltVariable variable : unit.firstValuesRead) {
    while (fixed.insert(slotOf(variable)).second && unit.firstValueSources.contains(variable))
      variable = unit.firstValueSources.at(variable);
  }
  ParamUses uses{{fixed.begin(), fixed.end()}};

  // A copy comes after the copy that it is made from.
  std::set<Unit::BuiltVariable> listed;
  for (const auto& entry : unit.firstValueSources) {
    std::vector<Unit::BuiltVariable> chain;
    for (Unit::BuiltVariable link = entry.first; unit.firstValueSources.contains(link) && listed.insert(link).second;
         link = unit.firstValueSources.at(link)) {
      chain.push_back(link);
    }
    for (const Unit::BuiltVariable& link : std::views::reverse(chain)) {
      const Index source = slotOf(unit.firstValueSources.at(link));
      if (fixed.contains(source)) continue;
      uses.copiedFrom.push_back(source);
      uses.copiedTo.push_back(slotOf(link));
    }
  }
  return uses;
}

}  // namespace arche
