// Chooses, for each operation on integers, the cheapest instruction that still gives Python's exact result.
#include "engine/compile/code/python/integers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace arche::python {
namespace {

struct IntegerOperator {
  Operator op;
  LongOp onLongs;
  std::optional<Op> onInt64s;
  std::optional<Op> onLowBits;
};

constexpr auto kIntegerOperators = std::to_array<IntegerOperator>({
    {Operator::Add, LongOp::Add, Op::AddChecked, Op::AddInt},
    {Operator::Subtract, LongOp::Subtract, Op::SubtractChecked, Op::SubtractInt},
    {Operator::Multiply, LongOp::Multiply, Op::MultiplyChecked, Op::MultiplyInt},
    {Operator::ShiftLeft, LongOp::ShiftLeft, Op::ShiftLeftChecked, Op::ShiftLeft},
    {Operator::ShiftRight, LongOp::ShiftRight, Op::ShiftRightAny, {}},
    {Operator::BitAnd, LongOp::And, Op::BitAnd, Op::BitAnd},
    {Operator::BitOr, LongOp::Or, Op::BitOr, Op::BitOr},
    {Operator::BitXor, LongOp::Xor, Op::BitXor, Op::BitXor},
    {Operator::FloorDivide, LongOp::FloorDivide, Op::FloorDivideInt, {}},
    {Operator::Modulo, LongOp::Modulo, Op::ModuloInt, {}},
    {Operator::TrueDivide, LongOp::TrueDivide, Op::TrueDivideInt, {}},
    {Operator::Power, LongOp::Power, {}, {}},
});

const IntegerOperator& rowOf(Operator op) { return *std::ranges::find(kIntegerOperators, op, &IntegerOperator::op); }

bool isNaturalConstant(const Value& value) { return value.type == kInt64 && value.isConstant && value.slots[0] >= 0; }
bool isPlainShiftCount(const Value& value) { return isNaturalConstant(value) && value.slots[0] < 64; }
bool scales(Operator op) { return op == Operator::ShiftLeft || op == Operator::Power; }
bool mayGrow(Operator op) {
  return scales(op) || op == Operator::Add || op == Operator::Subtract || op == Operator::Multiply;
}

}  // namespace

bool Integers::isLong(const Value& value) const {
  return value.type != kNone && std::ranges::count(unit_.pythonLongTypes, value.type) > 0;
}

bool Integers::isUnsigned(const Value& value) const {
  return value.type == kUint64 || value.type == unit_.pythonLongTypes[1];
}

Index Integers::longType(bool isUnsigned, const Span& span) {
  Index& type = unit_.pythonLongTypes[isUnsigned ? 1 : 0];
  if (type == kNone) {
    type = unit_.addType(
        {.kind = TypeKind::Array, .name = "integer", .size = kLongSlots, .element = kInt64, .length = kLongSlots},
        span);
  }
  return type;
}

LongForm Integers::formOf(Index type) const {
  if (isLong({.type = type})) return LongForm::Long;
  if (type == kFloat64) return LongForm::Float;
  return type == kUint64 ? LongForm::Unsigned : LongForm::Signed;
}

Value Integers::apply(LongOp op, LongForm form, Index type, const Value& x, const Value& y, const Span& span) {
  const LongInstruction instruction{op, form, formOf(x.type), formOf(y.type)};
  if (x.isConstant && y.isConstant) {
    std::vector<Slot> result(unit_.type(type).size);
    const Fault fault = computeLong(instruction, result.data(), x.slots.data(), y.slots.data());
    if (fault == Fault::None) return Value::constant(type, std::move(result));
    emitter_.refuseIfConstant(fault, x, y, span);
  }
  const Operand b = emitter_.read(x, span);
  const Operand c = emitter_.read(y, span);
  Value result = emitter_.produce({.op = Op::Long, .n = std::bit_cast<Index>(instruction), .b = b, .c = c}, type, span);
  // Code that was forgotten may have stood at this position.
  plainCode_.erase(result.producer);
  return result;
}

