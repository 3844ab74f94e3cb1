// A bipartite matching by augmenting paths, and Tarjan's strongly connected components over it.
#include "engine/compile/network/matching.h"

#include <algorithm>
#include <utility>

namespace arche {

Matching::Matching(const Incidence& incidence, Index unknownCount)
    : incidence_(incidence), unknownOf_(incidence.size(), kNone) {
  makeRoomFor(unknownCount);
  matchForced();
  for (Index equation = 0; equation < incidence.size(); ++equation) {
    if (unknownOf(equation) == kNone) augment(equation);
  }
}

void Matching::makeRoomFor(Index unknown) {
  if (unknown < equationOf_.size()) return;
  equationOf_.resize(unknown + 1, kNone);
  isRetired_.resize(unknown + 1);
  reachedFrom_.resize(unknown + 1, kNone);
}

// An equation with one unknown left must take it. That settles most of a network without any search.
void Matching::matchForced() {
  std::vector<std::vector<Index>> users(equationOf_.size());
  std::vector<Index> left(incidence_.size());
  std::vector<Index> forced;
  for (Index equation = 0; equation < incidence_.size(); ++equation) {
    for (const Index unknown : incidence_[equation]) users[unknown].push_back(equation);
    left[equation] = sizeOf(incidence_[equation]);
    if (left[equation] == 1) forced.push_back(equation);
  }
  for (std::size_t next = 0; next < forced.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows
    const std::vector<Index>& unknowns = incidence_[forced[next]];
    const auto free = std::ranges::find_if(unknowns, [this](Index unknown) { return equationOf_[unknown] == kNone; });
    if (free == unknowns.end()) continue;
    match(forced[next], *free);
    for (const Index user : users[*free]) {
      if (--left[user] == 1) forced.push_back(user);
    }
  }
}

void Matching::match(Index equation, Index unknown) {
  makeRoomFor(unknown);
  unknownOf_.resize(std::max<std::size_t>(unknownOf_.size(), equation + 1), kNone);
  unknownOf_[equation] = unknown;
  equationOf_[unknown] = equation;
}

void Matching::retire(Index unknown) {
  makeRoomFor(unknown);
  isRetired_[unknown] = true;
}

bool Matching::augment(Index equation) {
  // Search breadth first for a free unknown, going on from each taken one to the equation that has it.
  for (const Index unknown : visitedUnknowns_) reachedFrom_[unknown] = kNone;
  visitedUnknowns_.clear();
  visitedEquations_ = {equation};
  for (std::size_t next = 0; next < visitedEquations_.size();
       ++next) {  // NOLINT(modernize-loop-convert): the list grows
    for (Index unknown : incidence_[visitedEquations_[next]]) {
      makeRoomFor(unknown);
      if (isRetired_[unknown] || reachedFrom_[unknown] != kNone) continue;
      reachedFrom_[unknown] = visitedEquations_[next];
      visitedUnknowns_.push_back(unknown);
      if (equationOf_[unknown] != kNone) {
        visitedEquations_.push_back(equationOf_[unknown]);
        continue;
      }
      // This one is free. Each equation on the way back takes the unknown that it reached, and hands on its own.
      while (unknown != kNone) {
        const Index taker = reachedFrom_[unknown];
        match(taker, std::exchange(unknown, unknownOf(taker)));
      }
      return true;
    }
  }
  return false;
}

// Tarjan's algorithm.
std::vector<std::vector<Index>> Matching::blocks() const {
  const Index count = sizeOf(incidence_);
  std::vector<Index> number(count, kNone);
  std::vector<Index> lowest(count);
  std::vector<bool> isPlaced(count);
  std::vector<Index> unplaced;
  std::vector<std::pair<Index, Index>> path;  // each equation, and how many of its unknowns are done
  std::vector<std::vector<Index>> found;
  Index numbered = 0;

  // The search keeps its own stack. An equation that reaches nothing earlier than itself closes a block.
  const auto enter = [&](Index equation) {
    number[equation] = lowest[equation] = numbered++;
    unplaced.push_back(equation);
    path.emplace_back(equation, 0);
  };
  const auto leave = [&](Index equation) {
    path.pop_back();
    if (!path.empty()) lowest[path.back().first] = std::min(lowest[path.back().first], lowest[equation]);
    if (lowest[equation] != number[equation]) return;
    std::vector<Index>& block = found.emplace_back();
    for (; !isPlaced[equation]; unplaced.pop_back()) {
      block.push_back(unplaced.back());
      isPlaced[unplaced.back()] = true;
    }
    std::ranges::sort(block);
  };

  // An equation needs those that give its other unknowns, so blocks are closed in the order in which they can be
  // solved.
  for (Index root = 0; root < count; ++root) {
    if (number[root] == kNone) enter(root);
    while (!path.empty()) {
      const Index equation = path.back().first;
      if (path.back().second == incidence_[equation].size()) {
        leave(equation);
        continue;
      }
      const Index needed = equationOf_[incidence_[equation][path.back().second++]];
      if (number[needed] == kNone) {
        enter(needed);
      } else if (!isPlaced[needed]) {
        lowest[equation] = std::min(lowest[equation], number[needed]);
      }
    }
  }
  return found;
}

}  // namespace arche
