// Starts the FMUs of a model afresh for each run. Each is unpacked once, when it is first needed.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "engine/compile/model.h"
#include "engine/drive/core/cosimulation.h"
#include "tools/fmi/import/unpacked_fmu.h"

namespace arche {

class FmuLauncher {
 public:
  // `timeout` is of the wall clock, for each answer.
  FmuLauncher(Model model, Time timeout) : model_(std::move(model)), timeout_(timeout) {}

  // For a Program of the model that has FMUs, and a run that ends at `end`. Any thread may call it. That thread, the
  // Program and this must outlive the result.
  std::unique_ptr<Cosimulation> launch(const Program& program, Time end);

 private:
  friend class ProcessCosimulation;

  [[nodiscard]] const LoadedFmu& fmuOf(const Part& part) const;
  const UnpackedFmu& unpack(const LoadedFmu& fmu);

  Model model_;
  Time timeout_;
  std::mutex unpacking_;
  std::map<const LoadedFmu*, UnpackedFmu> unpacked_;
};

}  // namespace arche