Value Integers::kept(const Value& value, LongForm form, Index type, const Span& span) {
  // The instruction that has just made a long can as well check that it fits.
  const bool isFresh = isLong(value) && value.producer != kNone && value.producer + 1 == emitter_.here();
  if (isFresh && form != LongForm::TypeTag) {
    Index& encoded = emitter_.instructionAt(value.producer).n;
    auto instruction = std::bit_cast<LongInstruction>(encoded);
    instruction.result = form;
    encoded = std::bit_cast<Index>(instruction);
    return {.type = type, .at = value.at, .producer = value.producer};
  }
  return apply(LongOp::Keep, form, type, value, Value::scalar(kInt64, 0), span);
}

Value Integers::shortened(const Value& value) const {
  if (!value.isConstant || !isLong(value)) return value;
  const Slot* slots = value.slots.data();
  Slot type = 0;
  if (computeLong({.result = LongForm::TypeTag}, &type, slots, slots) != Fault::None) return value;
  return Value::scalar(static_cast<Index>(type), slots[0]);
}

Value Integers::literal(std::string_view text, const Span& span) {
  const std::size_t prefix = std::string_view("xXoObB").find(text[1]);
  const int base = prefix == std::string_view::npos ? 10 : std::array{16, 8, 2}[prefix / 2];
  const Index type = longType(true, span);
  Value total = Value::scalar(kInt64, 0);
  for (const char& letter : text.substr(base == 10 ? 0 : 2)) {
    Slot digit = 0;
    if (std::from_chars(&letter, &letter + 1, digit, base).ec != std::errc{}) continue;
    total = apply(LongOp::Multiply, LongForm::Long, type, total, Value::scalar(kInt64, base), span);
    total = apply(LongOp::Add, LongForm::Long, type, total, Value::scalar(kInt64, digit), span);
  }
  return total;
}

Value Integers::fromFloat(const Value& value, Reach reach, const Span& span) {
  if (reach != Reach::Masked) return toInt64(value, span);
  return kept(value, LongForm::Long, longType(false, span), span);
}

Value Integers::roundedToDigits(const Value& value, const Value& digits, const Span& span) {
  return apply(LongOp::RoundDigits, formOf(value.type), value.type, value, digits, span);
}

std::optional<Value> Integers::inOneInstruction(Operator op, const Value& x, const Value& y, Reach reach,
                                                const Span& span) {
  if (isLong(x) || isLong(y)) return std::nullopt;
  const std::optional<Op> instruction = rowOf(op).onInt64s;
  if (x.type == kInt64 && y.type == kInt64) {
    // `1 << 64` is how a large constant is written.
    const bool needsRoom = (mayGrow(op) && reach != Reach::Int64) || (scales(op) && x.isConstant && y.isConstant);
    if (needsRoom) return std::nullopt;
    if (!instruction) return apply(rowOf(op).onLongs, LongForm::Signed, kInt64, x, y, span);
    return emitter_.apply(*instruction, op == Operator::TrueDivide ? kFloat64 : kInt64, x, y, span);
  }
  const bool hasNatural = isNaturalConstant(x) || isNaturalConstant(y);
  if (op == Operator::BitAnd) return emitter_.apply(Op::BitAnd, hasNatural ? kInt64 : kUint64, x, y, span);
  if ((op == Operator::BitOr || op == Operator::BitXor) && (x.type == y.type || hasNatural))
    return emitter_.apply(*instruction, kUint64, x, y, span);
  if (op == Operator::ShiftRight && isPlainShiftCount(y))
    return emitter_.apply(Op::ShiftRightUnsigned, kUint64, x, y, span);
  return std::nullopt;
}

Index Integers::resultType(Operator op, const Value& x, const Value& y, Reach reach, const Span& span) {
  if (op == Operator::TrueDivide) return kFloat64;
  if (op == Operator::ShiftRight) return x.type;
  if (op == Operator::Modulo) return y.type;
  if (op == Operator::BitAnd && (isNaturalConstant(x) || isNaturalConstant(y))) return kInt64;
  if (op == Operator::BitAnd && (x.type == kUint64 || y.type == kUint64)) return kUint64;
  // A constant that is scaled may be a mask in the making, as in `(1 << bits) - 1`.
  if (scales(op)) return longType(isUnsigned(x) || x.isConstant || reach == Reach::Word, span);
  return longType(isUnsigned(x) || isUnsigned(y), span);
}

