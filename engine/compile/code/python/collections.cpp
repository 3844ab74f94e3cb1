// Each operation is a loop of the instructions that the action language's lists have.
#include "engine/compile/code/python/collections.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/python/operators.h"
#include "engine/syntax/python/python.h"

namespace arche::python {

void Collections::makeRoomFor(Index type) {
  const Type& shape = unit_.type(type);
  room_ = std::max(room_, 2 * shape.length);
  if (shape.isSequence()) makeRoomFor(shape.element);
  for (const Field& field : shape.fields) makeRoomFor(field.type);
}

// Locals are copied at each wait, so a list of large things holds fewer.
Index Collections::roomFor(Index element) const {
  constexpr Index kLeast = 16;
  constexpr Index kSlotsForEach = 16;
  return std::clamp(room_ * kSlotsForEach / std::max<Index>(unit_.type(element).size, 1), kLeast, room_);
}

Index Collections::listType(Index element, std::uint64_t capacity, const Span& span) {
  const Index most = (limits::kValueSlots - ListHeader::kSlots) / std::max<Index>(unit_.type(element).size, 1);
  return unit_.listType(element, static_cast<Slot>(std::max<std::uint64_t>(std::min<std::uint64_t>(capacity, most), 1)),
                        span);
}

Index Collections::commonType(Index one, Index other, const Span& span) {
  if (one == other) return one;
  const Type first = unit_.type(one);
  const Type second = unit_.type(other);
  if (first.isTuple() && first.fields.size() == second.fields.size() && second.isTuple()) {
    std::vector<Index> parts;
    parts.reserve(first.fields.size());
    for (const Field& field : first.fields)
      parts.push_back(commonType(field.type, second.fields[parts.size()].type, span));
    return std::ranges::count(parts, kNone) > 0 ? kNone : unit_.tupleType(parts, span);
  }
  if (first.isSequence() && second.isSequence()) {
    const Index none = unit_.noneType();
    if (first.element == none || second.element == none) {
      const Type& known = first.element == none ? second : first;
      return listType(known.element, known.length, span);
    }
    const Index element = commonType(first.element, second.element, span);
    return element == kNone ? kNone : listType(element, std::max(first.length, second.length), span);
  }
  const std::array seen{operators_.seenAs(one), operators_.seenAs(other)};
  const auto isNumber = [this](Index type) { return type == kBool || unit_.type(type).isNumber(); };
  if (!std::ranges::all_of(seen, isNumber)) return kNone;
  for (const Index widest : {kFloat64, kUint64}) {
    if (std::ranges::count(seen, widest) > 0) return widest;
  }
  return kInt64;
}

Index Collections::elementFor(Index element, const Dynamic& value, const Span& span) {
  for (const Value& next : value.cases) {
    // A message or None, after a wait, is put in as the message. None then fails when it is run.
    if (next.type == unit_.noneType() && !value.isStatic()) continue;
    if (next.type == unit_.noneType()) throw Unsupported{span, "`None` in a list or a tuple"};
    if (element == kUint8 && unit_.type(next.type).isInteger()) continue;
    element = element == unit_.noneType() ? next.type : commonType(operators_.seenAs(element), next.type, span);
    if (element == kNone) throw Unsupported{span, "a list that holds several kinds of thing"};
  }
  return element;
}

Value Collections::asElement(const Dynamic& value, Index element, const Span& span) {
  if (element != kUint8 && element != kUint64) return operators_.convert(value, element, span);
  const auto convertCase = [&](const Value& next) {
    if (next.type == element) return next;
    const Value number = operators_.integer(next, "a byte", span);
    const Value outside = element == kUint8 ? integer(Op::BitAnd, number, whole(~Slot{255}), span)
                                            : integer(Op::LessInt, number, whole(0), span);
    emitter_.failUnless(
        emitter_.apply(Op::EqualInt, kBool, outside, span),
        {element == kUint8 ? "a byte is from 0 to 255, not " : "a list that holds a uint64 cannot also hold ", ""},
        {number}, span);
    Value stored = number;
    stored.type = element;
    return stored;
  };
  return operators_.each(value, span, convertCase).cases[0];
}

Value Collections::sequenceOf(const Dynamic& value, std::string_view what, const Span& span) {
  Index common = kNone;
  for (const Value& next : value.cases) {
    Index type = next.type;
    if (type == kString) throw Unsupported{span, concat(what, " a string")};
    if (!isCollection(type)) continue;
    if (const std::vector<Field> fields = unit_.type(type).fields; !fields.empty()) {
      Index element = unit_.noneType();
      for (const Field& field : fields) element = elementFor(element, Value::located(field.type, 0), span);
      type = unit_.arrayType(element, sizeOf(fields), span);
    }
    common = common == kNone ? type : commonType(common, type, span);
    if (common == kNone) throw Unsupported{span, "a local that holds several kinds of list"};
  }
  if (common == kNone)
    throw SourceError(span, concat(what, ' ', TypingRules(unit_, emitter_).aType(value.cases[0].type),
                                   " has no meaning; it takes a list, an array or a tuple"));
  return operators_.convert(value, common, span);
}

Dynamic Collections::unified(const Dynamic& value, const Span& span) {
  const auto isList = [this](const Value& next) {
    return unit_.type(next.type).isSequence() && !operators_.integers().isLong(next);
  };
  if (std::ranges::count_if(value.cases, isList) < 2) return value;
  Index common = kNone;
  for (const Value& next : value.cases) {
    if (!isList(next)) continue;
    common = common == kNone ? next.type : commonType(common, next.type, span);
    if (common == kNone) return value;
  }
  return operators_.each(value, span,
                         [&](const Value& next) { return isList(next) ? convert(next, common, span) : next; });
}

Value Collections::tupleOf(std::span<const Dynamic> parts, const Span& span) {
  if (parts.empty()) return sequences_.emptyList(emptyType(span), span);
  std::vector<Index> types;
  for (const Dynamic& part : parts) types.push_back(elementFor(unit_.noneType(), part, span));
  const Value tuple = emitter_.temporary(unit_.tupleType(types, span), span);
  for (std::size_t i = 0; i < parts.size(); ++i)
    emitter_.store(partOf(unit_, tuple, types[i], unit_.type(tuple.type).fields[i].offset),
                   asElement(parts[i], types[i], span), span);
  return tuple;
}

Value Collections::convert(const Value& collection, Index type, const Span& span) {
  if (collection.type == type) return collection;
  const Type from = unit_.type(collection.type);
  const Type to = unit_.type(type);
  const auto convertElement = [&](const Value& element, Index into) {
    return operators_.convert(operators_.seen(element), into, span);
  };
  if (from.element == unit_.noneType() && to.kind == TypeKind::List)
    return Value::constant(type, std::vector<Slot>(to.size));
  if (from.isSequence() && to.isSequence()) return sequences_.converted(collection, type, span, convertElement);
  const std::size_t wanted = to.isTuple() ? to.fields.size() : to.length;
  if (!from.isTuple() || (to.kind == TypeKind::List ? from.fields.size() > wanted : from.fields.size() != wanted))
    return TypingRules(unit_, emitter_).convert(collection, type, span);

  const Value result = to.kind == TypeKind::List ? sequences_.emptyList(type, span) : emitter_.temporary(type, span);
  for (Index i = 0; i < from.fields.size(); ++i) {
    const Value part = convertElement(partOf(unit_, collection, from.fields[i].type, from.fields[i].offset),
                                      to.isTuple() ? to.fields[i].type : to.element);
    if (to.kind == TypeKind::List) {
      sequences_.push(result, part, span);
    } else {
      emitter_.store(
          to.isTuple() ? partOf(unit_, result, part.type, to.fields[i].offset) : sequences_.at(result, whole(i), span),
          part, span);
    }
  }
  return result;
}

Value Collections::equal(const Value& left, const Value& right, const Name& symbol) {
  const Span& span = symbol.span;
  const auto areEqual = [&](const Value& one, const Value& other) {
    return operators_.binary(Operator::Equal, operators_.seen(one), operators_.seen(other), symbol).cases[0];
  };
  const std::vector<Field> first = unit_.type(left.type).fields;
  const std::vector<Field> second = unit_.type(right.type).fields;
  if (first.empty() || second.empty()) {
    const Value one = sequenceOf(left, "comparing", span);
    return sequences_.equal(one, sequenceOf(right, "comparing", span), span, areEqual);
  }
  Value same = Value::scalar(kBool, first.size() == second.size() ? 1 : 0);
  for (std::size_t i = 0; i < first.size() && first.size() == second.size(); ++i) {
    const Value part = areEqual(partOf(unit_, left, first[i].type, first[i].offset),
                                partOf(unit_, right, second[i].type, second[i].offset));
    same = emitter_.apply(Op::BitAnd, kBool, same, part, span);
  }
  return same;
}

Value Collections::ordered(Operator op, const Value& left, const Value& right, const Name& symbol) {
  const Span& span = symbol.span;
  const auto test = [&](Operator how, const Value& one, const Value& other) {
    return operators_.binary(how, operators_.seen(one), operators_.seen(other), symbol).cases[0];
  };
  const Value result = emitter_.temporary(kBool, span);
  std::vector<Index> exits;
  const auto decideBy = [&](const Value& one, const Value& other) {
    const Index areEqual = emitter_.jumpIf(test(Operator::Equal, one, other), span);
    emitter_.store(result, test(op, one, other), span);
    exits.push_back(emitter_.emit({Op::Jump}, span));
    emitter_.land(areEqual);
  };
  const std::vector<Field> first = unit_.type(left.type).fields;
  const std::vector<Field> second = unit_.type(right.type).fields;
  if (first.empty() || second.empty()) {
    const std::array both{sequenceOf(left, "comparing", span), sequenceOf(right, "comparing", span)};
    const std::array counts{emitter_.variable(sequences_.count(both[0], span), span),
                            emitter_.variable(sequences_.count(both[1], span), span)};
    if (unit_.type(both[0].type).element != unit_.noneType() && unit_.type(both[1].type).element != unit_.noneType()) {
      sequences_.repeat(integer(Op::MinInt, counts[0], counts[1], span), span, [&](const Value& index) {
        const Value one = emitter_.variable(sequences_.at(both[0], index, span), span);
        decideBy(one, emitter_.variable(sequences_.at(both[1], index, span), span));
      });
    }
    emitter_.store(result, test(op, counts[0], counts[1]), span);
  } else {
    for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i)
      decideBy(partOf(unit_, left, first[i].type, first[i].offset),
               partOf(unit_, right, second[i].type, second[i].offset));
    emitter_.store(result, test(op, whole(sizeOf(first)), whole(sizeOf(second))), span);
  }
  emitter_.landAll(exits);
  return result;
}

