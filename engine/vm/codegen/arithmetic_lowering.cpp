// What has no instructions of its own on a processor, such as a sine, is a call of the interpreter's own arithmetic.
#include "engine/vm/codegen/arithmetic_lowering.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/vm/codegen/services.h"

namespace arche::codegen {
namespace {

constexpr Slot kSignBit = std::numeric_limits<Slot>::min();
constexpr Slot kLowHalf = 0xFFFF'FFFF;

// Those that are one node.
std::optional<Operation> operationOf(Op op) {
  // clang-format off
  switch (op) {
    case Op::AddInt: case Op::AddChecked: return Operation::Add;
    case Op::SubtractInt: case Op::SubtractChecked: return Operation::Subtract;
    case Op::MultiplyInt: case Op::MultiplyChecked: return Operation::Multiply;
    case Op::BitAnd: return Operation::And;
    case Op::BitOr: return Operation::Or;
    case Op::BitXor: return Operation::Xor;
    case Op::ShiftLeft: return Operation::ShiftLeft;
    case Op::ShiftRight: return Operation::ShiftRight;
    case Op::ShiftRightUnsigned: return Operation::ShiftRightUnsigned;
    case Op::AddFloat: return Operation::AddFloat;
    case Op::SubtractFloat: return Operation::SubtractFloat;
    case Op::MultiplyFloat: return Operation::MultiplyFloat;
    case Op::DivideFloat: case Op::DivideQuietly: return Operation::DivideFloat;
    case Op::NegateFloat: return Operation::Negate;
    case Op::AbsFloat: return Operation::Abs;
    case Op::IntToFloat: return Operation::ToFloat;
    case Op::NarrowFloat: return Operation::Narrow;
    case Op::Floor: return Operation::Floor;
    case Op::Ceil: return Operation::Ceil;
    case Op::Truncate: return Operation::Truncate;
    case Op::RoundEven: return Operation::RoundEven;
    case Op::Sqrt: return Operation::Sqrt;
    default: return std::nullopt;
  }
  // clang-format on
}

std::optional<Test> testOf(Op op, NodeId b, NodeId c) {
  // clang-format off
  switch (op) {
    case Op::EqualInt: return Test{Relation::Equal, b, c};
    case Op::UnequalInt: return !Test{Relation::Equal, b, c};
    case Op::LessInt: return Test{Relation::Less, b, c};
    case Op::AtMostInt: return !Test{Relation::Less, c, b};
    case Op::EqualFloat: return Test{Relation::FloatEqual, b, c};
    case Op::UnequalFloat: return !Test{Relation::FloatEqual, b, c};
    case Op::LessFloat: return Test{Relation::FloatLess, b, c};
    case Op::AtMostFloat: return Test{Relation::FloatAtMost, b, c};
    default: return std::nullopt;
  }
  // clang-format on
}

// When it fails, for those where one test tells.
std::optional<Test> failureOf(GraphBuilder& graph, Op op, NodeId b, NodeId c) {
  // clang-format off
  switch (op) {
    case Op::DivideUnsigned: case Op::RemainderUnsigned: case Op::TrueDivideInt:
      return graph.test(Relation::Equal, c, 0);
    case Op::DivideFloat: case Op::RemainderFloat: case Op::FloorDivideFloat: case Op::ModuloFloat:
      return graph.test(Relation::FloatEqual, c, 0);
    case Op::ShiftLeft: case Op::ShiftRight: case Op::ShiftRightUnsigned: return !graph.test(Relation::Below, c, 64);
    case Op::ShiftRightAny: return graph.test(Relation::Less, c, 0);
    case Op::AddChecked: return Test{Relation::AddOverflows, b, c};
    case Op::SubtractChecked: return Test{Relation::SubtractOverflows, b, c};
    case Op::MultiplyChecked: return Test{Relation::MultiplyOverflows, b, c};
    case Op::AbsChecked: return graph.test(Relation::Equal, b, kSignBit);
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace

NodeId ArithmeticLowering::lower(Op op, NodeId b, NodeId c) {
  if (op == Op::PowerFloat) return kNone;
  if (const std::optional<Test> fails = failureOf(graph_, op, b, c)) leaveIf_(*fails, Doubt::Fails);
  if (const std::optional<Operation> operation = operationOf(op))
    return graph_.apply(*operation, b, opcodeOf(op).c == FieldKind::Ignored ? kNone : c);
  if (const std::optional<Test> test = testOf(op, b, c)) return graph_.compare(*test);
  for (const auto family :
       {&ArithmeticLowering::ofIntegers, &ArithmeticLowering::ofFloats, &ArithmeticLowering::ofPython}) {
    if (const NodeId result = (this->*family)(op, b, c); result != kNone) return result;
  }
  return byService(op, b, c);
}

NodeId ArithmeticLowering::byService(Op op, NodeId b, NodeId c) {
  return graph_.call(Operation::CallOfBits, graph_.pointer(services::computerOf(op)), b,
                     opcodeOf(op).c == FieldKind::Ignored ? graph_.constant(0) : c,
                     graph_.constant(static_cast<Slot>(op)));
}

NodeId ArithmeticLowering::ofIntegers(Op op, NodeId b, NodeId c) {
  switch (op) {
    case Op::DivideInt:
      return divide(Operation::Divide, b, c);
    case Op::RemainderInt:
      return divide(Operation::Remainder, b, c);
    case Op::DivideUnsigned:
      return graph_.apply(Operation::DivideUnsigned, b, c);
    case Op::RemainderUnsigned:
      return graph_.apply(Operation::RemainderUnsigned, b, c);
    case Op::AbsInt:
    case Op::AbsChecked: {
      const NodeId size = graph_.select(isNegative(b), graph_.apply(Operation::Subtract, graph_.constant(0), b), b);
      return graph_.intervalOf(b).low > kSignBit ? graph_.assume(size, {.low = 0}) : size;
    }
    case Op::MinInt:
      return lesser(Relation::Less, b, c);
    case Op::MinUnsigned:
      return lesser(Relation::Below, b, c);
    case Op::MaxInt:
      return graph_.assume(graph_.select({Relation::Less, b, c}, c, b),
                           {.low = std::max(graph_.intervalOf(b).low, graph_.intervalOf(c).low)});
    case Op::MaxUnsigned:
      return graph_.select({Relation::Below, b, c}, c, b);
    case Op::WrapSigned:
    case Op::WrapUnsigned:
      return wrap(op, b, graph_.applyWith(Operation::And, c, 63));
    case Op::CompareUnsigned:
      return threeWayUnsigned(b, c);
    case Op::CompareUnsignedWithSigned:
      return graph_.select(isNegative(c), graph_.constant(1), threeWayUnsigned(b, c));
    default:
      return kNone;
  }
}

NodeId ArithmeticLowering::lesser(Relation order, NodeId a, NodeId b) {
  const Interval x = graph_.intervalOf(a);
  const Interval y = graph_.intervalOf(b);
  const NodeId result = graph_.select({order, b, a}, b, a);
  if (order == Relation::Less) return graph_.assume(result, {.high = std::min(x.high, y.high)});
  return y.low >= 0 ? graph_.assume(result, {0, y.high}) : result;
}

NodeId ArithmeticLowering::threeWayUnsigned(NodeId b, NodeId c) {
  const NodeId isAbove = graph_.compare({Relation::Below, c, b});
  return graph_.apply(Operation::Subtract, isAbove, graph_.compare({Relation::Below, b, c}));
}

// A processor traps on the lowest integer over -1.
NodeId ArithmeticLowering::divide(Operation division, NodeId b, NodeId c) {
  leaveIf_(graph_.test(Relation::Equal, c, 0), Doubt::Fails);
  if (graph_.intervalOf(b).holds(kSignBit)) leaveIf_(graph_.test(Relation::Equal, c, -1), Doubt::IsUnusual);
  return graph_.apply(division, b, c);
}

NodeId ArithmeticLowering::wrap(Op op, NodeId b, NodeId dropped) {
  const std::optional<Slot> count = graph_.constantOf(dropped);
  if (count && op == Op::WrapUnsigned)
    return graph_.applyWith(Operation::And, b, static_cast<Slot>(~std::uint64_t{0} >> *count));
  if (count && (*count == 32 || *count == 48 || *count == 56))
    return graph_.applyWith(Operation::SignExtend, b, 64 - *count);
  return graph_.apply(op == Op::WrapSigned ? Operation::ShiftRight : Operation::ShiftRightUnsigned,
                      graph_.apply(Operation::ShiftLeft, b, dropped), dropped);
}

NodeId ArithmeticLowering::ofFloats(Op op, NodeId x, NodeId y) {
  switch (op) {
    case Op::MinFloat:
      return extreme(Operation::Lesser, x, y);
    case Op::MaxFloat:
      return extreme(Operation::Greater, x, y);
    case Op::LeastFloat:
    case Op::GreatestFloat: {
      const bool isLeast = op == Op::LeastFloat;
      const NodeId ofUnequal = extreme(isLeast ? Operation::Lesser : Operation::Greater, x, y);
      const NodeId ofEqual = graph_.apply(isLeast ? Operation::Or : Operation::And, x, y);
      return graph_.select(!Test{Relation::FloatEqual, x, y}, ofUnequal, ofEqual);
    }
    case Op::UnsignedToFloat:
      return graph_.intervalOf(x).low >= 0 ? graph_.apply(Operation::ToFloat, x) : kNone;
    case Op::FloatToInt:
    case Op::FloatToIntOrZero:
      return toInteger(x);
    case Op::Round: {
      // With a whole half, the float just below a half would round up in the sum.
      const NodeId sign = graph_.applyWith(Operation::And, x, kSignBit);
      const NodeId half = graph_.applyWith(Operation::Or, sign, floatSlot(0.5) - 1);
      return graph_.apply(Operation::Truncate, graph_.apply(Operation::AddFloat, x, half));
    }
    default:
      return kNone;
  }
}

NodeId ArithmeticLowering::toInteger(NodeId x) {
  const NodeId size = graph_.apply(Operation::Abs, x);
  leaveIf_(!graph_.test(Relation::FloatLess, size, floatSlot(0x1p63)), Doubt::IsUnusual);
  return graph_.apply(Operation::ToInteger, x);
}

// A NaN on either side is the result.
NodeId ArithmeticLowering::extreme(Operation which, NodeId x, NodeId y) {
  const NodeId chosen = graph_.apply(which, y, x);
  return graph_.select({Relation::FloatEqual, y, y}, chosen, y);
}

NodeId ArithmeticLowering::ofPython(Op op, NodeId b, NodeId c) {
  switch (op) {
    case Op::FloorDivideInt:
    case Op::ModuloInt:
      return divideDown(op, b, c);
    case Op::ShiftRightAny:
      return graph_.apply(Operation::ShiftRight, b, lesser(Relation::Below, c, graph_.constant(63)));
    case Op::ShiftLeftChecked: {
      leaveIf_(!graph_.test(Relation::Below, c, 64), Doubt::IsUnusual);
      const NodeId shifted = graph_.apply(Operation::ShiftLeft, b, c);
      leaveIf_(!Test{Relation::Equal, graph_.apply(Operation::ShiftRight, shifted, c), b}, Doubt::Fails);
      return shifted;
    }
    case Op::FromEnd: {
      if (graph_.intervalOf(b).low >= 0) return b;
      const NodeId fromStart = graph_.apply(Operation::Add, b, c);
      return graph_.select(isNegative(b), graph_.select(isNegative(fromStart), b, fromStart), b);
    }
    case Op::CheckDomain:
      leaveIf_(!graph_.test(Relation::FloatLess, graph_.apply(Operation::Abs, b), floatSlot(HUGE_VAL)),
               Doubt::IsUnusual);
      return b;
    default:
      return kNone;
  }
}

NodeId ArithmeticLowering::divideDown(Op op, NodeId b, NodeId c) {
  const std::optional<Slot> divisor = graph_.constantOf(c);
  if (divisor > 0 && std::has_single_bit(static_cast<std::uint64_t>(*divisor))) {
    return op == Op::ModuloInt
               ? graph_.applyWith(Operation::And, b, *divisor - 1)
               : graph_.applyWith(Operation::ShiftRight, b, std::countr_zero(static_cast<std::uint64_t>(*divisor)));
  }

  // Truncating has rounded up if what is left has the other sign than the divisor. `roundedUp` is then -1, or else 0.
  const NodeId remainder = divide(Operation::Remainder, b, c);
  const Interval divisors = graph_.intervalOf(c);
  NodeId signs = remainder;
  if (divisors.low < 0) {
    const NodeId unlike = graph_.apply(Operation::Xor, remainder, c);
    signs = graph_.select(graph_.test(Relation::Equal, remainder, 0), remainder, unlike);
  }
  const NodeId roundedUp = graph_.applyWith(Operation::ShiftRight, signs, 63);
  if (op == Op::FloorDivideInt) return graph_.apply(Operation::Add, graph_.apply(Operation::Divide, b, c), roundedUp);
  const NodeId modulo = graph_.apply(Operation::Add, remainder, graph_.apply(Operation::And, roundedUp, c));
  return divisors.low > 0 ? graph_.assume(modulo, {0, divisors.high - 1}) : modulo;
}

NodeId ArithmeticLowering::countOfList(NodeId count, Index capacity) {
  return lesser(Relation::Less, graph_.applyWith(Operation::And, count, kLowHalf), graph_.constant(capacity));
}

NodeId ArithmeticLowering::placeInList(NodeId oldest, NodeId index, Index capacity) {
  const NodeId place = graph_.applyWith(Operation::And, graph_.apply(Operation::Add, oldest, index), kLowHalf);
  const NodeId beyond = graph_.applyWith(Operation::Subtract, place, capacity);
  const NodeId wrapped = lesser(Relation::Less, beyond, graph_.constant(capacity - 1));
  return graph_.assume(graph_.select(isNegative(beyond), place, wrapped), {0, capacity - 1});
}

}  // namespace arche::codegen
