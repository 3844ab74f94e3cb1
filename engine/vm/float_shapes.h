// Where the results of instructions on floats turn or jump. The solver must not step over such a place in a `when`.
#pragma once

#include <cstdint>

#include "engine/program/opcodes.h"

namespace arche {

enum class FloatShape : std::uint8_t {
  Smooth,
  AtEquality,  // of its two operands
  AtZero,
  AtWholes,
  AtHalves,
  AtMultiples,  // of its second operand
  AtPoints,     // of a table
  Periodic,
};

constexpr FloatShape shapeOf(Op op) {
  // clang-format off
  switch (op) {
    case Op::LessFloat: case Op::AtMostFloat: case Op::EqualFloat: case Op::UnequalFloat:
    case Op::MinFloat: case Op::MaxFloat: case Op::LeastFloat: case Op::GreatestFloat: return FloatShape::AtEquality;
    case Op::AbsFloat: return FloatShape::AtZero;
    case Op::Floor: case Op::Ceil: case Op::FloatToInt: case Op::Truncate: case Op::FloatToIntOrZero: return FloatShape::AtWholes;
    case Op::Round: case Op::RoundEven: return FloatShape::AtHalves;
    case Op::RemainderFloat: case Op::ModuloFloat: case Op::FloorDivideFloat: case Op::RemainderQuietly: return FloatShape::AtMultiples;
    case Op::LookUp: return FloatShape::AtPoints;
    case Op::Sin: case Op::Cos: case Op::Tan: return FloatShape::Periodic;
    default: return FloatShape::Smooth;
  }
  // clang-format on
}

}  // namespace arche