Value Collections::joined(const Value& left, const Value& right, const Span& span) {
  const std::array both{sequenceOf(left, "joining", span), sequenceOf(right, "joining", span)};
  const Index common = commonType(both[0].type, both[1].type, span);
  if (common == kNone) throw Unsupported{span, "a list that holds several kinds of thing"};
  const Index element = unit_.type(common).element;
  // `frame = frame + [b]` in a loop would otherwise ask for more room without end.
  const Index most = std::max(roomFor(element), unit_.type(common).length);
  const Value result = sequences_.emptyList(
      listType(element, std::min(unit_.type(both[0].type).length + unit_.type(both[1].type).length, most), span), span);
  for (const Value& part : both) {
    if (unit_.type(part.type).element == unit_.noneType()) continue;
    sequences_.forEach(part, span, [&](const Value& next) {
      sequences_.push(result, asElement(operators_.seen(next), element, span), span);
    });
  }
  return result;
}

Value Collections::repeated(const Value& collection, const Value& times, const Span& span) {
  const Value part = sequenceOf(collection, "repeating", span);
  const Index element = unit_.type(part.type).element;
  const Value count = operators_.integer(times, "the count of a repetition", span);
  const std::uint64_t capacity =
      count.isConstant ? std::clamp<Slot>(count.slots[0], 0, limits::kValueSlots) * unit_.type(part.type).length
                       : roomFor(element);
  const Value result = sequences_.emptyList(listType(element, capacity, span), span);
  sequences_.repeat(count, span, [&](const Value& /*turn*/) {
    sequences_.forEach(part, span, [&](const Value& next) { sequences_.push(result, next, span); });
  });
  return result;
}

