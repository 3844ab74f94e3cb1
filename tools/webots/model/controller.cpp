// A run cannot go back in time with the world, so each reset of the world ends one run and starts another.
#include "tools/webots/model/controller.h"

#include "engine/drive/core/harness.h"
#include "tools/webots/robot/log.h"

namespace arche::webots {

bool control(const LoadedModel& loaded, WebotsPlant& plant, const std::string& keyframe, const RunOptions& options) {
  const std::uint64_t seed = options.seed.value_or(loaded.program.seed);
  bool isFaultless = true;
  for (;;) {
    Harness harness(loaded.program, {.seed = seed, .end = options.length}, {&plant, keyframe});
    TracePrinter printer(harness.run(), loaded.model.sources(), options.style, seed);
    const OnLoss finishOutput([&](std::string_view) { printer.finish({}); });
    try {
      // Any step may be the one at which Webots is paused, so nothing is left unprinted across one.
      harness.runToEnd(&printer, [&] {
        printer.flush();
        return !wasInterrupted() && !printer.isClosed();
      });
    } catch (const std::runtime_error&) {
      printer.finish({});
      throw;
    }
    printer.finish({});

    // Webots ending or resetting the controller stops the plant too, and is no failure.
    isFaultless &= harness.run().errorCount() == 0;
    if (plant.lastStep() == Robot::Step::Advanced && !harness.plantFailure().empty()) {
      throw WorldError(harness.plantFailure());
    }
    if (plant.lastStep() != Robot::Step::Rewound) return isFaultless;
    log(Level::Info, "the world was reset, which starts a new run");
  }
}

}  // namespace arche::webots
