// One instruction finds an element's place in a list's ring. From there on it is read and written as an array's is.
#include "engine/compile/code/sequences.h"

#include "engine/base/text.h"
#include "engine/program/sequences.h"

namespace arche {

Value Sequences::headerOf(const Value& list, const Span& span) {
  return partOf(unit_, list, unit_.arrayType(kInt64, ListHeader::kSlots, span), 0);
}

Value Sequences::count(const Value& sequence, const Span& span) {
  const Type& type = unit_.type(sequence.type);
  if (type.kind == TypeKind::Array) return Value::scalar(kInt64, type.length);
  Value slot = partOf(unit_, sequence, kInt64, ListHeader::kCount);
  slot.readOnly = Value().readOnly;
  if (slot.isConstant) return slot;
  return emitter_.produce({.op = Op::Move, .b = emitter_.read(slot, span)}, kInt64, span);
}

// `place` is known to be below the length.
Value Sequences::inRing(const Value& sequence, const Value& place, const Span& span) {
  const Index element = unit_.type(sequence.type).element;
  const Index first = unit_.type(sequence.type).firstElement();
  const Index stride = unit_.type(element).size;
  if (place.isConstant) return partOf(unit_, sequence, element, first + static_cast<Index>(place.slots[0]) * stride);

  Value offset =
      stride == 1 ? place : emitter_.apply(Op::MultiplyInt, kInt64, place, Value::scalar(kInt64, stride), span);
  Index end = (unit_.type(sequence.type).length - 1) * stride + 1;
  if (sequence.offset) {
    offset =
        emitter_.apply(Op::AddInt, kInt64, offset, Value::located(kInt64, emitter_.use(*sequence.offset, span)), span);
    end += sequence.offset->end - 1;
  }
  Value result =
      Value::located(element, shifted(sequence.isConstant ? unit_.constant(sequence.slots) : sequence.at, first));
  result.offset = emitter_.checked(offset.at, end);
  result.readOnly = sequence.readOnly;
  result.feedsNetwork = sequence.feedsNetwork;
  result.isState = sequence.isState;
  return result;
}

Value Sequences::at(const Value& sequence, const Value& index, const Span& span) {
  const Index length = unit_.type(sequence.type).length;
  if (unit_.type(sequence.type).kind == TypeKind::Array)
    return inRing(sequence, emitter_.checkIndex(index, length, span), span);
  if (sequence.isConstant && index.isConstant && index.slots[0] >= 0 &&
      index.slots[0] < sequence.slots[ListHeader::kCount])
    return inRing(sequence, index, span);
  const Operand header = emitter_.read(headerOf(sequence, span), span);
  const Operand wanted = emitter_.read(index, span);
  return inRing(sequence, emitter_.produce({.op = Op::ListPlace, .n = length, .b = header, .c = wanted}, kInt64, span),
                span);
}

Value Sequences::emptyList(Index type, const Span& span) {
  Value list = emitter_.temporary(type, span);
  list.readOnly = "";
  emitter_.emit({Op::Clear, emitter_.slotsToEmpty(list), list.at}, span);
  return list;
}

void Sequences::clear(const Value& list, const Span& span) {
  const Value header = headerOf(list, span);
  emitter_.store(header, Value::constant(header.type, std::vector<Slot>(ListHeader::kSlots)), span);
}

// Gives the element that the instruction finds. A header at a computed place is changed in a copy.
Value Sequences::changeHeader(const Value& list, Instruction change, const Span& span) {
  const Value header = headerOf(list, span);
  change.n = unit_.type(list.type).length;
  change.b = emitter_.read(header, span);
  const Value place = emitter_.produce(change, kInt64, span);
  if (header.offset) emitter_.store(header, Value::located(header.type, change.b), span);
  return inRing(list, place, span);
}

void Sequences::push(const Value& list, const Value& element, const Span& span) {
  emitter_.store(changeHeader(list, {Op::ListGrow}, span), element, span);
}

Value Sequences::pop(const Value& list, End end, const Span& span) {
  return emitter_.pinned(changeHeader(list, {.op = Op::ListShrink, .c = end == End::Newest ? 1U : 0U}, span), span);
}

void Sequences::repeat(const Value& count, const Span& span, const Visit& visit) {
  const Value end = emitter_.variable(count, span);
  const Value counter = emitter_.variable(Value::scalar(kInt64, 0), span);
  const Index skip = emitter_.jumpUnless(emitter_.apply(Op::LessInt, kBool, counter, end, span), span);
  const Index start = emitter_.beginLoop();
  visit(counter);
  emitter_.emit({Op::CountUp, start, counter.at, end.at}, span);
  emitter_.land(skip);
}

void Sequences::forEach(const Value& sequence, const Span& span, const Visit& visit) {
  repeat(count(sequence, span), span, [&](const Value& index) { visit(at(sequence, index, span)); });
}

Value Sequences::converted(const Value& sequence, Index type, const Span& span,
                           const std::function<Value(const Value&, Index)>& convert) {
  const Type wanted = unit_.type(type);
  const bool isList = wanted.kind == TypeKind::List;
  const Value held = count(sequence, span);
  const Value room = Value::scalar(kInt64, wanted.length);
  const std::string problem = concat(isList ? "the list holds at most " : "the array has ",
                                     counted(wanted.length, "element"), ", and this has ");
  const Value fits = emitter_.apply(isList ? Op::AtMostInt : Op::EqualInt, kBool, held, room, span);
  if (fits.isConstant && fits.slots[0] == 0) throw SourceError(span, concat(problem, held.slots[0]));
  emitter_.failUnless(fits, {problem, ""}, {held}, span);

  if (sequence.isConstant) {
    const Index start = emitter_.here();
    Value whole = Value::constant(type, std::vector<Slot>(wanted.size));
    if (isList) whole.slots[ListHeader::kCount] = held.slots[0];
    for (Index i = 0; i < held.slots[0] && whole.isConstant; ++i) {
      const Value element = convert(at(sequence, Value::scalar(kInt64, i), span), wanted.element);
      whole.isConstant = element.isConstant && emitter_.here() == start;
      std::ranges::copy(element.slots,
                        whole.slots.begin() + offsetOfElement(unit_.program, wanted, whole.slots.data(), i));
    }
    if (whole.isConstant) return whole;
    // One of them fails, which is for the run to say.
    emitter_.rewind(start);
  }
  const Value result = isList ? emptyList(type, span) : emitter_.temporary(type, span);
  repeat(held, span, [&](const Value& index) {
    const Value element = convert(at(sequence, index, span), wanted.element);
    isList ? push(result, element, span) : emitter_.store(at(result, index, span), element, span);
  });
  return Value::located(type, result.at);
}

Value Sequences::equal(const Value& left, const Value& right, const Span& span,
                       const std::function<Value(const Value&, const Value&)>& areEqual) {
  const Value held = count(left, span);
  const Value result = emitter_.variable(emitter_.apply(Op::EqualInt, kBool, held, count(right, span), span), span);
  std::vector<Index> exits{emitter_.jumpUnless(result, span)};
  repeat(held, span, [&](const Value& index) {
    const Value one = at(left, index, span);
    emitter_.store(result, areEqual(one, at(right, index, span)), span);
    exits.push_back(emitter_.jumpUnless(result, span));
  });
  emitter_.landAll(exits);
  return Value::located(kBool, result.at);
}

}  // namespace arche
