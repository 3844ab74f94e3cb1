// A timeline's watched values from 0 to now, as `archec sim --csv` writes them. A replay makes the file piece by piece,
// from a copy of the inputs, so the timeline is free to move meanwhile.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/replay/series_table.h"
#include "engine/replay/timeline.h"

namespace arche {

class SeriesFile {
 public:
  explicit SeriesFile(Timeline& timeline);

  // The lines that about this much work gives.
  std::string next(std::int64_t work);
  [[nodiscard]] bool isComplete() const { return isComplete_; }
  [[nodiscard]] Time reached() const { return cursor_.run.now(); }

 private:
  std::vector<Input> inputs_;
  Cursor cursor_;
  SeriesTable table_;
  Time end_;
  Time due_ = 0;  // the sample that the cursor is heading for
  std::string lines_;
  bool isComplete_ = false;
};

}  // namespace arche
