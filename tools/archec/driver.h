// Takes a run forward for the command line: with its inputs, its series, progress on a terminal, and Ctrl-C.
#pragma once

#include <vector>

#include "tools/archec/series.h"
#include "tools/archec/trace_printer.h"

namespace arche {

class Driver {
 public:
  // `inputs` are in order of time, and `end` is the run's whole length.
  Driver(Run& run, TracePrinter& printer, SeriesRecorder& series, std::vector<Input> inputs, Time end)
      : run_(run), printer_(printer), series_(series), inputs_(std::move(inputs)), end_(end) {}

  // Does everything up to and including `time`. False when the run ended or was interrupted first.
  bool runTo(Time time);
  // Ends the output, and gives the exit status. After Ctrl-C, earlier series files stay as they were.
  int finish();

 private:
  bool advance(Time time);

  Run& run_;
  TracePrinter& printer_;
  SeriesRecorder& series_;
  std::vector<Input> inputs_;
  std::size_t nextInput_ = 0;
  Time end_;
  std::int64_t sliceEnd_ = 0;
  ProgressLine progress_;
};

}  // namespace arche
