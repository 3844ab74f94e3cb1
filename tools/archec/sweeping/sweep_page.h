// A sweep's page of plots. It holds one ordinary page, and each point's Program to put into that.
#pragma once

#include <string>

#include "engine/drive/experiments/sweep.h"
#include "tools/archec/options.h"
#include "tools/host/files.h"
#include "tools/host/load.h"

namespace arche {

class SweepPage {
 public:
  // Before the sweep runs. Throws a Refusal when the page would be too large, or its file cannot be made.
  SweepPage(const Sweep& sweep, const LoadedModel& loaded, const SimOptions& options);
  // After it has run.
  void commit();

 private:
  const Sweep& sweep_;
  std::string title_;
  JsonWriter json_;
  OutputFile file_;
};

}  // namespace arche
