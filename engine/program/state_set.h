// A set of a machine's states, as bits in a part's data.
#pragma once

#include <bit>
#include <cstdint>

#include "engine/base/basics.h"

namespace arche {

// `Word` is `Slot` or `const Slot`.
template <typename Word>
class BasicStateSet {
 public:
  BasicStateSet(Word* words, Index wordCount) : words_(words), wordCount_(wordCount) {}

  [[nodiscard]] bool has(Index state) const { return (word(state / 64) & bit(state)) != 0; }
  void add(Index state) const { words_[state / 64] |= static_cast<Slot>(bit(state)); }
  void remove(Index state) const { words_[state / 64] &= static_cast<Slot>(~bit(state)); }

  // The lowest member from `state` on, or kNone.
  [[nodiscard]] Index firstFrom(Index state) const {
    std::uint64_t wanted = ~(bit(state) - 1);
    for (Index i = state / 64; i < wordCount_; ++i, wanted = ~std::uint64_t{0}) {
      if (const std::uint64_t bits = word(i) & wanted) return i * 64 + static_cast<Index>(std::countr_zero(bits));
    }
    return kNone;
  }

  // The highest member below `end`, or 0.
  [[nodiscard]] Index lastBefore(Index end) const {
    std::uint64_t wanted = (bit(end - 1) << 1U) - 1;
    for (Index i = (end - 1) / 64 + 1; i-- > 0; wanted = ~std::uint64_t{0}) {
      if (const std::uint64_t bits = word(i) & wanted) return i * 64 + 63 - static_cast<Index>(std::countl_zero(bits));
    }
    return 0;
  }

  void removeRange(Index first, Index end) const {
    for (Index state = firstFrom(first); state < end; state = firstFrom(state)) remove(state);
  }

  // Visits the members from `first` up to `end`, in order, with any that `visit` adds further on.
  template <typename Visitor>
  void forEach(Index first, Index end, Visitor visit) const {
    for (Index state = firstFrom(first); state < end; state = firstFrom(state + 1)) visit(state);
  }

 private:
  static std::uint64_t bit(Index state) { return std::uint64_t{1} << (state % 64); }
  [[nodiscard]] std::uint64_t word(Index i) const { return static_cast<std::uint64_t>(words_[i]); }

  Word* words_;
  Index wordCount_;
};

using StateSet = BasicStateSet<Slot>;
using ConstStateSet = BasicStateSet<const Slot>;

}  // namespace arche