Value Integers::binary(Operator op, const Value& left, const Value& right, Reach reach, const Span& span) {
  const Value x = shortened(left);
  const Value y = shortened(right);
  if (const std::optional<Value> quick = inOneInstruction(op, x, y, reach, span)) return *quick;
  const IntegerOperator& row = rowOf(op);
  const Index type = resultType(op, x, y, reach, span);
  std::optional<PlainCode> plain = plainCodeOf(x, y);
  Value result = apply(row.onLongs, type == kFloat64 ? LongForm::Bits : formOf(type), type, x, y, span);
  if (result.isConstant) return shortened(result).type == kInt64 ? shortened(result) : result;
  if (plain && row.onLowBits && isLong(result) && (op != Operator::ShiftLeft || isPlainShiftCount(y))) {
    plain->emplace_back(result.producer, *row.onLowBits);
    plainCode_[result.producer] = std::move(*plain);
  }
  return result;
}

std::optional<Integers::PlainCode> Integers::plainCodeOf(const Value& value) const {
  if (!isLong(value)) return PlainCode{};
  const auto found = plainCode_.find(value.producer);
  return found == plainCode_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Integers::PlainCode> Integers::plainCodeOf(const Value& x, const Value& y) const {
  std::optional<PlainCode> both = plainCodeOf(x);
  const std::optional<PlainCode> second = plainCodeOf(y);
  if (!both || !second) return std::nullopt;
  both->insert(both->end(), second->begin(), second->end());
  return both;
}

// What `& value` or `% value` is sure to come to, as the mask of an `&`.
std::optional<Value> Integers::constantMask(Operator op, const Value& value) const {
  if (op == Operator::BitAnd) {
    const Value mask = shortened(value);
    return mask.type == kUint64 || isNaturalConstant(mask) ? std::optional(mask) : std::nullopt;
  }
  if (op != Operator::Modulo || !value.isConstant) return std::nullopt;
  // -1 % m is m - 1, which is all ones just when m is a power of two.
  const Slot allOnes = -1;
  Slot mask = 0;
  const LongInstruction modulo{LongOp::Modulo, LongForm::Unsigned, LongForm::Signed, formOf(value.type)};
  if (computeLong(modulo, &mask, &allOnes, value.slots.data()) != Fault::None) return std::nullopt;
  const auto bits = static_cast<std::uint64_t>(mask);
  return (bits & (bits + 1)) == 0 ? std::optional(Value::scalar(mask < 0 ? kUint64 : kInt64, mask)) : std::nullopt;
}

std::optional<Value> Integers::plainMask(Operator op, const Value& left, const Value& right, const Span& span) {
  if (op == Operator::BitAnd && !isLong(left) && isLong(right) && !right.isConstant)
    return plainMask(op, right, left, span);
  const std::optional<Value> mask = constantMask(op, right);
  const std::optional<PlainCode> plain = plainCodeOf(left);
  if (!mask || !plain) return std::nullopt;
  // A long's low bits are in its first slot, so the operands stay as they are.
  for (const auto& [position, plainOp] : *plain) emitter_.instructionAt(position).op = plainOp;
  return emitter_.apply(Op::BitAnd, mask->type, left, *mask, span);
}

Dynamic Integers::narrowed(const Value& value, const Span& span) {
  if (!isLong(value)) return value;
  if (const Value constant = shortened(value); !isLong(constant)) return constant;
  if (!isUnsigned(value) || value.isConstant) return toInt64(value, span);
  Dynamic either;
  either.cases = {Value::located(kInt64, value.at), Value::located(kUint64, value.at)};
  either.tag = kept(value, LongForm::TypeTag, kInt64, span);
  either.tag.producer = kNone;
  return either;
}

Value Integers::toInt64(const Value& value, const Span& span) {
  return value.type == kInt64 ? value : kept(value, LongForm::Signed, kInt64, span);
}

Value Integers::toBits(const Value& value, const Span& span) { return kept(value, LongForm::Bits, kUint64, span); }

}  // namespace arche::python
