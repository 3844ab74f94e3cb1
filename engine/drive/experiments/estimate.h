// One value from each of several runs: its mean, and how sure that is.
#pragma once

#include <cstdint>
#include <optional>

namespace arche {

class Estimate {
 public:
  // A figure is missing when there are too few values for it.
  struct Summary {
    std::optional<double> mean;
    // The ends of the mean's 95% interval, by Student's t.
    std::optional<double> low;
    std::optional<double> high;
    std::optional<double> min;
    std::optional<double> max;
    std::optional<double> deviation;  // it divides by n - 1
  };

  void add(double value);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] Summary summary() const;

 private:
  std::uint64_t count_ = 0;
  double mean_ = 0;
  double squares_ = 0;  // of the distances from the mean
  double min_ = 0;
  double max_ = 0;
};

}  // namespace arche
