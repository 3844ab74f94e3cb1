// Cheaper nodes that give the same bits. Each function gives kNone when it knows none.
#include <bit>

#include "engine/vm/codegen/graph_builder.h"

namespace arche::codegen {
namespace {

bool commutes(Operation operation) {
  return operation == Operation::Add || operation == Operation::Multiply || operation == Operation::And ||
         operation == Operation::Or || operation == Operation::Xor;
}

}  // namespace

NodeId GraphBuilder::simplified(Operation operation, NodeId a, NodeId b) {
  const std::optional<Slot> left = constantOf(a);
  if (operation == Operation::ToFloat && left) return real(static_cast<double>(*left));
  if (operation == Operation::ToInteger && graph_.nodes[a].operation == Operation::ToFloat) {
    const NodeId whole = graph_.nodes[a].inputs[0];
    if (known_[whole].isWithin(-kLargestExactInteger, kLargestExactInteger)) return whole;
  }
  if (operation >= Operation::ToFloat) return kNone;

  const std::optional<Slot> right = constantOf(b);
  if (left && !right && commutes(operation)) return apply(operation, b, a);
  if (known_[a].low >= 0 && known_[b].low >= 0) {
    if (operation == Operation::Divide) return apply(Operation::DivideUnsigned, a, b);
    if (operation == Operation::Remainder) return apply(Operation::RemainderUnsigned, a, b);
  }
  if (!right) return kNone;
  // The back ends look for the constant itself.
  return graph_.isConstant(b) ? simplifiedByConstant(operation, a, *right) : applyWith(operation, a, *right);
}

NodeId GraphBuilder::simplifiedByConstant(Operation operation, NodeId a, Slot b) {
  const auto bits = static_cast<std::uint64_t>(b);
  const bool isPowerOfTwo = std::has_single_bit(bits);
  const Interval interval = known_[a];
  const std::optional<Slot> left = constantOf(a);
  switch (operation) {
    case Operation::Multiply:
      return isPowerOfTwo ? applyWith(Operation::ShiftLeft, a, std::countr_zero(bits)) : kNone;
    case Operation::DivideUnsigned: {
      if (isPowerOfTwo) return applyWith(Operation::ShiftRightUnsigned, a, std::countr_zero(bits));
      // A small number is divided by a product with the divisor's inverse, rounded up (Granlund and Montgomery, 1994).
      constexpr unsigned kSmallBits = 31;
      constexpr Slot kSmall = (Slot{1} << kSmallBits) - 1;
      if (!interval.isWithin(0, kSmall) || b <= 0 || b > kSmall) return kNone;
      const unsigned shift = kSmallBits + static_cast<unsigned>(std::bit_width(bits));
      return applyWith(Operation::ShiftRightUnsigned, applyWith(Operation::Multiply, a, (Slot{1} << shift) / b + 1),
                       shift);
    }
    case Operation::Divide:
      return b == 1 ? a : kNone;
    case Operation::RemainderUnsigned:
      if (isPowerOfTwo) return applyWith(Operation::And, a, static_cast<Slot>(bits - 1));
      [[fallthrough]];
    case Operation::Remainder: {
      if (b > 0 && interval.isWithin(0, b - 1)) return a;
      const Operation division = operation == Operation::Remainder ? Operation::Divide : Operation::DivideUnsigned;
      const Interval result = intervalOfResult(operation, a, constant(b));
      return assume(apply(Operation::Subtract, a, applyWith(Operation::Multiply, applyWith(division, a, b), b)),
                    result);
    }
    case Operation::And:
      if (left) return constant(*left & b);
      return b == -1 || (std::has_single_bit(bits + 1) && interval.isWithin(0, b)) ? a : kNone;
    case Operation::SignExtend:
      return interval.isWithin(-(Slot{1} << (b - 1)), (Slot{1} << (b - 1)) - 1) ? a : kNone;
    case Operation::Or:
    case Operation::Xor:
      if (left) return constant(operation == Operation::Or ? *left | b : *left ^ b);
      [[fallthrough]];
    default:
      return b == 0 ? a : kNone;
  }
}

}  // namespace arche::codegen
