// Each struct is an array of its fields. Floats travel as their bits, so that they come back exactly.
#include "engine/program/program_json.h"

#include <concepts>
#include <tuple>
#include <type_traits>
#include <utility>

#include "engine/program/json.h"
#include "engine/program/text.h"

namespace arche {
namespace {

constexpr Index kLayoutVersion = 1;

// The structured binding stops the build when a struct gains a field that is not listed here.
#define ARCHE_FIELDS(Struct, ...)                         \
  template <typename T>                                   \
    requires std::same_as<std::remove_const_t<T>, Struct> \
  auto fieldsOf(T& row) {                                 \
    auto& [__VA_ARGS__] = row;                            \
    return std::tie(__VA_ARGS__);                         \
  }

ARCHE_FIELDS(Range, low, high)
ARCHE_FIELDS(Field, name, type, offset, range, resolution, unit)
ARCHE_FIELDS(Type, kind, name, size, bits, element, length, fields, values)
ARCHE_FIELDS(Instruction, op, n, a, b, c)
ARCHE_FIELDS(State, kind, parent, end, initial, onEnter, onExit, memory, hasEntryWork, transitions, histories, name,
             title)
ARCHE_FIELDS(Transition, trigger, message, source, target, domain, guard, action, delayFunction, delay, latch,
             unsimulated, readsNetwork, place, triggerText, guardText)
ARCHE_FIELDS(Machine, states, transitions, whens, leaves, hasRegions, hasUntriggered, active, entering, shown, untested,
             selected, firings)
ARCHE_FIELDS(Place, file, line, column)
ARCHE_FIELDS(Message, name, type, size)
ARCHE_FIELDS(Function, entry, frameSize, name, answersAtOnce)
ARCHE_FIELDS(Format, pieces, types, size, specs)
ARCHE_FIELDS(Signature, function, component, result, parameters)
ARCHE_FIELDS(Scripts, source, linePlaces, signatures, networkInputs)
ARCHE_FIELDS(Variable, name, kind, type, offset)
ARCHE_FIELDS(DeviceNumber, name, type, inPayload, inPort, range, resolution)
ARCHE_FIELDS(Carried, message, size, record, onReceive, handler, numbers)
ARCHE_FIELDS(PortDefinition, name, isInput, isArray, takesAny, length, firstPort, data, stride, stream, sends, receives)
ARCHE_FIELDS(Component, name, title, kind, size, main, stream, hasBehaviour, place, variables, ports, machine)
ARCHE_FIELDS(Part, component, data, firstPort, parent, path, title)
ARCHE_FIELDS(Port, part, definition, element, data, firstRoute, routeCount, period, onlyForwards, path)
ARCHE_FIELDS(Delegation, part, name, target)
ARCHE_FIELDS(Link, from, to, latency, jitter, loss, stream)
ARCHE_FIELDS(Route, from, to, latency, firstHop, hopCount)
ARCHE_FIELDS(Thread, name, period, part, function, place)
ARCHE_FIELDS(Stream, slot, key)
ARCHE_FIELDS(Unsimulated, place, text, isCode)
ARCHE_FIELDS(Term, at, factor)
ARCHE_FIELDS(Step, formula, result, a, b, c)
ARCHE_FIELDS(EquationSystem, unknowns, residuals, residualCode, jacobianCode, columnCount, rowStarts, columns, entries,
             rowOrder, exponents, isLinear, parts)
ARCHE_FIELDS(NetworkInput, slot, type, at)
ARCHE_FIELDS(Condition, held, actual, part)
ARCHE_FIELDS(NetworkOutput, at, slot)
ARCHE_FIELDS(CheckedValue, at, part, name)
ARCHE_FIELDS(Source, name, slot)
ARCHE_FIELDS(Connection, fromPart, fromPort, toPart, toPort, isSignal)
ARCHE_FIELDS(Network, exists, step, choosesStep, variesInTime, hasJumps, place, stateCount, timeAt, steppedCount, start,
             terms, rates, heldCode, rateCode, checkCode, outputCode, loops, whole, constraints, constraintWeights,
             inputs, conditions, outputs, checked, sources, watchers, stateNames, connections)
ARCHE_FIELDS(Program, system, title, seed, duration, files, places, types, messages, strings, constants, formats, code,
             codePlaces, functions, largestFrame, components, scripts, parts, ports, delegations, links, routes, hops,
             threads, streams, data, network, unsimulated, listedUnsimulated)

#undef ARCHE_FIELDS

template <typename T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;

void closeArray(std::string& out) {
  if (out.back() == ',') out.pop_back();
  out += ']';
}

// Writes the value and a comma.
template <typename T>
void write(std::string& out, const T& value) {
  if constexpr (std::same_as<T, std::string>) {
    appendJsonString(out, value);
  } else if constexpr (std::same_as<T, double>) {
    appendInteger(out, floatSlot(value));
  } else if constexpr (std::same_as<T, Index>) {
    appendInteger(out, static_cast<std::int32_t>(value));  // kNone is -1
  } else if constexpr (std::is_scalar_v<T>) {
    appendInteger(out, static_cast<std::int64_t>(value));
  } else if constexpr (List<T>) {
    out += '[';
    for (const auto& item : value) write(out, item);
    closeArray(out);
  } else {
    out += '[';
    std::apply([&](const auto&... fields) { (write(out, fields), ...); }, fieldsOf(value));
    closeArray(out);
  }
  out += ',';
}

void require(bool holds) {
  if (!holds) throw Refusal("the compiled model is damaged; write the page again with archec");
}

std::int64_t readInteger(const Json& json) {
  require(json.is_number_integer());
  return json.get<std::int64_t>();
}

template <typename T>
void read(const Json& json, T& value) {
  if constexpr (std::same_as<T, std::string>) {
    require(json.is_string());
    value = json.get_ref<const std::string&>();
  } else if constexpr (std::same_as<T, double>) {
    value = asFloat(readInteger(json));
  } else if constexpr (std::is_scalar_v<T>) {
    value = static_cast<T>(readInteger(json));
  } else if constexpr (List<T>) {
    require(json.is_array());
    value.resize(json.size());
    for (std::size_t i = 0; i < value.size(); ++i) read(json[i], value[i]);
  } else {
    const auto readFields = [&](auto&... fields) {
      require(json.is_array() && json.size() == sizeof...(fields));
      std::size_t next = 0;
      (read(json[next++], fields), ...);
    };
    std::apply(readFields, fieldsOf(value));
  }
}

// FNV-1a. A run trusts every index in its tables, so a page that was edited or mangled on its way must not start.
std::int64_t checksumOf(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return static_cast<std::int64_t>(hash);
}

}  // namespace

std::string writeProgram(const Program& program) {
  std::string out = "[";
  write(out, kLayoutVersion);
  write(out, program);
  write(out, checksumOf(out));
  closeArray(out);
  return out;
}

Program readProgram(std::string_view json) {
  // Not `parseJson`, whose checks are for what people write and would slow the start of a large page.
  const Json document = Json::parse(json.begin(), json.end(), nullptr, false);
  require(document.is_array() && document.size() == 3 && readInteger(document[0]) == kLayoutVersion);
  Program program;
  read(document[1], program);
  require(readInteger(document[2]) == checksumOf(trimmed(json.substr(0, json.rfind(',') + 1))));
  return program;
}

}  // namespace arche
