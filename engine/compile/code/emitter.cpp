// Folds constants as it goes, and has an instruction write straight to the place where its result is stored. A
// function's code stays here until it is finished, so that a trial can be thrown away.
#include "engine/compile/code/emitter.h"

#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/program/values.h"

namespace arche {
namespace {

constexpr Index kLargestFrame = limits::kStackSlots - 2;

}  // namespace

Index declareFunction(Unit& unit, std::string name, Index result, std::vector<Field> parameters) {
  FunctionInfo& info = unit.functions.emplace_back();
  info.result = result;
  info.signatureSize = result == kNone ? 0 : unit.type(result).size;
  for (Field& parameter : parameters) {
    parameter.offset = info.signatureSize;
    info.signatureSize = std::min(info.signatureSize + unit.type(parameter.type).size, kLargestFrame + 1);
  }
  info.parameters = std::move(parameters);
  unit.program.functions.push_back({.name = std::move(name)});
  return sizeOf(unit.program.functions) - 1;
}

Value partOf(const Unit& unit, const Value& whole, Index type, Index offset) {
  if (whole.isConstant) {
    const auto first = whole.slots.begin() + offset;
    Value part = Value::constant(type, {first, first + unit.type(type).size});
    part.readOnly = whole.readOnly;
    return part;
  }
  Value part = whole;
  part.type = type;
  part.at = shifted(whole.at, offset);
  return part;
}

Operand Emitter::reserve(Index slots, const Span& span) {
  if (top_ + slots > kLargestFrame)
    throw SourceError(span, "this body's locals are too large; keep big arrays in vars");
  const Operand first = operand(Space::Frame, top_);
  top_ += slots;
  frameSize_ = std::max(frameSize_, top_);
  return first;
}

Index Emitter::emit(const Instruction& instruction, const Span& span) {
  if (onlyConstants_) {
    throw SourceError(span, "this must be known before the run starts; use literals, constants and params");
  }
  code_.push_back(instruction);
  spans_.push_back(span);
  return here() - 1;
}

void Emitter::landAll(const std::vector<Index>& jumps) {
  for (const Index jump : jumps) land(jump);
}

Operand Emitter::use(const CheckedIndex& index, const Span& span) {
  if (index.loopsBefore != loops_ && spaceOf(index.at) != Space::Constant)
    emit({.op = Op::CheckIndex, .n = index.end, .b = index.at}, span);
  return index.at;
}

Value Emitter::checkIndex(const Value& index, Index length, const Span& span) {
  if (index.isConstant && static_cast<std::uint64_t>(index.slots[0]) < length) return index;
  // A copy, since a function that is called before the index is used might change the variable.
  const bool isStable = !index.isConstant && !index.offset && spaceOf(index.at) != Space::Part;
  Value checked = Value::located(kInt64, isStable ? index.at : reserve(1, span));
  if (!isStable) store(checked, index, span);
  emit({.op = Op::CheckIndex, .n = length, .b = checked.at}, span);
  return checked;
}

void Emitter::rewind(Index position) {
  code_.resize(position);
  spans_.resize(position);
}

Value Emitter::apply(Op op, Index resultType, const Value& left, const Value& right, const Span& span) {
  if (left.isConstant && right.isConstant) {
    Slot result = 0;
    const Fault fault = compute(op, result, left.slots[0], right.slots[0]);
    // A page carries its constants as bits.
    if (unit_.type(resultType).kind == TypeKind::Float) result = canonicalSlot(asFloat(result));
    if (fault == Fault::None) return Value::scalar(resultType, result);
    refuseIfConstant(fault, left, right, span);
  }
  const Operand b = read(left, span);
  const Operand c = read(right, span);
  return produce({.op = op, .b = b, .c = c}, resultType, span);
}

void Emitter::refuseIfConstant(Fault fault, const Value& left, const Value& right, const Span& span) const {
  if (onlyConstants_) throw SourceError(span, describeFault(fault, left.slots[0], right.slots[0]));
}

Value Emitter::produce(Instruction instruction, Index resultType, const Span& span) {
  Value result = temporary(resultType, span);
  instruction.a = result.at;
  result.producer = emit(instruction, span);
  return result;
}

Operand Emitter::read(const Value& value, const Span& span) {
  if (value.isConstant) return unit_.constant(value.slots);
  return value.offset ? pinned(value, span).at : value.at;
}

// The ring of an empty list may hold anything. But what a frame held before depends on which code was compiled, so
// where that is cheap it is wiped, and snapshots are the same to the bit either way.
Index Emitter::slotsToEmpty(const Value& list) const {
  constexpr Index kLargestWiped = 256;
  const Index size = unit_.type(list.type).size;
  return spaceOf(list.at) == Space::Frame && size <= kLargestWiped ? size : ListHeader::kSlots;
}

void Emitter::store(const Value& place, const Value& value, const Span& span) {
  const Index size = unit_.type(place.type).size;
  const bool isZero = value.isConstant && std::ranges::all_of(value.slots, [](Slot slot) { return slot == 0; });
  if (isZero && unit_.type(place.type).kind == TypeKind::List && slotsToEmpty(place) < size) {
    const Index header = unit_.arrayType(kInt64, ListHeader::kSlots, span);
    return store(partOf(unit_, place, header, 0), partOf(unit_, value, header, 0), span);
  }
  if (place.offset) {
    const Operand from = read(value, span);
    emit({Op::StoreAt, size, place.at, from, use(*place.offset, span)}, span);
  } else if (value.producer != kNone && value.producer + 1 == here()) {
    code_.back().a = place.at;
  } else if (value.offset) {
    emit({Op::LoadAt, size, place.at, value.at, use(*value.offset, span)}, span);
  } else if (size > 1 && isZero) {
    emit({Op::Clear, size, place.at}, span);
  } else if (size > 0) {
    emit({size == 1 ? Op::Move : Op::Copy, size, place.at, read(value, span)}, span);
  }
  if (place.feedsNetwork) emit({Op::TouchNetwork}, span);
  if (place.isState) {
    const Operand offset = place.offset ? place.offset->at : read(Value::scalar(kInt64, 0), span);
    emit({.op = Op::AssignStates, .n = size, .b = place.at, .c = offset}, span);
  }
}

Value Emitter::pinned(const Value& value, const Span& span) {
  if (value.isConstant || value.producer != kNone) return value;
  Value copy = temporary(value.type, span);
  copy.isWhole = value.isWhole;
  copy.slip = value.slip;
  store(copy, value, span);
  return copy;
}

Value Emitter::variable(Value first, const Span& span) {
  // The value may be used again, so it must stay where it is.
  first.producer = kNone;
  Value place = temporary(first.type, span);
  place.readOnly = "";
  store(place, first, span);
  return place;
}

void Emitter::failUnless(const Value& condition, std::vector<std::string> pieces, const std::vector<Value>& values,
                         const Span& span) {
  if (condition.isConstant && condition.slots[0] != 0) return;
  Format format{std::move(pieces)};
  std::vector<Slot> known;
  for (const Value& value : values) {
    format.types.push_back(value.type);
    known.insert(known.end(), value.slots.begin(), value.slots.end());
  }
  if (onlyConstants_ && condition.isConstant && std::ranges::all_of(values, &Value::isConstant)) {
    std::string text;
    ValuePrinter(unit_.program, {}).appendFormatted(text, format, known.data());
    throw SourceError(span, text);
  }
  const Index skip = jumpIf(condition, span);
  fail(std::move(format), values, span);
  land(skip);
}

void Emitter::fail(Format format, const std::vector<Value>& values, const Span& span) {
  const Index first = top_;
  for (const Value& value : values) variable(value, span);
  format.size = top_ - first;
  unit_.program.formats.push_back(std::move(format));
  emit({.op = Op::FailWith, .n = sizeOf(unit_.program.formats) - 1, .b = operand(Space::Frame, first)}, span);
  top_ = first;
}

void Emitter::finish(Index function, const Span& span) {
  emit({Op::Return}, span);
  Program& program = unit_.program;
  const Index entry = sizeOf(program.code);
  // Backwards, so that a jump to a jump to the end also becomes a Return. The VM looks for one after a `goto`.
  for (Index i = here(); i-- > 0;) {
    Instruction& instruction = code_[i];
    if (instruction.op == Op::Jump && code_[instruction.n].op == Op::Return) instruction = {Op::Return};
    if (isJump(instruction.op)) instruction.n += entry;
  }
  program.code.insert(program.code.end(), code_.begin(), code_.end());
  for (const Span& at : spans_) program.codePlaces.push_back(unit_.place(at));
  program.functions[function].entry = entry;
  program.functions[function].end = sizeOf(program.code);
  program.functions[function].frameSize = frameSize_;
  const FunctionInfo& info = unit_.functions[function];
  program.functions[function].resultSize = info.result == kNone ? 0 : unit_.type(info.result).size;
  program.functions[function].argumentSize = info.signatureSize - program.functions[function].resultSize;
  program.largestFrame = std::max(program.largestFrame, frameSize_);
}

}  // namespace arche
