// What a run keeps of one statistic: its moments, and a sketch of its distribution. The sketch has a bucket for each
// 128th of a power of two that a value has fallen in. So a quantile is off by less than 0.8%, and the memory follows
// the spread of the values and not their count.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/program/statistic.h"

namespace arche {

class Tally {
 public:
  // The first value to fall in a bucket stands for them all, so a quantile is always a value that was seen.
  struct Bucket {
    double value = 0;
    double weight = 0;
  };

  // Values are finite.
  void observe(double value) { add(value, 1, true); }
  // For an average over time: it has this value from `now` on. One that lasts no time has no bearing on any figure.
  void hold(double value, Time now);
  // An average over time goes on from its present value.
  void forget(Time now);

  // Any but the count is NaN while there are no values.
  [[nodiscard]] Slot read(Figure figure, Time now) const;
  // In order of value.
  [[nodiscard]] std::vector<Bucket> buckets(Time now) const;
  [[nodiscard]] std::size_t bytes() const {
    return sizeof(Tally) + buckets_.size() * (sizeof(Bucket) + sizeof(Key)) + hints_.size() * sizeof(Index);
  }

 private:
  using Key = std::int32_t;

  struct Moments {
    std::int64_t count = 0;
    double weight = 0;
    double mean = 0;
    double squares = 0;  // of the distances from the mean
    double least = 0;
    double most = 0;
    double last = 0;

    void add(double value, double addedWeight, bool countsRepeats);
  };

  void add(double value, double weight, bool countsRepeats);
  // It adds one for this value if there is none.
  std::size_t findBucket(Key key, double value);
  // The present value, with how long it has lasted. Its weight is 0 when there is none to count.
  [[nodiscard]] Bucket present(Time now) const;
  [[nodiscard]] double quantile(double percent, double total, const Bucket& extra) const;

  Moments moments_;
  std::vector<Key> keys_;  // in order, beside `buckets_`
  std::vector<Bucket> buckets_;
  std::vector<Index> hints_;  // where a key was last found, which spares most searches
  double held_ = 0;
  Time heldSince_ = kNever;
};

}  // namespace arche
