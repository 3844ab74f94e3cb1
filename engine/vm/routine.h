// What compiled code and the interpreter say to each other. Control passes between them at any instruction, with the
// body's live values in its frames, so neither can tell which of them ran the instructions before.
#pragma once

#include <atomic>
#include <cstdint>

#include "engine/program/program.h"

namespace arche::vm {

// Compiled code, or a service that it calls. For a body, the arguments are its Registers, its frame and how much of the
// processor's stack it may use, and the result is an Exit.
using Routine = Slot (*)(void* context, void* slots, Slot number);

// Why a stretch of a body has ended.
struct Exit {
  enum class Reason : std::uint8_t {
    Returns,     // from the function that it began in
    Stops,       // the number is the Outcome
    Waits,       // in the Op::Wait at that position, for `Registers::delay`
    Arrives,     // at that position, where other compiled code may go on
    Interprets,  // the instruction at that position is the interpreter's to run, perhaps only to fail
    RunsAway,    // at that position
    NeedsRoom,   // on the stack, before it can begin at that position
    Throws,      // `Registers::thrown`
    Answers,     // with a number that only its caller knows
  };
  static constexpr unsigned kReasonBits = 4;
  static constexpr Index kMostPositions = 1U << (32 - kReasonBits);

  // `frameShift` says how far the frame that it ended in lies above the one that it began in.
  constexpr explicit Exit(Reason reason, Index number = 0, Index frameShift = 0)
      : bits(Slot{frameShift} << 32U | Slot{number} << kReasonBits | static_cast<Slot>(reason)) {}
  constexpr explicit Exit(Slot encoded) : bits(encoded) {}

  [[nodiscard]] Reason reason() const { return static_cast<Reason>(bits & ((1U << kReasonBits) - 1)); }
  [[nodiscard]] Index number() const { return static_cast<Index>(bits) >> kReasonBits; }
  [[nodiscard]] Index frameShift() const { return static_cast<Index>(bits >> 32U); }

  Slot bits;
};

// Compiled bodies call each other on the processor's stack, which is small in a browser. Each takes its size from this
// allowance, and one that would overdraw it leaves the call to the interpreter.
constexpr Slot kNativeStackAllowance = 16'000;

// The slot before a frame says where its caller goes on, and how far below the caller's frame is.
constexpr Slot kNoCaller = -1;
constexpr Slot wayBack(Index next, Index distance) { return static_cast<Slot>(next) << 32U | distance; }
constexpr Index nextOf(Slot way) { return static_cast<Index>(way >> 32U); }
constexpr Index distanceOf(Slot way) { return static_cast<Index>(way); }

// A place where code may be entered. It is compiled once interpreting it has cost about as much as that will, so a
// short run never waits for the compiler. Threads share it, and a visit that goes uncounted does no harm.
class HotSpot {
 public:
  void prepare(Compilation compilation);

  // Null until it is compiled.
  [[nodiscard]] Routine routine() const { return routine_.load(std::memory_order_acquire); }
  // Counts a visit, and says whether it is compiled or should now be.
  bool visit() {
    const Index left = visitsLeft_.load(std::memory_order_relaxed);
    if (left != 0 && left != kNone) visitsLeft_.store(left - 1, std::memory_order_relaxed);
    return left == 0;
  }
  // With null, it is interpreted for good.
  Routine settle(Routine compiled) {
    routine_.store(compiled, std::memory_order_release);
    visitsLeft_.store(compiled == nullptr ? kNone : 0, std::memory_order_relaxed);
    return compiled;
  }
  // For compiled code to read.
  [[nodiscard]] const void* addressOfRoutine() const { return &routine_; }

 private:
  std::atomic<Routine> routine_ = nullptr;
  std::atomic<Index> visitsLeft_ = kNone;
};

}  // namespace arche::vm
