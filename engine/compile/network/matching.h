// Which equation gives which unknown, and in what order. No recursion, since a chain may be as long as the network.
#pragma once

#include <vector>

#include "engine/base/basics.h"

namespace arche {

// For each equation, its unknowns.
using Incidence = std::vector<std::vector<Index>>;

class Matching {
 public:
  // Matches as many as can be. `incidence` may grow afterwards; `isRetired` unknowns are passed over.
  Matching(const Incidence& incidence, Index unknownCount);

  // Finds an unknown for the equation by moving others. When it fails, `visitedEquations` compete for too few unknowns:
  // the `visitedUnknowns`.
  bool augment(Index equation);
  void match(Index equation, Index unknown);
  void retire(Index unknown);

  [[nodiscard]] Index unknownOf(Index equation) const {
    return equation < unknownOf_.size() ? unknownOf_[equation] : kNone;
  }
  [[nodiscard]] Index equationOf(Index unknown) const {
    return unknown < equationOf_.size() ? equationOf_[unknown] : kNone;
  }
  [[nodiscard]] const std::vector<Index>& visitedEquations() const { return visitedEquations_; }
  [[nodiscard]] const std::vector<Index>& visitedUnknowns() const { return visitedUnknowns_; }

  // For a complete matching: the groups of equations that need each other, each after those that it needs.
  [[nodiscard]] std::vector<std::vector<Index>> blocks() const;

 private:
  void matchForced();
  void makeRoomFor(Index unknown);

  const Incidence& incidence_;
  std::vector<Index> unknownOf_;
  std::vector<Index> equationOf_;
  std::vector<bool> isRetired_;
  std::vector<Index> reachedFrom_;  // for each unknown visited, the equation before it
  std::vector<Index> visitedEquations_;
  std::vector<Index> visitedUnknowns_;
};

}  // namespace arche
