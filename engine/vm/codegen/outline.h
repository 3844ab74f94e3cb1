// The instructions that one routine covers, in the order that it has them: all that a body can reach from one position
// before it must stop, with the small functions that it calls in line.
//
// A body may go on in the middle of a loop. The rest of that turn is then a copy of its own, which leads to the whole
// loop, so that every loop is entered only at its top.
#pragma once

#include <optional>
#include <vector>

#include "engine/program/program.h"

namespace arche::codegen {

// The routine's own frame, which comes first, or that of a call in line.
struct OutlineFrame {
  Index function = kNone;
  Index start = 0;  // above the routine's own
  Index caller = kNone;
  Index callPosition = kNone;
};

struct Site {
  Index position = kNone;
  Index frame = 0;
  // Where its jump or its Return leads among the sites. kNone: out of the routine.
  Index target = kNone;
  Index loopEnd = kNone;  // of the loop that it begins
  bool isTarget = false;
  bool isInlined = false;  // a Call whose callee's sites follow
  bool isCutOff = false;   // the routine is large enough, and leaves this instruction to another
};

struct Outline {
  std::vector<OutlineFrame> frames;
  std::vector<Site> sites;
  Index reach = 0;  // how much stack its calls need, from the start of its frame
};

// Nothing for code that jumps into the middle of a loop, which the compiler never writes.
std::optional<Outline> outlineFrom(const Program& program, Index function, Index position, Index mostSites);

// Whether a routine always ends at it.
constexpr bool endsRoutine(Op op) {
  return op == Op::Wait || op == Op::Goto || op == Op::Script || op == Op::Fail || op == Op::FailWith;
}

}  // namespace arche::codegen
