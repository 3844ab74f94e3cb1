// Python's lists, bytes and tuples as values of the model's types. A list has a capacity, which the compiler works out
// from how it is made. Bytes are a list of uint8, and a tuple is a record whose fields have no names.
#pragma once

#include <optional>
#include <span>

#include "engine/compile/code/python/dynamic.h"
#include "engine/compile/code/sequences.h"

namespace arche::python {

class Operators;

class Collections {
 public:
  Collections(Unit& unit, Emitter& emitter, Operators& operators)
      : unit_(unit), emitter_(emitter), operators_(operators), sequences_(unit, emitter) {}

  [[nodiscard]] bool isCollection(Index type) const {
    return unit_.type(type).isSequence() || unit_.type(type).isTuple();
  }

  // The capacity of a list whose length is not known beforehand. It follows the model's own longest.
  void makeRoomFor(Index type);
  [[nodiscard]] Index roomFor(Index element) const;
  Index listType(Index element, std::uint64_t capacity, const Span& span);
  // That of `[]`, whose elements are None until more is known.
  Index emptyType(const Span& span) { return listType(unit_.noneType(), 1, span); }
  // The type that holds both, or kNone.
  Index commonType(Index one, Index other, const Span& span);
  // Of a list that is to hold `element`s and this value too. Throws when there is none.
  Index elementFor(Index element, const Dynamic& value, const Span& span);
  // Unlike a store to a var, it fails where it would wrap.
  Value asElement(const Dynamic& value, Index element, const Span& span);

  // An array or a list. A tuple becomes an array. `what` names its use.
  Value sequenceOf(const Dynamic& value, std::string_view what, const Span& span);
  // Lists that differ only in their room or their kind of number become one case.
  Dynamic unified(const Dynamic& value, const Span& span);
  Value tupleOf(std::span<const Dynamic> parts, const Span& span);
  // As a store would. `type` is a collection's too.
  Value convert(const Value& collection, Index type, const Span& span);
  Value equal(const Value& left, const Value& right, const Name& symbol);
  // `<` and its like. The first elements that differ decide, and else the lengths.
  Value ordered(Operator op, const Value& left, const Value& right, const Name& symbol);
  Value joined(const Value& left, const Value& right, const Span& span);
  Value repeated(const Value& collection, const Value& times, const Span& span);

  // The ends of a slice, as positions. With a negative step they lie from -1 to the last element.
  struct Stretch {
    Value first;
    Value end;
  };
  Stretch stretchOf(const Value& sequence, const std::optional<Value>& first, const std::optional<Value>& end,
                    Slot step, const Span& span);
  Value sliced(const Value& sequence, const Stretch& stretch, Slot step, Index most, const Span& span);
  // Puts the elements of `inserted`, if any, in place of a stretch of a list.
  void splice(const Value& list, const Stretch& stretch, const Sequences::Visit& insert, const Span& span);
  // The position of the first element that equals the value, or -1.
  Value find(const Value& sequence, const Dynamic& wanted, const Name& symbol);
  void reverse(const Value& sequence, const Span& span);
  void sort(const Value& sequence, bool descends, const Name& symbol);

 private:
  Value integer(Op op, const Value& left, const Value& right, const Span& span) {
    return emitter_.apply(op, kInt64, left, right, span);
  }

  Unit& unit_;
  Emitter& emitter_;
  Operators& operators_;
  Sequences sequences_;
  Index room_ = 1024;
};

inline Value whole(Slot number) { return Value::scalar(kInt64, number); }

}  // namespace arche::python
