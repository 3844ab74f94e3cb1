// The course of a turn, and the ways in which it can fail.
#include "engine/run/script/turn.h"

#include <charconv>
#include <utility>

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace arche {
namespace {

// A poll stands for 10,000 branches and calls, and a loop's turn takes at least two.
constexpr std::int64_t kPollFuel = 5'000;
// Each level nests the VM in the host and the host in the VM, on a browser's small stack.
constexpr Index kDeepestNesting = 32;

// So many waiting bodies are a likelier cause of a full memory than the one that was running.
constexpr Index kManyActivations = 5'000;

// For dropping an activation, which runs no code of a body's.
class NoServices final : public ScriptServices {
 public:
  std::optional<ScriptValue> answer(const ScriptRequest& /*request*/) override { return std::nullopt; }
  ScriptVerdict poll() override { return ++polls_ > 1 ? ScriptVerdict::Halt : ScriptVerdict::GoOn; }

 private:
  int polls_ = 0;
};

}  // namespace

ScriptTurn::ScriptTurn(BodyHost& body, Index position)
    : body_(body),
      program_(body.program_),
      part_(body.part()),
      scripts_(body.state_.scripts),
      position_(position),
      instruction_(program_.code[position]),
      frame_(body.registers.start(Space::Frame)),
      fuel_(body.registers.fuel),
      outer_(std::exchange(body.script_, this)),
      depth_(outer_ == nullptr ? 0 : outer_->depth_ + 1),
      sharedVariables_(body.sharedVariables_[program_.parts[part_.index].component]) {}

vm::Outcome ScriptTurn::take(BodyHost& body, Index position) {
  body.registers.fuel -= limits::kEffectFuel;
  ScriptTurn turn(body, position);
  try {
    const ScriptMemory::Turn lease(turn.scripts_.memory, turn.program_.scripts.source);
    turn.host_ = &lease.host();
    turn.shareNumbers();
    return turn.outer_ == nullptr && body.rehearsedWait() != 0 ? turn.testCondition() : turn.run();
  } catch (const Refusal& refusal) {
    body.tracer_.endRun(turn.part_.index, turn.placeOf(turn.trace_), refusal.what());
  }
}

vm::Outcome ScriptTurn::run() {
  // The frame keeps the activation's number between turns.
  Slot& kept = frame_[offsetOf(instruction_.a)];
  const bool starts = kept == 0;
  // A turn that bytecode starts, perhaps in a loop, is already counted in that body's fuel.
  if (!starts || instruction_.n == body_.entered_) body_.countScriptTurn();
  activation_ = starts ? ++scripts_.lastActivation : kept;
  scripts_.sleepers.erase(activation_);
  if (outer_ == nullptr) body_.owed_ = 0;
  if (starts) {
    ++scripts_.underWay;
    const Signature& signature = signatureOf(instruction_.n);
    offer(signature.parameters, frame_ + (signature.result == kNone ? 0 : program_.types[signature.result].size));
  }

  // JavaScript runs, and asks for what it needs through `answer`.
  if (depth_ >= kDeepestNesting) {
    fail(Failure::Error, "the recursion between TypeScript and another language is too deep; give it a way to end");
  } else {
    const auto action = static_cast<double>(starts ? startAction() : ScriptAction::Resume);
    const std::optional<std::string> thrown =
        host_->enter(*this, action, static_cast<double>(activation_), instruction_.n);
    if (host_->ranOutOfMemory()) fail(Failure::OutOfMemory);
    if (thrown && trace_.empty()) trace_ = *thrown;
    if (thrown || !outcome_)
      fail(Failure::Error, "the recursion is too deep, or this body has broken JavaScript's built-ins");
  }

  // An activation that is over is forgotten. One that waits is filed, for whoever may drop or wake it.
  isOver_ = isOver_ || failure_ != Failure::None;
  kept = isOver_ ? 0 : activation_;
  if (isOver_) dropWaits();
  if (isOver_) release(body_, *host_, activation_, failure_ != Failure::None);
  if (!isOver_ && outer_ != nullptr) scripts_.callers[activation_] = outer_->activation_;
  // One that another reached through bytecode is woken through that other.
  const bool mayBeWoken = outer_ == nullptr && instruction_.c != kNoGlobals;
  if (!isOver_ && mayBeWoken && outcome_ == vm::Outcome::Waits)
    scripts_.sleepers[activation_] = {part_.index, body_.task_};
  if (ending_) std::rethrow_exception(ending_);
  return failure_ == Failure::None ? *outcome_ : reportFailure();
}

ScriptAction ScriptTurn::startAction() const {
  if (body_.isInGuard()) return ScriptAction::StartInGuard;
  const bool isInExit = body_.task_ == TaskKind::Job && part_.transition.phase == TransitionProgress::Phase::Exit;
  return isInExit ? ScriptAction::StartInExit : ScriptAction::Start;
}

std::optional<ScriptValue> ScriptTurn::answer(const ScriptRequest& request) {
  try {
    const auto ask = static_cast<ScriptAsk>(below(request.kind, static_cast<std::size_t>(ScriptAsk::Fail) + 1));
    if (host_->ranOutOfMemory()) fail(Failure::OutOfMemory);
    --fuel_;
    if (ask == ScriptAsk::Fail) {
      // Even an activation that has already failed may say where it was.
      if (trace_.empty() && !pushed_.empty()) trace_ = textIn(pushed_.back());
      fail(Failure::Error, textIn(request.value));
      return 0.0;
    }
    // What a failed activation has already settled must still reach those who await it.
    if (ask == ScriptAsk::Wake) {
      body_.wake(request.first > 0 && request.first < 0x1p53 ? static_cast<Slot>(request.first) : 0);
      return 0.0;
    }
    if (ask != ScriptAsk::Push && (failure_ != Failure::None || outcome_)) return std::nullopt;
    ScriptValue result = serve(ask, request);
    if (ask == ScriptAsk::Push || failure_ == Failure::None) return result;
  } catch (const BadRequest&) {
    fail(Failure::Error, "this body has broken JavaScript's built-ins, or uses what belongs to another part");
  } catch (...) {
    ending_ = std::current_exception();
    fail(Failure::AlreadyReported);
  }
  return std::nullopt;
}

// A failed activation is first only interrupted, so that its error can come back with a stack trace.
ScriptVerdict ScriptTurn::poll() {
  if (failure_ != Failure::None && std::exchange(isInterrupted_, true)) return ScriptVerdict::Halt;
  fuel_ -= kPollFuel;
  if (host_->ranOutOfMemory()) fail(Failure::OutOfMemory);
  if (fuel_ < 0) fail(Failure::Runaway);
  isInterrupted_ = failure_ != Failure::None;
  return isInterrupted_ ? ScriptVerdict::Interrupt : ScriptVerdict::GoOn;
}

void ScriptTurn::fail(Failure why, std::string text) {
  if (failure_ != Failure::None) return;
  takeNumbersBack();
  failure_ = why;
  problem_ = std::move(text);
}

vm::Outcome ScriptTurn::reportFailure() {
  if (failure_ == Failure::OutOfMemory) return failForMemory();
  if (failure_ == Failure::Runaway) body_.failAsRunaway(placeOf(trace_));
  if (failure_ == Failure::Error) body_.fail(placeOf(trace_), problem_);
  return vm::Outcome::Failed;
}

// Stopping the body helps only if it is the one that keeps too much. Each try takes a whole collection.
vm::Outcome ScriptTurn::failForMemory() {
  const Index part = part_.index;
  // The line at which the memory ran out is chance, and differs between builds.
  const Index place = placeOf("");
  const std::string limit = concat("all TypeScript in a run shares ", ScriptHost::kMemoryBytes >> 20U, " MB");
  body_.countMemoryShortage();
  if (scripts_.shortages > 1 && scripts_.underWay >= kManyActivations) {
    body_.tracer_.endRun(
        part, place,
        concat("the run is out of memory: ", limit, ", and ", scripts_.underWay,
               " bodies wait at once, with at least 4 KB each; write the commonest in Python or the action "
               "language, or as a thread"));
  }
  if (scripts_.shortages >= limits::kRunaways) {
    body_.tracer_.endRun(part, place,
                         concat("the run ends after ", limits::kRunaways, " bodies have run out of memory: ", limit,
                                "; keep less, above all in `globalThis`"));
  }
  host_->collectGarbage();
  host_->ranOutOfMemory();
  body_.fail(place, concat("this body is out of memory: ", limit, "; keep less"));
  return vm::Outcome::Failed;
}

// The innermost line of the stack trace that is in a body; failing that, where this body begins.
Index ScriptTurn::placeOf(const std::string& trace) const {
  const std::vector<Index>& places = program_.scripts.linePlaces;
  const std::string marker = concat(ScriptHost::kSourceName, ':');
  for (std::size_t at = trace.find(marker); at != std::string::npos; at = trace.find(marker, at + 1)) {
    std::size_t line = 0;
    std::from_chars(trace.data() + at + marker.size(), trace.data() + trace.size(), line);
    if (line > 0 && line <= places.size() && places[line - 1] != kNone) return places[line - 1];
  }
  return program_.codePlaces[position_];
}

void ScriptTurn::drop(BodyHost& body, Slot activation) {
  const ScriptMemory::Turn lease(body.state_.scripts.memory, body.program_.scripts.source);
  release(body, lease.host(), activation, true);
}

// Lets go of all that an activation was still waiting for.
void ScriptTurn::release(BodyHost& body, ScriptHost& host, Slot activation, bool isInHost) {
  ScriptState& scripts = body.state_.scripts;
  if (NoServices none; isInHost)
    host.enter(none, static_cast<double>(ScriptAction::Drop), static_cast<double>(activation), 0);
  --scripts.underWay;
  scripts.callers.erase(activation);
  scripts.sleepers.erase(activation);
  const std::size_t discarded = std::erase_if(scripts.callees, [&](const auto& entry) {
    if (entry.second.activation == activation) body.storage_.releaseBody(entry.first);
    return entry.second.activation == activation;
  });
  if (discarded == 0) return;
  std::vector<Slot> callees;
  for (const auto& [callee, caller] : scripts.callers) {
    if (caller == activation) callees.push_back(callee);
  }
  for (const Slot callee : callees) release(body, host, callee, true);
}

}  // namespace arche
