// One value from each of several runs: its mean, and how sure that is.
#pragma once

#include <cstdint>
#include <optional>

namespace arche {

class Estimate {
 public:
  void add(double value);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] double min() const { return min_; }
  [[nodiscard]] double max() const { return max_; }
  // These two need two values. The first divides by n - 1.
  [[nodiscard]] std::optional<double> deviation() const;
  // Half the width of the mean's 95% interval, by Student's t.
  [[nodiscard]] std::optional<double> margin() const;

 private:
  std::uint64_t count_ = 0;
  double mean_ = 0;
  double squares_ = 0;  // of the distances from the mean
  double min_ = 0;
  double max_ = 0;
};

}  // namespace arche
