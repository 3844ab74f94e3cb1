// Declarations come in any order and may need each other, as when an array's length is a constant. So each is worked
// out when it is first needed, and once.
#include "engine/compile/declarations.h"

#include <algorithm>
#include <array>
#include <set>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/code/constants.h"
#include "engine/compile/tables.h"
#include "engine/compile/vocabulary.h"

namespace arche {
namespace {

void requireDistinct(std::set<std::string_view>& seen, const Name& name) {
  if (!seen.insert(name.text).second)
    throw SourceError(name.span, concat('`', name.text, "` is listed twice; keep one"));
}

// A value with no number of its own has the one after that before it.
std::vector<Slot> numbersOf(Unit& unit, const EnumDecl& decl) {
  std::vector<Slot> numbers;
  std::map<Slot, const Name*> owners;
  for (const Name& value : decl.values) {
    const std::optional<Expr>& written = decl.numbers[numbers.size()];
    if (!written && !numbers.empty() && numbers.back() == std::numeric_limits<Slot>::max())
      throw SourceError(value.span, "this value's number is past the largest int64; give it one of its own");
    numbers.push_back(written ? Constants(unit).integer(*written) : (numbers.empty() ? 0 : numbers.back() + 1));
    if (const auto [first, isNew] = owners.try_emplace(numbers.back(), &value); !isNew) {
      throw SourceError(value.span, concat(value.text, " and ", first->second->text, " both have the number ",
                                           numbers.back(), "; give each its own"));
    }
  }
  return numbers;
}

Index compileEnum(Unit& unit, const DeclaredType& declared) {
  const EnumDecl& decl = *declared.enumeration;
  if (decl.values.empty()) throw SourceError(decl.name.span, "an enum needs at least one value");
  Type type{.kind = TypeKind::Enum, .name = unit.declared.fullName(decl.name)};
  std::set<std::string_view> seen;
  for (const Name& value : decl.values) {
    requireDistinct(seen, value);
    type.values.push_back(value.text);
  }
  if (std::ranges::any_of(decl.numbers, [](const auto& number) { return number.has_value(); }))
    type.numbers = numbersOf(unit, decl);
  return unit.addType(std::move(type), decl.name.span, &declared);
}

Field compileField(Unit& unit, const FieldDecl& decl) {
  Field field{.name = decl.name.text, .type = resolveType(unit, decl.type)};
  requireKnown(decl.properties, vocabulary().field, "a field");
  const Index leaf = unit.innermostType(field.type);
  Constants constants(unit);
  for (const auto& [name, value] : decl.properties) {
    if (name.text == "unit") {
      field.unit = constants.string(value);
    } else if (!unit.type(leaf).isNumber()) {
      throw SourceError(name.span, concat("only a number has a ", name.text, ", and this is a ", unit.type(leaf).name));
    } else if (name.text == "range") {
      field.range = constants.range(value);
    } else {
      field.resolution = constants.number(value);
      if (field.resolution <= 0) throw SourceError(value.span, "a resolution must be more than 0");
    }
  }
  return field;
}

Index compileRecord(Unit& unit, const DeclaredType& declared) {
  const RecordDecl& decl = *declared.record;
  Type type{.kind = TypeKind::Record, .name = unit.declared.fullName(decl.name), .size = 0};
  std::set<std::string_view> seen;
  bool isSound = true;
  for (const FieldDecl& written : decl.fields) {
    isSound &= unit.diagnostics.attempt([&] {
      requireDistinct(seen, written.name);
      Field field = compileField(unit, written);
      field.offset = type.size;
      type.size = std::min(type.size + unit.type(field.type).size, limits::kValueSlots + 1);
      // It could hold nothing, and records of such records would grow without taking any room.
      if (unit.type(field.type).size == 0)
        throw SourceError(written.type.name.span, "this record is empty; give it a field");
      type.fields.push_back(std::move(field));
    });
  }
  if (!isSound) throw SourceError::alreadyReported();
  return unit.addType(std::move(type), decl.name.span, &declared);
}

Index resolve(Unit& unit, TypeInfo& info, const Name& use) {
  resolveOnce(unit, info.resolution, use, [&] {
    info.type = info.decl->record != nullptr ? compileRecord(unit, *info.decl) : compileEnum(unit, *info.decl);
    if (!info.decl->isMessage()) return;
    info.message = sizeOf(unit.program.messages);
    unit.program.messages.push_back({unit.type(info.type).name, info.type, unit.type(info.type).size});
  });
  return info.type;
}

const Constant& resolve(Unit& unit, ConstantInfo& info, const Name& use) {
  resolveOnce(unit, info.resolution, use, [&] {
    const Index type = info.decl->type ? resolveType(unit, *info.decl->type) : kNone;
    info.value = Constants(unit).evaluate(info.decl->value, type);
  });
  return info.value;
}

Index findBuiltInType(const Unit& unit, std::string_view name) {
  for (Index type = 0; type <= kDuration; ++type) {
    if (unit.type(type).name == name) return type;
  }
  return kNone;
}

SourceError noSuchType(const Unit& unit, const Name& name) {
  if (name.text == "list")
    return {name.span, "a list needs its element and the most that it holds; write list<uint8, 64>"};
  using Habit = std::pair<std::string_view, BuiltInType>;
  constexpr std::array kHabits{Habit{"int", kInt32},     Habit{"integer", kInt32},  Habit{"long", kInt64},
                               Habit{"float", kFloat64}, Habit{"double", kFloat64}, Habit{"number", kFloat64},
                               Habit{"real", kFloat64},  Habit{"boolean", kBool},   Habit{"str", kString},
                               Habit{"byte", kUint8},    Habit{"time", kDuration}};
  std::vector<std::string> names = unit.declared.names(Namespace::Type);
  for (Index type = 0; type <= kDuration; ++type) names.push_back(unit.type(type).name);
  const auto* habit = std::ranges::find(kHabits, name.text, &Habit::first);
  const std::string cure = habit == kHabits.end() ? suggestion(name.text, names)
                                                  : concat("did you mean `", unit.type(habit->second).name, "`?");
  return {name.span, withCure(concat("there is no type `", name.text, '`'), cure)};
}

}  // namespace

void resolveDeclarations(Unit& unit) {
  for (const ConstDecl* decl : unit.declared.constants) unit.constants.push_back({decl});
  for (const DeclaredType& type : unit.declared.types) unit.types.push_back({&type});
  for (const DeclaredCallable& callable : unit.declared.callables) unit.callables.push_back({&callable});
  for (const ComponentDecl* decl : unit.declared.components)
    unit.components.push_back({decl, sizeOf(unit.components), sizeOf(unit.components)});
  for (ConstantInfo& info : unit.constants) unit.diagnostics.attempt([&] { resolve(unit, info, info.decl->name); });
  for (TypeInfo& info : unit.types) unit.diagnostics.attempt([&] { resolve(unit, info, info.decl->name()); });
  for (const CallableInfo& info : unit.callables) {
    if (info.decl->table != nullptr) unit.diagnostics.attempt([&] { findTable(unit, info.decl->name()); });
  }
}

Index findDeclaredType(Unit& unit, const Name& name) {
  const Index found = unit.find(Namespace::Type, name);
  return found == kNone ? kNone : resolve(unit, unit.types[found], name);
}

Index findEnum(Unit& unit, const Name& name) {
  // Until it is known to be an enum, the name may be a constant's, so its use is not noted yet.
  const Index found = unit.declared.find(Namespace::Type, name);
  if (found == kNone || unit.type(resolve(unit, unit.types[found], name)).kind != TypeKind::Enum) return kNone;
  return findDeclaredType(unit, name);
}

Index resolveType(Unit& unit, const TypeExpr& written) {
  return resolveType(unit, written, [&](const Expr& length) { return Constants(unit).integer(length); });
}

Index resolveType(Unit& unit, const TypeExpr& written, const std::function<Slot(const Expr&)>& lengthOf) {
  Index type = findBuiltInType(unit, written.name.text);
  if (written.capacity) {
    const Index element = resolveType(unit, written.element[0], lengthOf);
    type = unit.listType(element, lengthOf(*written.capacity), written.capacity->span);
  }
  if (type == kNone) type = findDeclaredType(unit, written.name);
  if (type == kNone) throw noSuchType(unit, written.name);
  for (std::size_t i = written.lengths.size(); i-- > 0;) {
    type = unit.arrayType(type, lengthOf(written.lengths[i]), written.lengths[i].span);
  }
  return type;
}

Index resolveMessage(Unit& unit, const Name& name) {
  const Index found = unit.find(Namespace::Type, name);
  if (found == kNone) {
    throw SourceError(name.span, withCure(concat("there is no message `", name.text, '`'),
                                          suggestion(name.text, namesOf(unit.program.messages))));
  }
  TypeInfo& info = unit.types[found];
  resolve(unit, info, name);
  if (info.message != kNone) return info.message;
  throw SourceError(name.span, concat('`', name.text, "` is not a message; declare it with `message`"));
}

const Constant* findConstant(Unit& unit, const Name& name) {
  const Index found = unit.find(Namespace::Constant, name);
  return found == kNone ? nullptr : &resolve(unit, unit.constants[found], name);
}

void requireKnown(const Properties& properties, const std::vector<std::string>& known, std::string_view owner) {
  for (const Property& property : properties) {
    const Name& name = property.name;
    if (std::ranges::find(known, name.text) != known.end()) continue;
    throw SourceError(name.span,
                      withCure(concat(owner, " has no property `", name.text, '`'), suggestion(name.text, known)));
  }
}

const Expr* findProperty(const Properties& properties, std::string_view name) {
  for (const Property& property : properties) {
    if (property.name.text == name) return &property.value;
  }
  return nullptr;
}

}  // namespace arche
