#include "engine/run/script/call.h"

#include <charconv>
#include <utility>

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace arche {
namespace {

// A poll stands for 10,000 branches and calls, and a loop's turn takes at least two.
constexpr std::int64_t kPollFuel = 5'000;
// A turn takes as long as many events. One that bytecode calls in a loop is already counted in that body's budget.
constexpr std::int64_t kTurnSteps = 8;
// Each level nests the VM in the host and the host in the VM, on a browser's small stack.
constexpr Index kDeepestNesting = 32;

// So many waiting bodies are a likelier cause of a full memory than the one that was running.
constexpr Index kManyTasks = 5'000;

// For dropping a task, which runs no code of a body's.
class NoServices final : public ScriptServices {
 public:
  std::optional<ScriptValue> answer(const ScriptRequest& /*request*/) override { return std::nullopt; }
  ScriptVerdict poll() override { return ++polls_ > 1 ? ScriptVerdict::Halt : ScriptVerdict::GoOn; }

 private:
  int polls_ = 0;
};

}  // namespace

Run::ScriptCall::ScriptCall(Run& run, const Caller& caller, const Instruction& instruction, Slot* frame,
                            std::int64_t fuel)
    : run_(run),
      program_(*run.program_),
      caller_(caller),
      instruction_(instruction),
      frame_(frame),
      fuel_(fuel - limits::kEffectFuel),
      outer_(std::exchange(run.scratch_.script, this)),
      depth_(outer_ == nullptr ? 0 : outer_->depth_ + 1) {}

Run::Outcome Run::ScriptCall::run(Run& run, const Caller& caller, const Instruction& instruction, Slot* frame,
                                  std::int64_t fuel) {
  ScriptCall call(run, caller, instruction, frame, fuel);
  // The run undoes what a rehearsed guard does to its part, but only a copy can undo what it does to JavaScript's
  // globals.
  std::optional<ScriptMemory> before;
  if (run.isRehearsing_ && call.outer_ == nullptr && instruction.c != 0) before = run.scripts_.memory;
  Outcome outcome;
  try {
    const ScriptMemory::Turn turn(run.scripts_.memory, run.program_->scripts.source);
    call.host_ = &turn.host();
    outcome = call.takeTurn();
  } catch (const Refusal& refusal) {
    run.endRun(caller.activity.part, call.placeOf(call.trace_), refusal.what());
  }
  if (before) run.scripts_.memory = std::move(*before);
  run.scratch_.fuelLeft = call.fuel_;
  return outcome;
}

Run::Outcome Run::ScriptCall::takeTurn() {
  Slot& kept = frame_[offsetOf(instruction_.a)];
  const bool starts = kept == 0;
  if (!starts || instruction_.n == run_.scratch_.entered) run_.instantSteps_ -= kTurnSteps;
  task_ = starts ? ++run_.scripts_.lastTask : kept;
  run_.scripts_.sleepers.erase(task_);
  if (starts) {
    ++run_.scripts_.underWay;
    const Signature& signature = signatureOf(instruction_.n);
    offer(signature.parameters, frame_ + (signature.result == kNone ? 0 : program_.types[signature.result].size));
  }
  if (depth_ >= kDeepestNesting) {
    doom(Doom::Error, "the recursion between TypeScript and another language is too deep; give it a way to end");
  } else {
    const auto action = static_cast<double>(starts ? startAction() : ScriptAction::Resume);
    const std::optional<std::string> thrown = host_->enter(*this, action, static_cast<double>(task_), instruction_.n);
    if (host_->ranOutOfMemory()) doom(Doom::OutOfMemory);
    if (thrown && trace_.empty()) trace_ = *thrown;
    if (thrown || !outcome_)
      doom(Doom::Error, "the recursion is too deep, or this body has broken JavaScript's built-ins");
  }
  isOver_ = isOver_ || doom_ != Doom::None;
  kept = isOver_ ? 0 : task_;
  if (isOver_) release(task_, doom_ != Doom::None);
  if (!isOver_ && outer_ != nullptr) run_.scripts_.callers[task_] = outer_->task_;
  if (ending_) std::rethrow_exception(ending_);
  return doom_ == Doom::None ? *outcome_ : reportDoom();
}

ScriptAction Run::ScriptCall::startAction() const {
  const Index entered = run_.scratch_.entered;
  if (entered != kNone && program_.functions[entered].answersAtOnce) return ScriptAction::StartInGuard;
  return caller_.job != kNone && caller_.activity.phase == Phase::Exit ? ScriptAction::StartInExit
                                                                       : ScriptAction::Start;
}

std::optional<ScriptValue> Run::ScriptCall::answer(const ScriptRequest& request) {
  try {
    const auto ask = static_cast<ScriptAsk>(below(request.kind, static_cast<std::size_t>(ScriptAsk::Fail) + 1));
    if (host_->ranOutOfMemory()) doom(Doom::OutOfMemory);
    --fuel_;
    if (ask == ScriptAsk::Fail) {
      // Even a task that is already doomed may say where it was.
      if (trace_.empty() && !pushed_.empty()) trace_ = textIn(pushed_.back());
      doom(Doom::Error, textIn(request.value));
      return 0.0;
    }
    // What a doomed task has already settled must still reach those who await it.
    if (ask == ScriptAsk::Wake) {
      run_.wake(request.first > 0 && request.first < 0x1p53 ? static_cast<Slot>(request.first) : 0);
      return 0.0;
    }
    if (ask != ScriptAsk::Push && (doom_ != Doom::None || outcome_)) return std::nullopt;
    ScriptValue result = serve(ask, request);
    if (ask == ScriptAsk::Push || doom_ == Doom::None) return result;
  } catch (const BadRequest&) {
    doom(Doom::Error, "this body has broken JavaScript's built-ins, or uses what belongs to another part");
  } catch (...) {
    ending_ = std::current_exception();
    doom(Doom::AlreadyReported);
  }
  return std::nullopt;
}

// A doomed task is first only interrupted, so that its error can come back with a stack trace.
ScriptVerdict Run::ScriptCall::poll() {
  if (doom_ != Doom::None && std::exchange(isInterrupted_, true)) return ScriptVerdict::Halt;
  fuel_ -= kPollFuel;
  if (host_->ranOutOfMemory()) doom(Doom::OutOfMemory);
  if (fuel_ < 0) doom(Doom::Runaway);
  isInterrupted_ = doom_ != Doom::None;
  return isInterrupted_ ? ScriptVerdict::Interrupt : ScriptVerdict::GoOn;
}

void Run::ScriptCall::doom(Doom why, std::string text) {
  if (doom_ != Doom::None) return;
  doom_ = why;
  problem_ = std::move(text);
}

Run::Outcome Run::ScriptCall::reportDoom() {
  const Index part = caller_.activity.part;
  if (doom_ == Doom::Runaway) return run_.failRunaway(part, placeOf(trace_));
  if (doom_ == Doom::OutOfMemory) return failForMemory();
  if (doom_ != Doom::AlreadyReported) run_.report(TraceKind::Error, part, placeOf(trace_), problem_);
  return {Outcome::Kind::Failed};
}

// Stopping the body helps only if it is the one that keeps too much. Each try takes a whole collection.
Run::Outcome Run::ScriptCall::failForMemory() {
  const Index part = caller_.activity.part;
  // The line at which the memory ran out is chance, and differs between builds.
  const Index place = placeOf("");
  ScriptTasks& tasks = run_.scripts_;
  const std::string limit = concat("all TypeScript in a run shares ", ScriptHost::kMemoryBytes >> 20U, " MB");
  if (!run_.isRehearsing_) ++tasks.shortages;
  if (tasks.shortages > 1 && tasks.underWay >= kManyTasks) {
    run_.endRun(part, place,
                concat("the run is out of memory: ", limit, ", and ", tasks.underWay,
                       " bodies wait at once, with at least 4 KB each; write the commonest in Python or the action "
                       "language, or as a thread"));
  }
  if (tasks.shortages >= limits::kRunaways) {
    run_.endRun(part, place,
                concat("the run ends after ", limits::kRunaways, " bodies have run out of memory: ", limit,
                       "; keep less, above all in `globalThis`"));
  }
  host_->collectGarbage();
  host_->ranOutOfMemory();
  run_.report(TraceKind::Error, part, place, concat("this body is out of memory: ", limit, "; keep less"));
  return {Outcome::Kind::Failed};
}

// The innermost line of the stack trace that is in a body; failing that, where this body begins.
Index Run::ScriptCall::placeOf(const std::string& trace) const {
  const std::vector<Index>& places = program_.scripts.linePlaces;
  const std::string marker = concat(ScriptHost::kSourceName, ':');
  for (std::size_t at = trace.find(marker); at != std::string::npos; at = trace.find(marker, at + 1)) {
    std::size_t line = 0;
    std::from_chars(trace.data() + at + marker.size(), trace.data() + trace.size(), line);
    if (line > 0 && line <= places.size() && places[line - 1] != kNone) return places[line - 1];
  }
  return program_.codePlaces[static_cast<Index>(&instruction_ - program_.code.data())];
}

// Lets go of all that a task was still waiting for.
void Run::ScriptCall::release(Slot task, bool isInHost) {
  ScriptTasks& tasks = run_.scripts_;
  if (NoServices none; isInHost)
    host_->enter(none, static_cast<double>(ScriptAction::Drop), static_cast<double>(task), 0);
  --tasks.underWay;
  tasks.callers.erase(task);
  const std::size_t discarded = std::erase_if(tasks.held, [&](const auto& entry) {
    if (entry.second.task == task) run_.discard(entry.first);
    return entry.second.task == task;
  });
  if (discarded == 0) return;
  std::vector<Slot> callees;
  for (const auto& [callee, caller] : tasks.callers) {
    if (caller == task) callees.push_back(callee);
  }
  for (const Slot callee : callees) release(callee, true);
}

}  // namespace arche
