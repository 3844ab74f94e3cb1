// Where a plant's joints were at each of its periods, so that a page which replays the run can show the robot.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

// It keeps every other pose, and then every fourth and so on, when they outgrow their budget.
class PoseTrack {
 public:
  explicit PoseTrack(Time period, std::size_t mostNumbers = 2U << 20U) : every_(period), mostNumbers_(mostNumbers) {}

  // One for each period from 0 on, all of one width.
  void add(Time time, std::span<const float> pose) {
    if (time % every_ != 0) return;
    width_ = pose.size();
    numbers_.insert(numbers_.end(), pose.begin(), pose.end());
    if (numbers_.size() <= mostNumbers_ || numbers_.size() < 3 * width_) return;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      if (i / width_ % 2 == 0) numbers_[kept++] = numbers_[i];
    }
    numbers_.resize(kept);
    every_ *= 2;
  }

  [[nodiscard]] Time every() const { return every_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::span<const float> numbers() const { return numbers_; }

 private:
  Time every_;
  std::size_t mostNumbers_;
  std::size_t width_ = 0;
  std::vector<float> numbers_;
};

}  // namespace arche
