// Runs bytecode. An Interpreter is constant, so any number of runs and threads share one; all that changes is in the
// host that each call is given. Frames link to each other by distance and code position, never by
// pointer, so a stopped body can be copied anywhere and go on from there.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/program/program.h"
#include "engine/vm/decoding.h"
#include "engine/vm/host.h"

namespace arche::vm {

// Where a body's first frame starts in its stack: its result, then its arguments.
constexpr Index kFirstFrame = 1;

class Interpreter {
 public:
  // The Program must outlive it.
  explicit Interpreter(const Program& program, Probing probing = Probing::Off);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  // Has the host's bodies run on `stack`, and makes room there for a first frame of `frameSize` slots.
  void attach(Host& host, Stack& stack, Index frameSize) const;

  Outcome call(Host& host, Index function) const {
    host.registers.start(Space::Frame) = host.registers.stack->data() + kFirstFrame;
    return execute(host, entries_[function]);
  }
  // `saved` is a copy of the stack's first `rest.slots` from when the body stopped. It is read before any code runs.
  Outcome resume(Host& host, const Continuation& rest, const Slot* saved) const;

 private:
  Outcome execute(Host& host, const DecodedInstruction* i) const;
  bool executeRare(Host& host, Index position) const;

  const Program& program_;
  std::vector<DecodedInstruction> code_;
  std::vector<const DecodedInstruction*> entries_;  // of each function
};

}  // namespace arche::vm
