// One value over time, as a list of samples. Its length is bounded, so that a plot of a long run takes no more
// memory than one of a short run.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

// Times are doubles because that is how they leave the engine. Past 2^53 ns, neighbours may round to one.
struct Points {
  std::vector<double> times;
  std::vector<double> values;

  void add(double time, double value) {
    times.push_back(time);
    values.push_back(value);
  }
};

class Series {
 public:
  static constexpr std::size_t kMostPoints = 100'000;

  // A stepped value holds between its points; any other runs straight from one to the next.
  explicit Series(bool stepped, std::size_t mostPoints = kMostPoints) : stepped_(stepped), mostPoints_(mostPoints) {}

  // Times never go back. A second value at one time replaces the first.
  void add(Time time, double value);
  void dropAfter(Time time);

  // The points from `from` to `to` and one more at each side, none after `last`. Each stretch of `grain` is cut down to
  // its first, lowest, highest and last point.
  [[nodiscard]] Points between(Time from, Time to, Time last, Time grain) const;
  [[nodiscard]] bool isStepped() const { return stepped_; }
  [[nodiscard]] bool isThinned() const { return thinned_; }

 private:
  // The time is exact, since a jump is two samples that are a nanosecond apart.
  struct Sample {
    Time time = 0;
    double value = 0;
  };

  [[nodiscard]] std::size_t countUpTo(Time time) const;
  [[nodiscard]] std::vector<Sample> extremes(std::size_t first, std::size_t end, Time grain) const;
  void thin();

  bool stepped_;
  bool thinned_ = false;
  std::size_t mostPoints_;
  std::vector<Sample> samples_;
};

}  // namespace arche
