// A plant that answers each request with the next line of a text.
#pragma once

#include <algorithm>

#include "engine/drive/plant/line_plant.h"

namespace arche::test {

class RecordedChannel final : public LineChannel {
 public:
  explicit RecordedChannel(std::string_view lines) : rest_(lines) {}

  std::string_view ask(std::string_view /*line*/) override {
    if (rest_.empty()) throw PlantFailure("no more lines");
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    return line;
  }
  void close(std::string_view /*line*/) noexcept override {}

 private:
  std::string_view rest_;
};

}  // namespace arche::test
