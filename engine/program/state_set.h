// A set of a machine's states, as bits in a part's data: state 0 is the lowest bit of the first word. It is a view and
// owns nothing, so the sets are copied with the rest of a run's data.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "engine/base/basics.h"

namespace arche {

constexpr Index wordsFor(Index states) { return (states + 63) / 64; }
constexpr Index wordOf(Index state) { return state / 64; }

// Masks for a state's word: the state alone, with those after it, and with those before it.
constexpr std::uint64_t bitOf(Index state) { return std::uint64_t{1} << (state % 64); }
constexpr std::uint64_t bitsFrom(Index state) { return ~std::uint64_t{0} << (state % 64); }
constexpr std::uint64_t bitsUpTo(Index state) { return ~std::uint64_t{0} >> (63 - state % 64); }

// The first and the last of some states of one word, of which there is at least one.
constexpr Index firstIn(Index word, std::uint64_t bits) {
  return word * 64 + static_cast<Index>(std::countr_zero(bits));
}
constexpr Index lastIn(Index word, std::uint64_t bits) {
  return word * 64 + 63 - static_cast<Index>(std::countl_zero(bits));
}

// `Word` is `Slot` or `const Slot`.
template <typename Word>
class BasicStateSet {
 public:
  using Bits = std::conditional_t<std::is_const_v<Word>, const std::uint64_t, std::uint64_t>;

  // An integer may be accessed as its unsigned twin.
  BasicStateSet(Word* words, Index wordCount) : words_(reinterpret_cast<Bits*>(words)), wordCount_(wordCount) {}

  [[nodiscard]] Bits& word(Index i) const { return words_[i]; }

  [[nodiscard]] bool has(Index state) const { return (words_[wordOf(state)] & bitOf(state)) != 0; }
  void add(Index state) const { words_[wordOf(state)] |= bitOf(state); }
  void remove(Index state) const { words_[wordOf(state)] &= ~bitOf(state); }

  // The lowest member from `first` up to `end`, or kNone.
  [[nodiscard]] Index firstBetween(Index first, Index end) const {
    std::uint64_t wanted = bitsFrom(first);
    for (Index i = wordOf(first); i < wordCount_ && i * 64 < end; ++i, wanted = ~std::uint64_t{0}) {
      if (const std::uint64_t bits = words_[i] & wanted) return firstIn(i, bits) < end ? firstIn(i, bits) : kNone;
    }
    return kNone;
  }
  [[nodiscard]] bool empty() const { return firstBetween(0, kNone) == kNone; }

  // Visits the members from `first` up to `end`, in order, with any that `visit` adds further on.
  template <typename Visitor>
  void forEach(Index first, Index end, Visitor visit) const {
    for (Index state = firstBetween(first, end); state != kNone; state = firstBetween(state + 1, end)) visit(state);
  }
  template <typename Visitor>
  void forEach(Visitor visit) const {
    forEach(0, kNone, visit);
  }

  void clear() const {
    for (Index i = 0; i < wordCount_; ++i) word(i) = 0;
  }
  void removeRange(Index first, Index end) const {
    forEach(first, end, [this](Index state) { remove(state); });
  }

 private:
  Bits* words_;
  Index wordCount_;
};

using StateSet = BasicStateSet<Slot>;
using ConstStateSet = BasicStateSet<const Slot>;

}  // namespace arche