Collections::Stretch Collections::stretchOf(const Value& sequence, const std::optional<Value>& first,
                                            const std::optional<Value>& end, Slot step, const Span& span) {
  const Value count = sequences_.count(sequence, span);
  const Value low = whole(step > 0 ? 0 : -1);
  const Value high = integer(Op::AddInt, count, low, span);
  const auto position = [&](const std::optional<Value>& written, const Value& otherwise) {
    if (!written) return otherwise;
    return integer(Op::MinInt, integer(Op::MaxInt, integer(Op::FromEnd, *written, count, span), low, span), high, span);
  };
  const Value start = position(first, step > 0 ? low : high);
  return {start, position(end, step > 0 ? high : low)};
}

Value Collections::sliced(const Value& sequence, const Stretch& stretch, Slot step, Index most, const Span& span) {
  const Value result = sequences_.emptyList(listType(unit_.type(sequence.type).element, most, span), span);
  const Value back = integer(Op::SubtractInt, stretch.first, stretch.end, span);
  const Value count = integer(Op::SubtractInt, whole(0), integer(Op::FloorDivideInt, back, whole(step), span), span);
  sequences_.repeat(count, span, [&](const Value& turn) {
    const Value position = integer(Op::AddInt, stretch.first, integer(Op::MultiplyInt, turn, whole(step), span), span);
    sequences_.push(result, sequences_.at(sequence, position, span), span);
  });
  return result;
}

