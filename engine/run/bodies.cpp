// The effects of a body, each handed to the part of the kernel that owns it.
#include "engine/run/bodies.h"

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/run/inlining.h"

namespace arche {

bool Bodies::run(PartState& part, Index function, TaskKind task) {
  if (function == kNone) return true;
  bind(part, task, state().dataOf(part), function);
  return settle(interpreter().call(*this, function));
}

vm::Exit Bodies::begin(PartState& part, vm::Routine routine) {
  bind(part, TaskKind::Job, state().dataOf(part), kNone);
  registers.start(Space::Frame) = state().stack.data() + vm::kFirstFrame;
  return vm::Interpreter::run(*this, routine);
}

bool Bodies::follow(Index function, vm::Exit exit) {
  setEntered(function);
  return settle(interpreter().follow(*this, exit));
}

ARCHE_FLATTEN_AGAIN bool Bodies::resume(PartState& part, Index body, TaskKind task) {
  bind(part, task, state().dataOf(part), kNone);
  return settle(resumeSuspended(body));
}

bool Bodies::resumeToTest(PartState& part, Index body, TaskKind task) {
  isTesting_ = true;
  const bool isOver = resume(part, body, task);
  isTesting_ = false;
  return isOver;
}

std::optional<Slot> Bodies::evaluate(PartState& part, Index function) {
  run(part, function);
  return resultOf(outcome_);
}

// Pays for a body that has stopped, and gives whether it is over.
bool Bodies::settle(vm::Outcome outcome) {
  outcome_ = outcome;
  // The event has paid for a short body.
  if (registers.fuel <= limits::kBodyFuel - limits::kFuelPerStep) [[unlikely]]
    charge(limits::kBodyFuel - registers.fuel);
  return vm::isOver(outcome);
}

// A cycle of long bodies must use up the instant's budget as soon as a cycle of many short ones.
void Bodies::charge(std::int64_t fuel) {
  BodyHost::charge(fuel);
  state().budgets.instantSteps -= static_cast<std::int64_t>(static_cast<std::uint64_t>(fuel) / limits::kFuelPerStep);
}

// The error stops the body with its callers, so their locks are freed.
void Bodies::fail(Index place, std::string_view text) {
  tracer().error(part().index, place, text);
  if (!part().component->awaits || isInGuard()) return;
  waits_.drop(part(), [failed = waiter()](const Wait& wait) { return wait.waiter.isSameBody(failed); });
}

void Bodies::failAsRunaway(Index place) {
  BodyHost::failAsRunaway(place);
  if (++state().counts.runaways < limits::kRunaways) return;
  tracer().endRun(part().index, concat("the run ends after ", limits::kRunaways, " loops that never wait, the last in ",
                                       program().parts[part().index].path));
}

// Every message passes through here, so all that it calls is inlined.
[[gnu::flatten]] void Bodies::send(Index outlet, const Slot* values) {
  transport_.send(part().firstOutlet + outlet, values);
  findPayload();
}

void Bodies::request(Index outlet, const Slot* values) {
  const std::vector<Wait>& waits = state().pendingOf(part()).waits;
  const Executable::Sender& sender = executable_.senders[part().firstOutlet + outlet];
  transport_.send(sender.port, *sender.listed, values, waits.empty() ? 0 : waits.back().ticket);
  findPayload();
}

// The job's message, unless the reply is plainly for the one that the body last took.
const event::Arrival* Bodies::answered(Index message) const {
  const event::Arrival* first = trigger();
  if (!part().component->awaits) return first;
  const event::Arrival& taken = state().pendingOf(part()).takenBy(task()).arrival;
  if (taken.port == kNone) return first;
  const bool fitsFirst =
      first != nullptr && findPortMessage(program().definitionOf(first->port).sends, message) != nullptr;
  return fitsFirst && !waits_.answersCall(taken, message) ? first : &taken;
}

[[gnu::flatten]] std::optional<std::string> Bodies::reply(Index message, const Slot* values) {
  const event::Arrival* arrival = answered(message);
  if (arrival == nullptr) return BodyHost::reply(message, values);
  std::optional<std::string> problem = transport_.reply(*arrival, message, values);
  findPayload();
  return problem;
}

void Bodies::log(Index format, const Slot* values) {
  tracer().write(part().index, [&] { return trace::Log{{}, format, {values, program().formats[format].size}}; });
}

// Each use goes through the part's waits, and takes that much from the body's budget.
Waits& Bodies::searchWaits() {
  registers.fuel -= std::ssize(state().pendingOf(part()).waits);
  return waits_;
}

Slot Bodies::listen(Index awaitable, Slot element, Slot wait) {
  Wait& added = searchWaits().listen(part(), waiter(), program().awaitables[awaitable], element, wait);
  added.awaitable = awaitable;
  return added.number;
}

std::optional<bool> Bodies::retest(Slot wait, bool holds) {
  const Wait* tested = searchWaits().find(part(), wait);
  // A timeout ends the wait in its own turn, even if the condition is tested earlier in that instant.
  return holds || tested == nullptr || (!isTesting_ && tested->deadline <= now());
}

std::optional<std::string> Bodies::take(Slot wait, std::span<Slot> result) {
  isTesting_ = false;
  return searchWaits().take(part(), wait, result);
}

void Bodies::observe(Index statistic, double value) {
  Tally& tally = state().tallyOf(part().index, statistic);
  part().component->statistics[statistic].isOverTime() ? tally.hold(value, now()) : tally.observe(value);
}

Time Bodies::wcet(Index function) {
  if (!part().takesTime || isTesting_ || std::exchange(paidFunction_, kNone) == function) return 0;
  const Time time =
      draw(findWcet(program().platform.timedParts[map_.timedRowOf[part().index]], function), state().data.data());
  if (time == 0 || (!isInGuard() && !isUnawaited())) return time;

  // The body cannot stop here.
  if (!isInGuard()) owe(time);
  if (state().platform.notedFunctions.insert(function).second) {
    const Function& called = program().functions[function];
    tracer().note(
        part().index, program().codePlaces[called.entry],
        concat("the wcet of ", called.name,
               isInGuard() ? " is left out in a guard or a delay, which answers at once; call it from the action"
                           : " is spent after its statements, since TypeScript calls it with no `await`; write one"));
  }
  return 0;
}

void Bodies::logText(std::string_view text) {
  tracer().write(part().index, [&] { return trace::Log{text}; });
}

void Bodies::wake(Slot activation) {
  const auto sleeper = state().scripts.sleepers.extract(activation);
  if (!sleeper.empty()) scheduler_.moveWait(state().parts[sleeper.mapped().part], sleeper.mapped().task, now());
}

void Bodies::noteStrayCallback(Index owner, Index place) {
  if (!state().scripts.notedStrays.insert(place).second) return;
  tracer().note(owner, place,
                "this callback is dropped, since its body returned before another part settled the promise; await the "
                "promise in that body");
}

// A turn of TypeScript takes as long as many events.
void Bodies::countScriptTurn() {
  constexpr std::int64_t kStepsPerTurn = 8;
  state().budgets.instantSteps -= kStepsPerTurn;
}

}  // namespace arche
