// A bucket's key is the top of its values' bits, so finding it takes no logarithm and is the same in every build.
#include "engine/run/tally.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace arche {
namespace {

// The exponent and seven bits of the fraction, in the order of the values.
std::int32_t bucketKeyOf(double value) {
  constexpr unsigned kDroppedBits = 45;
  const auto size = static_cast<std::int32_t>(floatSlot(std::fabs(value)) >> kDroppedBits);
  return value < 0 ? -size : size;
}

// Multiplying spreads the keys of round values evenly.
std::size_t lineOf(std::int32_t key, std::size_t lines) {
  const std::uint32_t spread = static_cast<std::uint32_t>(key) * 0x9E3779B1U;
  return static_cast<std::size_t>(std::uint64_t{spread} * lines >> 32U);
}

}  // namespace

// West's weighted form of Welford's method, which loses no digits to a large mean.
void Tally::Moments::add(double value, double addedWeight, bool countsRepeats) {
  least = weight == 0 ? value : std::min(least, value);
  most = weight == 0 ? value : std::max(most, value);
  if (countsRepeats || weight == 0 || value != last) ++count;
  last = value;
  weight += addedWeight;
  const double distance = value - mean;
  mean += distance * (addedWeight / weight);
  squares += addedWeight * distance * (value - mean);
}

void Tally::add(double value, double weight, bool countsRepeats) {
  moments_.add(value, weight, countsRepeats);

  const Key key = bucketKeyOf(value);
  const std::size_t hint = hints_.empty() ? kNone : hints_[lineOf(key, hints_.size())];
  buckets_[hint < keys_.size() && keys_[hint] == key ? hint : findBucket(key, value)].weight += weight;
}

[[gnu::noinline]] std::size_t Tally::findBucket(Key key, double value) {
  const auto found = std::ranges::lower_bound(keys_, key);
  const auto at = found - keys_.begin();
  if (found == keys_.end() || *found != key) {
    keys_.insert(found, key);
    buckets_.insert(buckets_.begin() + at, {value, 0});
    hints_.resize(std::bit_ceil(2 * keys_.size()));
  }
  return hints_[lineOf(key, hints_.size())] = static_cast<Index>(at);
}

void Tally::hold(double value, Time now) {
  if (value == held_ && heldSince_ != kNever) return;
  if (now > heldSince_) add(held_, static_cast<double>(now - heldSince_), false);
  held_ = value;
  heldSince_ = now;
}

void Tally::forget(Time now) {
  moments_ = {};
  keys_.clear();
  buckets_.clear();
  if (heldSince_ != kNever) heldSince_ = now;
}

Tally::Bucket Tally::present(Time now) const {
  if (heldSince_ == kNever) return {};
  // Before any time has passed, it is all that there is to tell.
  return {held_, static_cast<double>(std::max<Time>(now - heldSince_, moments_.weight == 0 ? 1 : 0))};
}

// The least value that has this share of the weight at or below it.
double Tally::quantile(double percent, double total, const Bucket& extra) const {
  const auto isEnough = [&](double weight) { return 100 * weight >= percent * total; };
  double below = 0;
  for (const Bucket& bucket : buckets_) {
    const bool hasExtra = extra.weight > 0 && extra.value <= bucket.value;
    if (hasExtra && isEnough(below + extra.weight)) return extra.value;
    below += bucket.weight;
    if (isEnough(below + (hasExtra ? extra.weight : 0))) return bucket.value;
  }
  return extra.value;
}

Slot Tally::read(Figure figure, Time now) const {
  const Bucket extra = present(now);
  Moments all = moments_;
  if (extra.weight > 0) all.add(extra.value, extra.weight, false);
  if (figure == Figure::Count) return all.count;
  if (all.count == 0) return canonicalSlot(std::numeric_limits<double>::quiet_NaN());
  switch (figure) {
    case Figure::Mean:
      return canonicalSlot(all.mean);
    case Figure::Deviation:
      return canonicalSlot(std::sqrt(std::max(all.squares, 0.0) / all.weight));
    case Figure::Min:
      return floatSlot(all.least);
    case Figure::Max:
      return floatSlot(all.most);
    case Figure::P50:
      return floatSlot(quantile(50, all.weight, extra));
    default:
      return floatSlot(quantile(figure == Figure::P90 ? 90 : 99, all.weight, extra));
  }
}

std::vector<Tally::Bucket> Tally::buckets(Time now) const {
  Tally all = *this;
  if (const Bucket extra = present(now); extra.weight > 0) all.add(extra.value, extra.weight, false);
  return all.buckets_;
}

}  // namespace arche
