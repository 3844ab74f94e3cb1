// What the argument of one `delay` has been: a polynomial for each step, for as long as it may still be read.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "engine/vm/network/point.h"

namespace arche {

class History {
 public:
  static constexpr Index kSamples = 5;
  using Samples = std::array<double, kSamples>;  // evenly spaced, from a step's start to its end

  // Before the run, the argument has had its first value.
  History(Time delay, double firstValue);

  // `roughness` says how the step's start joins the last one's end: see `pass`.
  void record(const FineTime& start, double nanoseconds, const Samples& samples, Index roughness);
  // The delayed value, or a derivative of it per second. It goes on smoothly past a break that has not been passed.
  [[nodiscard]] double read(const FineTime& time, Index derivatives) const;

  // When the delayed value next jumps or turns a corner.
  [[nodiscard]] std::optional<FineTime> nextBreak() const;
  // Forgets what `time` is past. Gives the roughness of a break that is there: kSwitched for one that comes straight
  // from a switching, less each time that it has been round a delay, and 0 for none.
  Index pass(const FineTime& time);
  static constexpr Index kSwitched = 3;

  [[nodiscard]] std::size_t size() const { return pieces_.size(); }
  [[nodiscard]] std::size_t bytes() const { return pieces_.size() * sizeof(Piece); }

 private:
  struct Piece {
    FineTime start;  // with the delay added
    double nanoseconds = 1;
    Samples factors{};  // of the powers of the share of it that has passed
    Index roughness = 0;
  };

  Time delay_;
  double lastValue_;
  double largest_;
  std::deque<Piece> pieces_;
  std::size_t forgotten_ = 0;
  std::deque<std::size_t> breaks_;  // numbers of pieces, the forgotten ones counted
};

}  // namespace arche
