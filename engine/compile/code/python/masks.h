// Finds the integers of a Python body that a mask may bring back within 64 bits. These are worked out as longs, which
// is slower than an int64 but does not fail at once. A long knows when it has lost bits, so a wrong guess here can
// cost time or an `error`, and never gives a wrong value.
#pragma once

#include <cstdint>
#include <functional>
#include <set>

#include "engine/program/types.h"
#include "engine/syntax/body_tree.h"

namespace arche::python {

// How far an integer may grow.
enum class Reach : std::uint8_t {
  Int64,
  Word,    // a shift that packs a 64-bit word, as in `high << 32 | low`
  Masked,  // a mask may follow, or a store to a uint64
};

// Of a value that is stored in this type.
constexpr Reach reachInto(Index type) { return type == kUint64 ? Reach::Masked : Reach::Int64; }

// Of the left (0) or the right (1) operand of `op`, whose result has the reach `outer`.
Reach reachOf(Operator op, std::size_t side, const Expr& operand, const Expr& right, Reach outer);

// The declared type of a target such as `self.h`, or kNone.
using TargetType = std::function<Index(const Expr&)>;

// The assignments to locals whose value is next used only under a mask, as in `h *= PRIME` before `h &= MASK`.
std::set<const Statement*> findMaskedLater(const Block& body, const TargetType& typeOf, Index result);

// A var cannot hold a long, so this makes one statement of `self.h *= PRIME` and a `self.h &= MASK` right after it.
void joinMaskedUpdates(Block& body, const TargetType& typeOf);

}  // namespace arche::python
