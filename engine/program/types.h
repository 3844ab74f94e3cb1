// The types of a model. A value of any type is a fixed number of slots, laid out flat.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

enum class TypeKind : std::uint8_t { Bool, Signed, Unsigned, Float, String, Duration, Enum, Record, Array };

struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  [[nodiscard]] double clamp(double value) const {
    if (value < low) return low;
    return value > high ? high : value;
  }
};

struct Field {
  std::string name;
  Index type = kNone;
  Index offset = 0;
  Range range;
  double resolution = 0;
  std::string unit;
};

struct Type {
  TypeKind kind = TypeKind::Bool;
  std::string name;
  Index size = 1;  // in slots
  Index bits = 64;
  Index element = kNone;
  Index length = 0;
  std::vector<Field> fields;
  std::vector<std::string> values;  // an enum's

  [[nodiscard]] bool isInteger() const { return kind == TypeKind::Signed || kind == TypeKind::Unsigned; }
  [[nodiscard]] bool isNumber() const { return isInteger() || kind == TypeKind::Float; }
  [[nodiscard]] bool isScalar() const { return kind != TypeKind::Record && kind != TypeKind::Array; }
};

// The built-in types stand first in every Program, in this order.
enum BuiltInType : Index {
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kFloat32,
  kFloat64,
  kString,
  kDuration,
};

}  // namespace arche
