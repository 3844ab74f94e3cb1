#include "tools/webots/model/controller.h"

#include "engine/drive/conductor.h"
#include "tools/webots/robot/log.h"

namespace arche::webots {

bool control(const LoadedModel& loaded, WebotsPlant& plant, const std::string& keyframe, const RunOptions& options) {
  const std::uint64_t seed = options.seed.value_or(loaded.program.seed);
  bool isFaultless = true;
  for (;;) {
    Conductor conductor(loaded.program, {.seed = seed, .keyframe = keyframe, .plant = &plant});
    TracePrinter printer(conductor.run(), loaded.model.sources(), options.style, seed);
    const OnLoss finishOutput([&](std::string_view) { printer.finish({}); });
    try {
      // Any step may be the one at which Webots is paused, so nothing is left unprinted across one.
      conductor.runTo(options.length, &printer, [&] {
        printer.flush();
        return !wasInterrupted() && !printer.isClosed();
      });
    } catch (const std::runtime_error&) {
      printer.finish({});
      throw;
    }
    printer.finish({});
    isFaultless &= conductor.run().errorCount() == 0;
    if (plant.lastStep() == Robot::Step::Advanced && !conductor.plantFailure().empty()) {
      throw WorldError(conductor.plantFailure());
    }
    if (plant.lastStep() != Robot::Step::Rewound) return isFaultless;
    log(Level::Info, "the world was reset, which starts a new run");
  }
}

}  // namespace arche::webots
