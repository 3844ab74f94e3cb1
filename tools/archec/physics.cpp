// The compiler writes the report as it builds the network, since the Program keeps too little of the equations to
// describe them.
#include "tools/archec/physics.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/run/network/statistics.h"
#include "engine/run/run.h"
#include "tools/host/console.h"
#include "tools/host/load.h"

namespace arche {
namespace {

// Runs the model with no inputs, for its own length or for a second or two of work.
std::string trialRunText(const Program& program) {
  constexpr std::int64_t kMostWork = 10'000'000;
  if (std::ranges::none_of(program.network.islands, &Island::moves)) return "";
  Run run(program, program.seed);
  const Progress progress = run.advance(program.duration, nullptr, kMostWork);
  std::string text = concat("\nA run of ", durationText(program.duration));
  if (progress == Progress::Paused) append(text, ", as far as ", timeText(run.now()));
  if (progress == Progress::Ended) append(text, ", which an error ends at ", timeText(run.now()));
  return concat(text, "\n  ", statisticsOf(program, run.solver())->text(), '\n');
}

}  // namespace

int describePhysics(const std::string& file, const Selection& selection) {
  const Instance instance = instantiate(openModel(file), selection, NetworkReport::Written);
  printDiagnostics(instance);
  if (instance.hasErrors()) return kExitRefused;
  Output output;
  output.text() = instance.networkReport();
  output.flush();
  output.text() = trialRunText(instance.program());
  output.flush();
  return kExitOk;
}

}  // namespace arche