void Collections::splice(const Value& list, const Stretch& stretch, const Sequences::Visit& insert, const Span& span) {
  const Value count = sequences_.count(list, span);
  const Value rest = sliced(list, {integer(Op::MaxInt, stretch.first, stretch.end, span), count}, 1,
                            unit_.type(list.type).length, span);
  emitter_.store(partOf(unit_, list, kInt64, ListHeader::kCount), emitter_.variable(stretch.first, span), span);
  if (insert) insert(list);
  sequences_.forEach(rest, span, [&](const Value& next) { sequences_.push(list, next, span); });
}

Value Collections::find(const Value& sequence, const Dynamic& wanted, const Name& symbol) {
  const Span& span = symbol.span;
  const Value position = emitter_.variable(whole(-1), span);
  Index found = kNone;
  sequences_.repeat(sequences_.count(sequence, span), span, [&](const Value& index) {
    const Value element = operators_.seen(sequences_.at(sequence, index, span));
    const Index skip = emitter_.jumpUnless(operators_.binary(Operator::Equal, element, wanted, symbol).cases[0], span);
    emitter_.store(position, index, span);
    found = emitter_.emit({Op::Jump}, span);
    emitter_.land(skip);
  });
  emitter_.land(found);
  return position;
}

void Collections::reverse(const Value& sequence, const Span& span) {
  const Value count = sequences_.count(sequence, span);
  sequences_.repeat(integer(Op::ShiftRight, count, whole(1), span), span, [&](const Value& index) {
    const Value low = sequences_.at(sequence, index, span);
    const Value high = sequences_.at(
        sequence, integer(Op::SubtractInt, integer(Op::SubtractInt, count, whole(1), span), index, span), span);
    const Value kept = emitter_.variable(low, span);
    emitter_.store(low, high, span);
    emitter_.store(high, kept, span);
  });
}

// Insertion keeps equals in their order, as Python's sort does.
void Collections::sort(const Value& sequence, bool descends, const Name& symbol) {
  const Span& span = symbol.span;
  if (unit_.type(sequence.type).element == unit_.noneType()) return;
  sequences_.repeat(sequences_.count(sequence, span), span, [&](const Value& index) {
    const Value moved = emitter_.variable(sequences_.at(sequence, index, span), span);
    const Value gap = emitter_.variable(index, span);
    const Index start = emitter_.beginLoop();
    std::vector<Index> exits{emitter_.jumpUnless(gap, span)};
    const Value before = integer(Op::SubtractInt, gap, whole(1), span);
    const Value neighbour = sequences_.at(sequence, before, span);
    const Dynamic passes = operators_.binary(descends ? Operator::Greater : Operator::Less, operators_.seen(moved),
                                             operators_.seen(neighbour), symbol);
    exits.push_back(emitter_.jumpUnless(passes.cases[0], span));
    emitter_.store(sequences_.at(sequence, gap, span), neighbour, span);
    emitter_.store(gap, before, span);
    emitter_.emit({Op::Loop, start}, span);
    emitter_.landAll(exits);
    emitter_.store(sequences_.at(sequence, gap, span), moved, span);
  });
}

}  // namespace arche::python
