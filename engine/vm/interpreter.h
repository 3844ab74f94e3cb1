// Runs bytecode: by itself at first, and through compiled code wherever a body has become hot. What it does is the
// meaning of the bytecode, which compiled code must match. Any number of runs and threads share one Interpreter; all
// that a run changes is in the host that each call is given. Frames link to each other by distance and code position,
// never by pointer, so a stopped body can be copied anywhere and go on from there.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/program/program.h"
#include "engine/vm/decoding.h"
#include "engine/vm/host.h"
#include "engine/vm/routine.h"
#include "engine/vm/slots.h"

namespace arche::codegen {
class BodyCompiler;
}

namespace arche::vm {

// Where a body's first frame starts in its stack: its result, then its arguments.
constexpr Index kFirstFrame = 1;

class Interpreter {
 public:
  // The Program must outlive it.
  explicit Interpreter(const Program& program, Probing probing = Probing::Off);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter();

  // Has the host's bodies run on `stack`, and makes room there for a first frame of `frameSize` slots.
  void attach(Host& host, Stack& stack, Index frameSize) const;

  Outcome call(Host& host, Index function) const {
    host.registers.start(Space::Frame) = host.registers.stack->data() + kFirstFrame;
    const Exit exit = enter(host, entries_[function]);
    return exit.reason() == Exit::Reason::Returns ? Outcome::Returned : follow(host, exit);
  }
  // `saved` is a copy of the stack's first `rest.slots` from when the body stopped. It is read before any code runs.
  [[gnu::always_inline]] Outcome resume(Host& host, const Continuation& rest, const Slot* saved) const {
    Registers& registers = host.registers;
    registers.reserve(rest.slots + program_.largestFrame);
    copySlots(registers.stack->data(), saved, rest.slots);
    registers.start(Space::Frame) = registers.stack->data() + rest.frameStart;
    const Exit exit = enter(host, rest.next);
    return exit.reason() == Exit::Reason::Waits ? waitAt(registers, exit.number()) : follow(host, exit);
  }

  // Runs compiled code in the host's present frame. `follow` then takes the body on until it stops.
  static Exit run(Host& host, Routine routine) {
    Slot* const frame = host.registers.start(Space::Frame);
    const Exit exit(routine(&host.registers, frame, kNativeStackAllowance));
    host.registers.start(Space::Frame) = frame + exit.frameShift();
    return exit;
  }
  Outcome follow(Host& host, Exit exit) const;

  // Runs an instruction that has no case in the interpreter's loop, or that fails. Gives nothing if the body goes on.
  std::optional<Outcome> perform(Host& host, Index position) const;

  [[nodiscard]] codegen::BodyCompiler& compiler() const { return *compiler_; }

 private:
  Exit enter(Host& host, Index position) const {
    const Routine routine = spots_[position].routine();
    return routine != nullptr ? run(host, routine) : enterUncompiled(host, position);
  }
  Outcome waitAt(Registers& registers, Index position) const {
    registers.stopBefore(position + 1, code_[position].n);
    return Outcome::Waits;
  }
  Exit enterUncompiled(Host& host, Index position) const;
  Exit interpret(Host& host, Index position) const;

  const Program& program_;
  std::vector<DecodedInstruction> code_;
  std::vector<Index> entries_;          // of each function
  mutable std::vector<HotSpot> spots_;  // beside the code
  std::unique_ptr<codegen::BodyCompiler> compiler_;
};

}  // namespace arche::vm
