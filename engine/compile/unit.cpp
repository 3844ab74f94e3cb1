// Finds names in the checked model, and adds rows to the Program's tables so that each thing has only one.
#include "engine/compile/unit.h"

#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace arche {

std::vector<std::string> ComponentInfo::memberNames(std::initializer_list<Member::Kind> kinds) const {
  std::vector<std::pair<std::pair<bool, Index>, std::string>> found;
  for (const auto& [name, member] : members) {
    if (std::ranges::find(kinds, member.kind) == kinds.end()) continue;
    // What it inherits from another file comes first.
    found.emplace_back(std::pair(member.span.file == decl->span.file, member.span.begin), name);
  }
  std::ranges::sort(found);
  std::vector<std::string> names;
  names.reserve(found.size());
  for (auto& entry : found) names.push_back(std::move(entry.second));
  return names;
}

std::vector<std::string> ComponentInfo::functionNames() const {
  std::vector<std::string> names;
  names.reserve(functions.size());
  for (const auto& entry : functions) names.push_back(entry.first);
  return names;
}

Unit::Unit(const CheckedModel& model) : files(model.files), declared(model.declarations), sources(model.sources) {
  const auto builtIn = [this](TypeKind kind, Index bits = 64) {
    addType({.kind = kind, .name = std::string(kBuiltInTypeNames[program.types.size()]), .bits = bits}, {});
  };
  builtIn(TypeKind::Bool);
  for (const Index bits : {8U, 16U, 32U, 64U}) builtIn(TypeKind::Signed, bits);
  for (const Index bits : {8U, 16U, 32U, 64U}) builtIn(TypeKind::Unsigned, bits);
  for (const Index bits : {32U, 64U}) builtIn(TypeKind::Float, bits);
  builtIn(TypeKind::String);
  builtIn(TypeKind::Duration);
  string("");
  static const ComponentDecl kNoComponent;
  noPart.decl = &kNoComponent;
}

Index Unit::find(Namespace space, const Name& name) const {
  const Index row = declared.find(space, name);
  if (row != kNone) noteUse(name, declared.nameOf(space, row).span);
  return row;
}

Index Unit::positionIn(Index type, TypeKind kind, std::string_view name) const {
  if (program.types[type].kind != kind || typeFacts_[type].declaration == nullptr) return kNone;
  const auto& positions = typeFacts_[type].declaration->positions;
  const auto found = positions.find(name);
  return found == positions.end() ? kNone : found->second;
}

Index Unit::fieldNamed(Index record, std::string_view name) const { return positionIn(record, TypeKind::Record, name); }

Index Unit::findField(Index record, const Name& name) const {
  const Index field = fieldNamed(record, name.text);
  if (field != kNone) noteUse(name, typeFacts_[record].declaration->nameAt(field).span);
  return field;
}

Index Unit::findValue(Index enumeration, const Name& name) const {
  const Index value = positionIn(enumeration, TypeKind::Enum, name.text);
  if (value != kNone) noteUse(name, typeFacts_[enumeration].declaration->nameAt(value).span);
  return value;
}

void Unit::noteUse(const Name& use, const Span& declaration) const {
  if (nameIndex != nullptr) nameIndex->addUse(use, declaration);
}

void Unit::noteCall(const Name& use, Index function) const {
  if (function != kNone) noteUse(use, functions[function].decl->name.span);
}

void Unit::noteLocal(const Name& name) const {
  if (nameIndex != nullptr && !name.text.empty()) nameIndex->addLocal(name);
}

void Unit::noteLocalType(const Span& name, Index type) const {
  if (nameIndex != nullptr && type != kNone) nameIndex->addLocalType(name, type);
}

Index Unit::place(const Span& span) {
  const auto [entry, isNew] = places_.try_emplace({span.file, span.begin}, sizeOf(program.places));
  if (isNew) placeSpans_.push_back(span);
  if (isNew) program.places.push_back(sources.place(span.file, span.begin));
  return entry->second;
}

Index Unit::string(const std::string& text) {
  const auto [entry, isNew] = strings_.try_emplace(text, sizeOf(program.strings));
  if (isNew) program.strings.push_back(text);
  return entry->second;
}

Operand Unit::constant(std::span<const Slot> slots) {
  const auto [entry, isNew] = pool_.try_emplace({slots.begin(), slots.end()}, sizeOf(program.constants));
  if (isNew) {
    if (program.constants.size() > limits::kDataSlots) diagnostics.fatal({}, "the model's constants are too large");
    program.constants.insert(program.constants.end(), slots.begin(), slots.end());
    // Even an empty value needs an address.
    if (slots.empty()) program.constants.push_back(0);
  }
  return operand(Space::Constant, entry->second);
}

