// What a machine does about one message, as a routine: which leaf is active, its guards, the states that the transition
// leaves, its action, and the states that it enters. That is the tables of program/machine_tables.h, worked through
// beforehand. Where a reaction takes more than this, the routine leaves the rest of it, or all of it, to machines.h.
#pragma once

#include "engine/program/program.h"
#include "engine/vm/routine.h"

namespace arche {

namespace codegen {
struct Bytecode;
class Spaces;
}  // namespace codegen

// The numbers of the routine's Exit::Reason::Answers. Any other reason is from the action of the transition that is
// selected.
enum class ReactionAnswer : std::uint8_t {
  Untouched,  // nothing has been done or decided
  NoneEnabled,
  // Each of these has done more of one transition.
  Selected,
  Acted,
  Stayed,  // it has no target
  Entered,
};

constexpr vm::Exit exitOf(ReactionAnswer answer) {
  return vm::Exit(vm::Exit::Reason::Answers, static_cast<Index>(answer));
}

// Says whether it could.
bool lowerReaction(const Machine& machine, Index message, codegen::Bytecode& code, const codegen::Spaces& spaces);

}  // namespace arche
