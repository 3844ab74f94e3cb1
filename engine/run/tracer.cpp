// Notes and errors, which every sink hears of. They are rare, so they are kept out of the event loop's code.
#include "engine/run/tracer.h"

#include "engine/base/text.h"

namespace arche {

void Tracer::writeProblem(const TraceEvent& event) {
  ++state_.counts.eventsTraced;
  if (sink_ != nullptr) sink_->write(event);
}

[[gnu::noinline]] void Tracer::note(Index part, Index place, std::string_view text) {
  writeProblem({state_.now, part, trace::Note{{place, text}}});
}

[[gnu::noinline]] void Tracer::noteUnsimulated(Index part, Index thing) {
  if (state_.notedUnsimulated[thing]) return;
  state_.notedUnsimulated[thing] = true;
  const Unsimulated& unsimulated = program_.unsimulated[thing];
  if (unsimulated.isOfPlatform && program_.platform.isOn) return;
  const std::string text = concat("not simulated: ", unsimulated.text);
  writeProblem({state_.now, part, trace::Note{{unsimulated.place, text}, thing}});
}

[[gnu::noinline]] void Tracer::error(Index part, Index place, std::string_view text) {
  // A cycle of errors should end sooner than a silent one, since each is printed.
  constexpr std::int64_t kStepsPerError = 30;
  state_.budgets.instantSteps -= kStepsPerError;
  ++state_.counts.errors;
  writeProblem({state_.now, part, trace::Error{{place, text}}});
}

[[gnu::noinline]] void Tracer::endRun(Index part, Index place, std::string_view text) {
  state_.hasEnded = true;
  error(part, place, text);
  throw RunEnded{};
}

[[gnu::noinline]] void Tracer::endRun(Index part, std::string_view text) {
  endRun(part, program_.componentOf(part).place, text);
}

}  // namespace arche
