// Reads values at an earlier time without moving the timeline. A plotted line is thinned and joined up, so only a
// replay can say what a value was.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/replay/timeline.h"

namespace arche {

class LookBack {
 public:
  explicit LookBack(const Timeline& timeline) : timeline_(timeline) {}

  // Replays towards `time`, and says whether it has arrived. The next call goes on from where `work` ran out.
  bool seek(Time time, std::int64_t work);
  // The value where `seek` has got to.
  void appendJson(std::string& out, const Probe& probe);

 private:
  const Timeline& timeline_;
  std::optional<Cursor> cursor_;
  std::int64_t history_ = 0;  // that the cursor belongs to
};

}  // namespace arche
