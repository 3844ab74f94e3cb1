// Describes each name to the prelude as a small JavaScript object, from which it makes the value that the body sees.
#include "engine/compile/code/typescript/bindings.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/base/text.h"
#include "engine/compile/declarations.h"
#include "engine/compile/shared_functions.h"
#include "engine/compile/tables.h"
#include "engine/program/sequences.h"

namespace arche::typescript {
namespace {

// engine/script/prelude has these. The translator writes those with a `$`.
constexpr auto kApi = std::to_array<std::string_view>(
    {"self",       "msg",      "index",       "wait",     "goto",         "send",
     "reply",      "log",      "now",         "rand",     "gauss",        "ns",
     "us",         "ms",       "s",           "seconds",  "clamp",        "$self",
     "$goto",      "$wait",    "$delay",      "$stepped", "$throwing",    "$caught",
     "$answered",  "$stack",   "$tooDeep",    "$spread",  "$stored",      "$member",
     "$part",      "$element", "$setElement", "consume",  "$awaitedSelf", "$lastAwaitedSelf",
     "$asserting", "$seen"});

// The rest give way to anything that a model calls so, a global of its own included.
constexpr auto kAwaitingApi = std::to_array<std::string_view>(
    {"recv", "call", "select", "stream", "wait_until", "waitUntil", "lock", "acquire", "release"});
constexpr auto kYieldingApi =
    std::to_array<std::string_view>({"timer", "every", "clock", "bits", "assert", "uniform", "randint", "exponential",
                                     "lognormal", "observe", "push", "pop", "clear", "len", "int", "indexOf"});

void appendScalars(std::string& out, const Unit& unit, Index index, const Slot* slots) {
  constexpr Slot kLargestExact = Slot{1} << 53;
  const Type& type = unit.type(index);
  if (type.kind == TypeKind::List) append(out, elementCount(type, slots), ',');
  forEachInner(unit.program, type, slots,
               [&](Index inner, Index offset) { appendScalars(out, unit, inner, slots + offset); });
  if (!type.isScalar()) return;
  if (type.kind == TypeKind::String) {
    appendJsonString(out, unit.program.strings[static_cast<Index>(*slots)]);
  } else if (type.kind == TypeKind::Float) {
    append(out, *slots == floatSlot(-0.0) ? "-" : "", asFloat(*slots));
  } else if (type.kind == TypeKind::Unsigned && static_cast<std::uint64_t>(*slots) > kLargestExact) {
    append(out, '"', static_cast<std::uint64_t>(*slots), '"');
  } else {
    const std::string_view quote = *slots > kLargestExact || *slots < -kLargestExact ? "\"" : "";
    append(out, quote, *slots, quote);
  }
  out += ',';
}

std::string named(std::string_view kind, const Name& name) {
  return concat("{kind:'", kind, "',name:'", name.text, "'}");
}

bool isField(const Unit& unit, const MessageContext& context, const std::string& name) {
  const auto has = [&](Index message) { return unit.fieldNamed(unit.program.messages[message].type, name) != kNone; };
  return context.fieldsAreBare &&
         (context.known == kNone ? std::ranges::any_of(context.candidates, has) : has(context.known));
}

}  // namespace

bool awaits(std::string_view name) { return std::ranges::count(kAwaitingApi, name) > 0; }

// The order is the action language's, but a field cannot hide the API, which TypeScript has no other way to reach.
std::optional<Binding> bind(Unit& unit, const MessageContext& message, const Name& name) {
  using Kind = Binding::Kind;
  const bool isApi = std::ranges::count(kApi, name.text) > 0;
  const bool yields = !isApi || name.text == "index" || name.text == "consume";
  if (yields && isField(unit, message, name.text)) return Binding{Kind::Field, named("field", name)};
  if (const Constant* constant = findConstant(unit, name)) {
    std::string description = concat("{kind:'constant',type:", constant->type, ",scalars:[");
    appendScalars(description, unit, constant->type, constant->slots.data());
    return Binding{Kind::Constant, description + "]}", kNone, constant};
  }
  if (const Index type = findDeclaredType(unit, name); type != kNone)
    return Binding{Kind::Type, concat("{kind:'type',type:", type, '}'), type};
  if (const Index table = findTable(unit, name); table != kNone) {
    return Binding{Kind::Table,
                   concat("{kind:'table',name:'", name.text, "',table:", table,
                          ",axes:", unit.program.tables[table].argumentCount(), '}'),
                   table};
  }
  if (const Index function = findSharedCode(unit, name); function != kNone)
    return Binding{Kind::Function, concat("{kind:'function',callee:", function, '}'), function};
  if (isApi) return Binding{Kind::Api, named("api", name)};
  if (awaits(name.text) || std::ranges::count(kYieldingApi, name.text) > 0)
    return Binding{.description = named("builtIn", name), .givesWay = true};
  if (!unit.declared.isLibrary(name)) return std::nullopt;
  std::string description = concat("{kind:'library',name:'", name.text, "',members:[");
  for (const Namespace space : {Namespace::Constant, Namespace::Type, Namespace::Callable}) {
    for (const std::string& member : unit.declared.namesIn(space, name))
      append(description, "['", member, "',", bind(unit, {}, {joinPath(name.text, member), name.span})->description,
             "],");
  }
  return Binding{.kind = Kind::Library, .description = description + "]}", .givesWay = true};
}

}  // namespace arche::typescript
