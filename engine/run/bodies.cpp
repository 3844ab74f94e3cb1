// The effects of a body, each handed to the part of the kernel that owns it.
#include "engine/run/bodies.h"

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace arche {

bool Bodies::run(PartState& part, Index function, TaskKind task) {
  if (function == kNone) return true;
  bind(part, task, state().dataOf(part), function);
  return settle(interpreter().call(*this, function));
}

bool Bodies::resume(PartState& part, Index body, TaskKind task) {
  bind(part, task, state().dataOf(part), kNone);
  return settle(resumeSuspended(body));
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

std::optional<std::string> Bodies::reply(Index message, const Slot* values) {
  if (trigger() == nullptr) return BodyHost::reply(message, values);
  std::optional<std::string> problem = transport_.reply(*trigger(), message, values);
  findPayload();
  return problem;
}

void Bodies::log(Index format, const Slot* values) {
  tracer().write(part().index, [&] { return trace::Log{{}, format, {values, program().formats[format].size}}; });
}

Time Bodies::wcet(Index function) {
  if (!part().takesTime || std::exchange(paidFunction_, kNone) == function) return 0;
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
