// What is known of operands at one point of a function: that each lies from 0 to some bound. An index gets a bound
// from its Op::CheckIndex, and the offset that is computed from it gets one in turn.
//
// The function is read once, top to bottom, so no state is kept for each branch. A fact remembers where it was learnt,
// and at a jump's target those are forgotten that the jump has skipped. A write forgets a fact even on a branch that
// is not taken. Both err on the safe side, and the compiler's code needs no more.
#pragma once

#include <iterator>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "engine/program/verifier/rules.h"

namespace arche::verifier {

class Bounds {
 public:
  [[nodiscard]] std::optional<Wide> of(Operand at) const {
    const auto after = facts_.upper_bound({spaceOf(at), offsetOf(at), kNone});
    if (after == facts_.begin()) return std::nullopt;
    const auto& [key, bound] = *std::prev(after);
    return operand(std::get<Space>(key), std::get<1>(key)) == at ? std::optional(bound) : std::nullopt;
  }

  // It holds from instruction `since` on. An earlier fact of the same operand is kept, in case this one is skipped.
  void learn(Operand at, Wide bound, Index since) {
    const Wide tightest = std::min(bound, of(at).value_or(bound));
    facts_[inOrder_.emplace_back(spaceOf(at), offsetOf(at), since)] = tightest;
  }

  void forgetFrame(Index first, Index end) {
    facts_.erase(facts_.lower_bound({Space::Frame, first, 0}), facts_.lower_bound({Space::Frame, end, 0}));
  }

  void forgetAfter(Index position) {
    for (; !inOrder_.empty() && std::get<2>(inOrder_.back()) > position; inOrder_.pop_back()) {
      facts_.erase(inOrder_.back());
    }
  }

 private:
  // The operand, and since when.
  using Key = std::tuple<Space, Index, Index>;

  std::map<Key, Wide> facts_;
  std::vector<Key> inOrder_;
};

}  // namespace arche::verifier
