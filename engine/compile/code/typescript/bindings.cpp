// Describes each name to the prelude as a small JavaScript object, from which it makes the value that the body sees.
#include "engine/compile/code/typescript/bindings.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/base/text.h"
#include "engine/compile/declarations.h"
#include "engine/compile/shared_functions.h"
#include "engine/compile/tables.h"

namespace arche::typescript {
namespace {

// engine/script/prelude has these. The translator writes those with a `$`.
constexpr auto kApi = std::to_array<std::string_view>({"self",
                                                       "msg",
                                                       "index",
                                                       "wait",
                                                       "goto",
                                                       "send",
                                                       "reply",
                                                       "log",
                                                       "now",
                                                       "rand",
                                                       "gauss",
                                                       "ns",
                                                       "us",
                                                       "ms",
                                                       "s",
                                                       "seconds",
                                                       "clamp",
                                                       "$self",
                                                       "$goto",
                                                       "$wait",
                                                       "$throwing",
                                                       "$caught",
                                                       "$answered",
                                                       "$stack",
                                                       "$tooDeep",
                                                       "$spread",
                                                       "$stored",
                                                       "$member",
                                                       "consume",
                                                       "$awaitedSelf",
                                                       "$lastAwaitedSelf"});

// `startTimer` and `start_timer` both have `start` and `timer`.
std::vector<std::string> wordsOf(std::string_view name) {
  std::vector<std::string> words(1);
  for (const char letter : name) {
    const bool isCapital = letter >= 'A' && letter <= 'Z';
    if (letter == '_' || isCapital) words.emplace_back();
    if (letter != '_') words.back() += isCapital ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return words;
}

void appendScalars(std::string& out, const Unit& unit, Index index, const Slot* slots) {
  constexpr Slot kLargestExact = Slot{1} << 53;
  const Type& type = unit.type(index);
  for (const Field& field : type.fields) appendScalars(out, unit, field.type, slots + field.offset);
  for (Index i = 0; i < type.length; ++i)
    appendScalars(out, unit, type.element, slots + i * unit.type(type.element).size);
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

bool isUnsimulated(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"call", "wait_until", "waitUntil", "acquire", "release", "setTimeout", "setInterval"});
  constexpr auto kWords =
      std::to_array<std::string_view>({"recv", "select", "clock", "lock", "locks", "unlock", "mutex", "semaphore",
                                       "bits", "stream", "streams", "timer", "timers"});
  const auto isListed = [&](const std::string& word) { return std::ranges::count(kWords, word) > 0; };
  return std::ranges::count(kNames, name) > 0 || std::ranges::any_of(wordsOf(name), isListed);
}

// The order is the action language's, but a field cannot hide the API, which TypeScript has no other way to reach.
std::optional<Binding> bind(Unit& unit, const MessageContext& message, const Name& name) {
  const bool isApi = std::ranges::count(kApi, name.text) > 0;
  const bool yields = !isApi || name.text == "index" || name.text == "consume";
  if (yields && isField(unit, message, name.text)) return Binding{named("field", name), true, true};
  if (const Constant* constant = findConstant(unit, name)) {
    std::string description = concat("{kind:'constant',type:", constant->type, ",scalars:[");
    appendScalars(description, unit, constant->type, constant->slots.data());
    return Binding{description + "]}", true};
  }
  if (const Index type = findDeclaredType(unit, name); type != kNone)
    return Binding{concat("{kind:'type',type:", type, '}'), true};
  if (const Index table = findTable(unit, name); table != kNone) {
    return Binding{concat("{kind:'table',name:'", name.text, "',table:", table,
                          ",axes:", unit.program.tables[table].argumentCount(), '}'),
                   true};
  }
  if (const Index function = findSharedCode(unit, name); function != kNone)
    return Binding{concat("{kind:'function',callee:", function, '}'), true};
  if (isApi) return Binding{named("api", name)};
  if (isUnsimulated(name.text)) return Binding{named("unsimulated", name)};
  return std::nullopt;
}

}  // namespace arche::typescript
