// All that bytecode can reach outside its own stack. The interpreter knows nothing of events, parts or traces, so the
// same code serves a body in a run, a guard that is only being tried, and an expression in a test plan.
#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/limits.h"
#include "engine/program/bytecode.h"
#include "engine/program/made_string.h"
#include "engine/program/statistic.h"
#include "engine/vm/routine.h"

namespace arche::vm {

// Where a body goes on. With the first `slots` of its stack, this is all that a stopped body is.
struct Continuation {
  Index next = 0;        // an instruction
  Index frameStart = 0;  // of the innermost frame
  Index slots = 0;

  // False after a `goto` that nothing follows.
  [[nodiscard]] bool exists() const { return slots > 0; }
};

using Stack = std::vector<Slot>;

// Why a body stopped.
enum class Outcome : std::uint8_t {
  Returned,  // its result is at the start of the first frame
  Failed,    // the host has been told why
  Goes,      // to a state
  Waits,     // for a delay, which the settling of a wait may cut short
  Spends,    // it needs a core for that long
};

constexpr bool isOver(Outcome outcome) { return outcome <= Outcome::Failed; }

class Host;
class Interpreter;

// What the interpreter and compiled code work with while they run a body. Most bodies are a few instructions long, so
// this is kept from one to the next, and a call sets only what differs.
struct Registers {
  Host* host = nullptr;
  const Interpreter* interpreter = nullptr;
  Stack* stack = nullptr;
  const Slot* stackEnd = nullptr;  // or its limit
  // Where each Space starts. The host sets the part's data and the message, and may move the message during any effect.
  std::array<Slot*, 4> spaces{};
  std::int64_t fuel = 0;  // what the body may still burn; see limits::kBodyFuel

  // These tell of a body that has stopped for a `goto`, a wait or a core.
  Continuation rest;
  Index state = kNone;
  Time delay = 0;
  Slot awaited = 0;  // the wait of the latest Op::Await

  // These tell of compiled code that has ended for want of stack, or because the host has thrown. No exception may pass
  // through compiled code.
  Slot roomWanted = 0;
  std::exception_ptr thrown;
  Routine send = nullptr;  // see `Host::sendFromRoutine`

  Slot*& start(Space space) { return spaces[static_cast<std::size_t>(space)]; }
  Index frameOffset() { return static_cast<Index>(start(Space::Frame) - stack->data()); }
  // For a body that stops in the present frame.
  void stopBefore(Index next, Index liveSlots) { rest = {next, frameOffset(), frameOffset() + liveSlots}; }

  // It must be told again whenever someone else has changed the stack's size.
  void use(Stack& slots);
  // This may move the stack, and leaves the frame to the caller.
  void reserve(std::size_t slots) {
    if (stack->size() < slots) growStack(slots);
  }
  void growStack(std::size_t slots);
  // Only in a `catch`. Gives the Exit.
  Slot holdException();
};

// A host must answer questions and hear of failures. Effects do nothing unless it overrides them.
// Any method may throw, which abandons the body.
class Host {
 public:
  Host() {
    registers.host = this;
    registers.send = sendFromRoutine<Host>;
  }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  Registers registers;

  [[nodiscard]] virtual Time now() const = 0;
  [[nodiscard]] virtual const std::string& string(Slot number) const = 0;
  [[nodiscard]] virtual std::span<const MadeString> madeStrings() const { return {}; }
  // The message that triggered the body, and the element of the port array that it came by. kNone when there is none.
  [[nodiscard]] virtual Index message() const { return kNone; }
  [[nodiscard]] virtual Index portElement() const { return kNone; }

  virtual void fail(Index place, std::string_view text) = 0;
  // The body has used up its fuel.
  virtual void failAsRunaway(Index place) {
    fail(place, "this loop never waits, so time cannot pass; put a `wait` in it, or end it");
  }

  // `outlet` is one of the component's; see `PortDefinition::outletOf`.
  virtual void send(Index /*outlet*/, const Slot* /*values*/) {}
  virtual void request(Index /*outlet*/, const Slot* /*values*/) {}
  // Gives the problem, if there is one.
  virtual std::optional<std::string> reply(Index /*message*/, const Slot* /*values*/) { return std::nullopt; }
  virtual void log(Index /*format*/, const Slot* /*values*/) {}
  virtual void noteUnsimulated(Index /*thing*/) {}
  // These are the instructions of the same names. `await` gives how long to suspend, or nothing to go straight on.
  // `retest` gives nothing to stop the body with no error, and `take` gives the problem, if there is one.
  virtual Slot listen(Index /*awaitable*/, Slot /*element*/, Slot /*wait*/) { return 0; }
  virtual std::optional<Time> await(Slot /*wait*/, Time /*patience*/) { return std::nullopt; }
  virtual std::optional<bool> retest(Slot /*wait*/, bool /*holds*/) { return std::nullopt; }
  virtual std::optional<std::string> take(Slot /*wait*/, std::span<Slot> /*result*/) { return std::nullopt; }
  virtual void unlock(Index /*lock*/) {}

  virtual void observe(Index /*statistic*/, double /*value*/) {}
  virtual void forget(Index /*statistic*/) {}
  [[nodiscard]] virtual Slot figure(Index /*statistic*/, Figure /*figure*/) const { return 0; }

  // These give the time that the body must now spend on a core, or 0 for it to go straight on.
  virtual Time consume(Time /*time*/) { return 0; }
  virtual Time wcet(Index /*function*/) { return 0; }
  // Gives the number of the string.
  virtual Slot makeString(Index /*format*/, const Slot* /*values*/) { return 0; }
  // Before reading a quantity or a signal, and after storing to a variable that equations read.
  virtual void readNetwork() {}
  virtual void touchNetwork() {}
  // After storing to quantities, which lie in the part's data.
  virtual void assignStates(std::span<const Slot> /*stored*/) {}
  // Only a probing interpreter tells of these: an instruction whose result turns or jumps as its operands move.
  virtual void probe(Index /*position*/, double /*left*/, double /*right*/) {}
  // Gives a TypeScript function its turn, for the Op::Script at `position`. The interpreter fills in `Registers::rest`.
  virtual Outcome runScript(Index /*position*/) { return Outcome::Returned; }

 protected:
  ~Host() = default;

  // Op::Send for compiled code. It gives 0, or else an Exit. A host that sends much names its own final class here,
  // which saves each message a call.
  template <typename Sender>
  [[gnu::flatten]] static Slot sendFromRoutine(void* context, void* values, Slot outlet) {
    Registers& body = *static_cast<Registers*>(context);
    body.fuel -= limits::kEffectFuel;
    try {
      static_cast<Sender*>(body.host)->send(static_cast<Index>(outlet), static_cast<const Slot*>(values));
      return 0;
    } catch (...) {
      return body.holdException();
    }
  }
};

}  // namespace arche::vm
