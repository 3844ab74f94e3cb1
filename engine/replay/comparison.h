// A run that is pinned, so that others can be drawn over it. It also finds where the two first differ: in their traces,
// or in a value that is plotted.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/replay/timeline.h"

namespace arche {

class Comparison {
 public:
  struct Difference {
    Time time = 0;
    // What each run has there. It is empty for one that has no event then.
    std::string pinned;
    std::string present;
  };

  Comparison(std::shared_ptr<const Program> program, const RunSpec& spec)
      : program_(std::move(program)), pinned_(*program_, spec) {}

  // Goes on towards where `present` has been, and says whether it is there.
  bool catchUp(Timeline& present, std::int64_t work);
  // For when another Timeline has become the present one.
  void forgetPresent() { history_ = -1; }

  [[nodiscard]] const std::optional<Difference>& difference() const { return difference_; }
  // Up to here the two are the same.
  [[nodiscard]] Time sameUntil() const { return cursors_.empty() ? 0 : cursors_[0].run.now(); }
  // Nothing for a value that the pinned run lacks. Its labels are its own.
  Watch* find(std::string_view name);
  Timeline& timeline() { return pinned_; }

 private:
  void follow(Timeline& present);
  void compareNext(Timeline& present, Time until);

  std::shared_ptr<const Program> program_;
  Timeline pinned_;
  std::int64_t history_ = -1;
  std::vector<std::string> names_;  // that the present run plots
  std::vector<Cursor> cursors_;     // the pinned run's, and the present one's
  bool hasBegun_ = false;
  std::optional<Difference> difference_;
};

}  // namespace arche
