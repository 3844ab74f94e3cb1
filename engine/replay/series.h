// One value over time, as two packed columns. Their length is bounded, so that a plot of a long run takes no more
// memory than one of a short run.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

// Times are doubles because that is how they leave the engine. Every time of a run fits one exactly.
struct Points {
  std::vector<double> times;
  std::vector<double> values;

  void add(double time, double value) {
    times.push_back(time);
    values.push_back(value);
  }
  void resize(std::size_t size) {
    times.resize(size);
    values.resize(size);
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
  [[nodiscard]] std::size_t countUpTo(Time time) const;
  [[nodiscard]] Points extremes(std::size_t first, std::size_t end, Time grain) const;
  void thin();

  bool stepped_;
  bool thinned_ = false;
  std::size_t mostPoints_;
  Points points_;
};

}  // namespace arche
