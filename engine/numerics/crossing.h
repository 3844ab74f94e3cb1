// Finds the first time at which something changes, given curves that stay within their bands until it does. A curve
// that leaves its band and comes back between two samples shows itself by bending.
#pragma once

#include <cmath>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

struct Band {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  // The curve is the argument of a sine. It has no limits, but samples must be close enough to follow its turns.
  bool isPhase = false;
};

struct Sample {
  double time = 0;
  bool hasChanged = false;
  std::vector<double> values;  // beside the bands; NaN for a curve that has none
};

class Curves {
 public:
  // Fills in the sample for its time.
  virtual void take(Sample& sample) = 0;

  std::span<const Band> bands;
  // How closely to find the time. With 1, only whole times are sampled.
  double resolution = 1;

 protected:
  ~Curves() = default;
};

// All that it keeps is working memory.
class CrossingSearch {
 public:
  // A time after `first` at which there is a change, with none before it. A very long search gives up at a time with no
  // change, from which the caller can go on later.
  std::optional<double> find(Curves& curves, const Sample& first, const Sample& last);
  // Whether one sample in the middle shows that there is no change. That leaves so wide a margin that a rough one will
  // do.
  bool isPlainlyUnchanged(Curves& curves, const Sample& first, const Sample& last);

 private:
  enum class Shape : std::uint8_t { Plain, Bent, Turning };

  std::optional<double> search(const Sample& left, const Sample& right, Index depth);
  [[nodiscard]] Shape shapeOf(const Sample& left, const Sample& middle, const Sample& right, Index depth) const;
  double narrow(const Sample& unchanged, const Sample& changed);
  [[nodiscard]] double likeliestShare(double lowWeight, double highWeight) const;

  Curves* curves_ = nullptr;
  double startTime_ = 0;
  Index samplesLeft_ = 0;
  Index bendsLeft_ = 0;
  std::deque<Sample> middles_;  // by depth
  Sample low_;
  Sample high_;
  Sample trial_;
};

}  // namespace arche
