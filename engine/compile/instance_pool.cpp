// Two instances have one structure when their stored forms match, first values and strings aside. The text is the key
// of a hash table, so finding a match costs the same however many structures there are.
#include "engine/compile/instance_pool.h"

#include <utility>

#include "engine/compile/unit.h"
#include "engine/program/stored_form.h"
#include "engine/program/string_slots.h"

namespace arche {
namespace {

// All of a Program but its first values, and the strings that those may have added. The stored form is sure to list
// every table, so no difference can be overlooked.
std::string structureOf(Program& program) {
  std::vector<Slot> data = std::exchange(program.data, {});
  std::vector<std::string> strings = std::exchange(program.strings, {});
  std::string structure = writeProgram(program);
  program.data = std::move(data);
  program.strings = std::move(strings);
  return structure;
}

// A slot holds a string's number, and two instances may number a setting's string differently.
void renumberStrings(Program& program, Unit& target) {
  for (const Part& part : program.parts) {
    for (const Variable& variable : program.components[part.component].variables) {
      forEachString(program, variable.type, part.data + variable.offset, [&](Index slot) {
        program.data[slot] = target.string(program.strings[static_cast<Index>(program.data[slot])]);
      });
    }
  }
}

}  // namespace

InstancePool::Entry InstancePool::add(Instance instance) {
  Program& program = instance.unit().program;
  // Most often there is only one set-up, so nothing is compared until a second comes.
  if (!instances_.empty()) {
    if (byStructure_.empty()) byStructure_.emplace(structureOf(instances_[0].unit().program), 0);
    const auto [entry, isNew] = byStructure_.try_emplace(structureOf(program), sizeOf(instances_));
    if (!isNew) {
      Unit& shared = instances_[entry->second].unit();
      renumberStrings(program, shared);
      return {entry->second, changesBetween(shared.program.data, program.data)};
    }
  }
  instances_.push_back(std::move(instance));
  return {sizeOf(instances_) - 1, {}};
}

}  // namespace arche
