// Python lets one name hold values of several types: `total = 0`, then `total += 0.5`. Such a value gets a place for
// each type that it may have, and a tag that says which one is in use. Code that uses it is compiled for each case.
// Most values have one case, and then cost no more than they do in the action language.
#pragma once

#include <functional>
#include <vector>

#include "engine/compile/code/emitter.h"

namespace arche::python {

struct Dynamic {
  Dynamic() = default;
  Dynamic(Value only) : cases{std::move(only)} {}  // NOLINT(google-explicit-constructor): every Value is one

  std::vector<Value> cases;
  Value tag;  // the type in use, when there is more than one case

  [[nodiscard]] bool isStatic() const { return cases.size() == 1; }
  // Null when it cannot have that type.
  [[nodiscard]] const Value* find(Index type) const;
};

// `place` has a case for each of the value's. Its tag is set if it has one.
void storeDynamic(Emitter& emitter, const Dynamic& place, const Dynamic& value, const Span& span);

// In places of its own, which later code cannot change.
Dynamic copyOf(Emitter& emitter, const Dynamic& value, const Span& span);
// Whether it has this type now.
Value hasType(Emitter& emitter, const Dynamic& value, Index type, const Span& span);

// Brings together the results of the branches of one expression.
class Merge {
 public:
  Merge(Emitter& emitter, const Span& span);

  // Ends a branch.
  void add(const Dynamic& value);
  Dynamic finish();

 private:
  Emitter& emitter_;
  Span span_;
  Dynamic result_;
  std::vector<Index> exits_;
};

// Compiles `work` for each case. Where it throws a SourceError for some cases only, those fail when they are run.
Dynamic forEachCase(Unit& unit, Emitter& emitter, const Dynamic& value, const Span& span,
                    const std::function<Dynamic(const Value&)>& work);

}  // namespace arche::python
