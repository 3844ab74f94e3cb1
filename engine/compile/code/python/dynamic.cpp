// Stores, merges and branches on values that may have one of several types, by testing their tag at run time.
#include "engine/compile/code/python/dynamic.h"

#include <algorithm>
#include <optional>

namespace arche::python {

const Value* Dynamic::find(Index type) const {
  const auto found = std::ranges::find(cases, type, &Value::type);
  return found == cases.end() ? nullptr : &*found;
}

void storeDynamic(Emitter& emitter, const Dynamic& place, const Dynamic& value, const Span& span) {
  for (const Value& next : value.cases) emitter.store(*place.find(next.type), next, span);
  if (place.tag.type == kNone) return;
  emitter.store(place.tag, value.isStatic() ? Value::scalar(kInt64, value.cases[0].type) : value.tag, span);
}

Dynamic copyOf(Emitter& emitter, const Dynamic& value, const Span& span) {
  Dynamic copy = value;
  for (Value& next : copy.cases) {
    if (!next.isConstant) next = emitter.variable(next, span);
  }
  if (!value.isStatic()) copy.tag = emitter.variable(value.tag, span);
  return copy;
}

Value hasType(Emitter& emitter, const Dynamic& value, Index type, const Span& span) {
  if (value.isStatic() || value.find(type) == nullptr) return Value::scalar(kBool, value.find(type) != nullptr ? 1 : 0);
  return emitter.apply(Op::EqualInt, kBool, value.tag, Value::scalar(kInt64, type), span);
}

Merge::Merge(Emitter& emitter, const Span& span) : emitter_(emitter), span_(span) {
  result_.tag = emitter.temporary(kInt64, span);
}

void Merge::add(const Dynamic& value) {
  for (const Value& next : value.cases) {
    if (result_.find(next.type) == nullptr) result_.cases.push_back(emitter_.temporary(next.type, span_));
  }
  storeDynamic(emitter_, result_, value, span_);
  exits_.push_back(emitter_.emit({Op::Jump}, span_));
}

Dynamic Merge::finish() {
  for (const Index exit : exits_) emitter_.land(exit);
  return result_;
}

Dynamic forEachCase(Unit& unit, Emitter& emitter, const Dynamic& value, const Span& span,
                    const std::function<Dynamic(const Value&)>& work) {
  if (value.isStatic()) return work(value.cases[0]);
  Merge merge(emitter, span);
  std::size_t failures = 0;
  for (const Value& next : value.cases) {
    std::optional<Index> skip;
    if (&next != &value.cases.back()) {
      skip = emitter.jumpUnless(hasType(emitter, value, next.type, span), span);
    }
    const Index start = emitter.here();
    try {
      merge.add(work(next));
    } catch (const SourceError& error) {
      if (++failures == value.cases.size()) throw;
      emitter.rewind(start);
      emitter.emit({Op::Fail, unit.string(error.message())}, span);
    }
    if (skip) emitter.land(*skip);
  }
  return merge.finish();
}

}  // namespace arche::python