Index Unit::addType(Type added, const Span& span, const DeclaredType* declaration) {
  Index depth = 0;
  bool hasList = added.kind == TypeKind::List;
  const auto include = [&](Index inner) {
    depth = std::max(depth, typeFacts_[inner].depth);
    hasList = hasList || holdsList(inner);
  };
  if (added.element != kNone) include(added.element);
  for (const Field& field : added.fields) include(field.type);
  if (depth >= limits::kNesting)
    throw SourceError(span, concat("this type is nested more than ", limits::kNesting, " levels deep"));
  if (added.size > limits::kValueSlots) {
    throw SourceError(span,
                      concat("this type is too large; a value may hold ", limits::kValueSlots, " numbers at most"));
  }
  typeFacts_.push_back({depth + 1, hasList, declaration});
  program.types.push_back(std::move(added));
  return sizeOf(program.types) - 1;
}

Index Unit::arrayType(Index element, Slot length, const Span& span) {
  return sequenceType(TypeKind::Array, element, length, span);
}

Index Unit::listType(Index element, Slot capacity, const Span& span) {
  return sequenceType(TypeKind::List, element, capacity, span);
}

Index Unit::sequenceType(TypeKind kind, Index element, Slot length, const Span& span) {
  if (const auto found = sequenceTypes_.find({kind, element, length}); found != sequenceTypes_.end())
    return found->second;
  const bool isList = kind == TypeKind::List;
  if (length < 1 || length > limits::kValueSlots) {
    throw SourceError(span, concat(isList ? "a list's capacity" : "an array's length", " must be from 1 to ",
                                   limits::kValueSlots, ", not ", length));
  }
  const Type& inner = type(element);
  if (inner.size == 0)
    throw SourceError(
        span, concat(isList ? "a list" : "an array", " of ", inner.name, " would hold nothing; give it a field"));
  Type sequence{.kind = kind, .name = inner.name, .element = element, .length = static_cast<Index>(length)};
  sequence.size =
      static_cast<Index>(std::min<Slot>(sequence.firstElement() + length * inner.size, limits::kValueSlots + 1));
  // The outer length is written first: `int32[2][3]` is two of `int32[3]`.
  std::string& name = sequence.name;
  if (isList) {
    name = concat("list<", inner.name, ", ", length, '>');
  } else {
    name.insert(std::min(name.find('[', name.rfind('>') + 1), name.size()), concat('[', length, ']'));
  }
  const Index added = addType(std::move(sequence), span);
  sequenceTypes_.emplace(std::tuple(kind, element, length), added);
  return added;
}

Index Unit::tupleType(const std::vector<Index>& elements, const Span& span) {
  if (const auto found = tupleTypes_.find(elements); found != tupleTypes_.end()) return found->second;
  Type tuple{.kind = TypeKind::Record, .name = "tuple", .size = 0};
  for (const Index element : elements) {
    if (type(element).size == 0)
      throw SourceError(span, concat("a tuple cannot hold ", type(element).name, "; give that a field"));
    tuple.fields.push_back({.type = element, .offset = tuple.size});
    tuple.size = std::min(tuple.size + type(element).size, limits::kValueSlots + 1);
  }
  const Index added = addType(std::move(tuple), span);
  tupleTypes_.emplace(elements, added);
  return added;
}

Index Unit::noneType() {
  if (noneType_ == kNone) noneType_ = addType({.kind = TypeKind::Enum, .name = "None", .values = {"None"}}, {});
  return noneType_;
}

Index Unit::messageOf(Index type) const {
  const auto found = std::ranges::find(program.messages, type, &Message::type);
  return found == program.messages.end() ? kNone : static_cast<Index>(found - program.messages.begin());
}

Index Unit::unsimulated(ComponentInfo* owner, const Span& span, std::string text) {
  const Index at = place(span);
  // A base's text belongs to each component that inherits it, too.
  const auto [entry, isNew] =
      unsimulatedAt_.try_emplace({at, owner == nullptr ? kNone : owner->index}, sizeOf(program.unsimulated));
  if (isNew) program.unsimulated.push_back({at, std::move(text)});
  if (isNew && owner != nullptr) owner->unsimulated.push_back(entry->second);
  return entry->second;
}

Index Unit::platformThing(ComponentInfo* owner, const Span& span, std::string text) {
  const Index thing = unsimulated(owner, span, std::move(text));
  program.unsimulated[thing].isOfPlatform = true;
  return thing;
}

Unit::Deeper::Deeper(Unit& unit, const Span& span, Index levels) : unit_(unit), levels_(levels) {
  if (unit.depth_ > 2 * limits::kExpressionDepth) {
    unit.diagnostics.fatal(span, "too many declarations depend on later ones, each on the next; declare them first");
  }
  unit.depth_ += levels;
}

}  // namespace arche
