// The code for arrays and lists, in any language: their elements, and the loops that go through them.
#pragma once

#include <functional>

#include "engine/compile/code/emitter.h"

namespace arche {

class Sequences {
 public:
  using Visit = std::function<void(const Value&)>;

  Sequences(Unit& unit, Emitter& emitter) : unit_(unit), emitter_(emitter) {}

  // How many elements it holds now.
  Value count(const Value& sequence, const Span& span);
  // The place of an element. The index is an int64, and is checked.
  Value at(const Value& sequence, const Value& index, const Span& span);

  // A list of its own.
  Value emptyList(Index type, const Span& span);
  void clear(const Value& list, const Span& span);
  // The element has the list's type of element.
  void push(const Value& list, const Value& element, const Span& span);
  enum class End : bool { Oldest, Newest };
  Value pop(const Value& list, End end, const Span& span);

  // Loops with each int64 from 0 up to `count`, or with each element.
  void repeat(const Value& count, const Span& span, const Visit& visit);
  void forEach(const Value& sequence, const Span& span, const Visit& visit);

  // As another array or list, with each element put through `convert`. It fails when they do not fit.
  Value converted(const Value& sequence, Index type, const Span& span,
                  const std::function<Value(const Value&, Index)>& convert);
  Value equal(const Value& left, const Value& right, const Span& span,
              const std::function<Value(const Value&, const Value&)>& areEqual);

 private:
  Value headerOf(const Value& list, const Span& span);
  Value inRing(const Value& sequence, const Value& place, const Span& span);
  Value changeHeader(const Value& list, Instruction change, const Span& span);

  Unit& unit_;
  Emitter& emitter_;
};

}  // namespace arche
