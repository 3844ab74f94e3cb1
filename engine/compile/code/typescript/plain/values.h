// JavaScript's values as bytecode holds them. Each has one kind, which is known when compiling, and may be `undefined`
// besides. A body in which that cannot be told is not plain.
#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "engine/compile/code/emitter.h"
#include "engine/compile/code/typescript/plain/tree.h"

namespace arche::typescript {

enum class JsKind : std::uint8_t {
  Undefined,
  Boolean,
  Whole,  // a number that an int64 holds: it is whole, below 2^53, and not -0
  Real,
  Mixed,  // a number or a bigint, as a 64-bit integer reads
  String,
  Enum,     // a string, held as its position
  Data,     // a record, an array or a list, in slots
  Literal,  // an object or an array that is written out, and has no slots of its own yet
  Message,  // one of several
};

// What is known of a bigint from its low 64 bits and its nearest float.
enum class Bigness : std::uint8_t { Signed, Unsigned, Exact, LowBits };

struct Shape {
  JsKind kind = JsKind::Undefined;
  Index type = kNone;  // of an Enum or of Data; of a Literal, if it is made by its name
  Range range;         // of a Whole
  Bigness bigness = Bigness::Signed;
  bool mayBeUndefined = false;

  [[nodiscard]] bool isNumeric() const { return kind >= JsKind::Whole && kind <= JsKind::Mixed; }
  [[nodiscard]] bool isText() const { return kind == JsKind::String || kind == JsKind::Enum; }
  [[nodiscard]] bool isObject() const { return kind >= JsKind::Data; }
  [[nodiscard]] bool isWholeWithin(double low, double high) const {
    return kind == JsKind::Whole && range.low >= low && range.high <= high;
  }
  bool operator==(const Shape& other) const;
};

// Text with values in it, which is made only if the run comes to it.
struct Text {
  Text(std::string fixed = "") : pieces{std::move(fixed)} {}
  Text(const char* fixed) : Text(std::string(fixed)) {}
  Text operator+(const Text& more) const;

  std::vector<std::string> pieces;
  std::vector<Index> types;  // as in a Format
  std::vector<Value> values;
};

struct JsValue : Shape {
  // A scalar's slot, which is 0 while it is undefined; for a Mixed, the nearest float; for a Message, which it is.
  Value value;
  Value isUndefined = Value::scalar(kBool, 0);
  Value isBig;  // of a Mixed
  Value bits;
  Text text;             // a String's, or what an error calls Data
  bool isPlace = false;  // later code may change its slots

  Index variable = kNone;  // the part's, that Data lies in
  // Of a Literal. An array has no keys.
  bool isArray = false;
  std::vector<std::string> keys;
  std::vector<JsValue> items;
  // Of a Message: the messages, each by the number that `value` has for it.
  std::vector<std::pair<Slot, Index>> options;
  Operand payload = 0;

  static JsValue undefined();
  static JsValue boolean(Value flag);
  static JsValue whole(Value integer, Range range);
  static JsValue real(Value number);
  static JsValue number(double constant);
  static JsValue string(Text content);
};

// For where it is known not to be.
inline JsValue withoutUndefined(JsValue value) {
  value.mayBeUndefined = false;
  value.isUndefined = Value::scalar(kBool, 0);
  return value;
}

// Of an integer type of fewer than 64 bits.
inline Range rangeOfNarrow(const Type& type) {
  const auto bits = static_cast<int>(type.bits);
  const double low = type.kind == TypeKind::Unsigned ? 0 : -std::ldexp(1, bits - 1);
  return {low, low + std::ldexp(1, bits) - 1};
}

// Emits what all kinds of value need: copying, choosing, failing, and being shown.
class Values {
 public:
  Values(Unit& of, Emitter& into) : unit(of), emitter(into) {}

  Unit& unit;
  Emitter& emitter;
  Span span;  // of the code that is being compiled

  [[noreturn]] void refuse(std::string reason) const { throw NotPlain{span, std::move(reason)}; }

  // Unlike the Emitter's, these results may be used more than once.
  Value apply(Op op, Index type, const Value& left, const Value& right);
  Value apply(Op op, Index type, const Value& operand) { return apply(op, type, operand, integer(0)); }
  Value produce(const Instruction& instruction, Index type);
  static Value integer(Slot number) { return Value::scalar(kInt64, number); }
  static Value flag(bool holds) { return Value::scalar(kBool, holds ? 1 : 0); }
  Value opposite(const Value& holds) { return apply(Op::EqualInt, kBool, holds, integer(0)); }
  Value both(const Value& one, const Value& other);
  Value either(const Value& one, const Value& other);

  // As a body reads it.
  JsValue load(const Value& place, const Text& name = {});
  JsValue mixed(const Value& number, bool isUnsigned);
  // A copy that later code cannot change. A view of the part's data stays a view.
  JsValue pinned(const JsValue& value);

  // The narrowest that holds both. It refuses if there is none.
  [[nodiscard]] Shape joined(const Shape& one, const Shape& other) const;
  // Slots for any value of the shape, and a store to them.
  JsValue reserve(const Shape& shape);
  void assign(const JsValue& place, const JsValue& value);

  // Brings together the values of several ways through the code.
  class Junction {
   public:
    explicit Junction(Values& values) : values_(values) {}
    void arrive(JsValue value);
    JsValue finish();

   private:
    Values& values_;
    std::vector<std::pair<JsValue, Index>> ways_;
  };
  using Maker = std::function<JsValue()>;
  JsValue choose(const Value& holds, const Maker& ifSo, const Maker& ifNot);
  Value chooseSlot(const Value& holds, const std::function<Value()>& ifSo, const std::function<Value()>& ifNot);

  void fail(const Text& text);
  // The text is worked out only on the way to the error.
  void failIf(const Value& holds, const std::function<Text()>& text);
  // As `String` gives it.
  Text textOf(const JsValue& value);
  // These emit a Format or a Log.
  Value stringOf(const Text& text);
  void log(const Text& text);

  Value truthOf(const JsValue& value);
  // Of a Whole, a Real or a Mixed; of the others, a Real.
  Value floatOf(const JsValue& number);

 private:
  Instruction formatted(Op op, const Text& text);
};

}  // namespace arche::typescript
