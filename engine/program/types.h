// The types of a model. A value of any type is a fixed number of slots, laid out flat.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

enum class TypeKind : std::uint8_t { Bool, Signed, Unsigned, Float, String, Duration, Enum, Record, Array, List };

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

// A list is these two slots and then a ring of elements, so that taking the oldest moves nothing. What lies in the rest
// of the ring means nothing. Only a damaged Program has a header that is out of range, and no index leaves the ring.
struct ListHeader {
  static constexpr Index kCount = 0;
  static constexpr Index kOldest = 1;  // its place in the ring
  static constexpr Index kSlots = 2;

  static Index count(const Slot* header, Index capacity) {
    return std::min(static_cast<Index>(header[kCount]), capacity);
  }
  static Index placeOf(const Slot* header, Index index, Index capacity) {
    const Index place = static_cast<Index>(header[kOldest]) + index;
    return place < capacity ? place : std::min(place - capacity, capacity - 1);
  }
};

struct Type {
  TypeKind kind = TypeKind::Bool;
  std::string name;
  Index size = 1;  // in slots
  Index bits = 64;
  Index element = kNone;
  Index length = 0;  // an array's, or the most that a list holds
  std::vector<Field> fields;
  std::vector<std::string> values;  // an enum's
  std::vector<Slot> numbers;        // beside them, unless each one's number is its position

  [[nodiscard]] bool isInteger() const { return kind == TypeKind::Signed || kind == TypeKind::Unsigned; }
  [[nodiscard]] bool isNumber() const { return isInteger() || kind == TypeKind::Float; }
  [[nodiscard]] bool isScalar() const { return kind < TypeKind::Record; }
  [[nodiscard]] bool isSequence() const { return kind == TypeKind::Array || kind == TypeKind::List; }
  // Python's, which has no name for its fields.
  [[nodiscard]] bool isTuple() const { return !fields.empty() && fields[0].name.empty(); }
  // Where its elements start.
  [[nodiscard]] Index firstElement() const { return kind == TypeKind::List ? ListHeader::kSlots : 0; }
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
