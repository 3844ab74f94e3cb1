// A struct is an array of its fields. A list is its length and then a column for each field of its items, since a
// column of numbers is mostly repeats. Floats travel as their bits, so that they come back exactly.
#include "engine/program/program_json.h"

#include <concepts>
#include <tuple>
#include <type_traits>
#include <utility>

#include "engine/base/json.h"
#include "engine/base/json_writer.h"
#include "engine/program/number_runs.h"

namespace arche {
namespace {

constexpr Index kLayoutVersion = 2;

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
ARCHE_FIELDS(State, kind, parent, end, initial, onEnter, onExit, entryCount, remembered, startsTriggers, transitions,
             histories, name, title)
ARCHE_FIELDS(Transition, trigger, message, source, target, domain, guard, action, delayFunction, delay, latch,
             unsimulated, readsNetwork, place, triggerText, guardText)
// A machine's tables are left out, and made again on loading.
template <typename T>
  requires std::same_as<std::remove_const_t<T>, Machine>
auto fieldsOf(T& row) {
  auto& [states, transitions, hasRegions, active, entering, currentLeaves, untested, selected, firings, approach,
         tables] = row;
  return std::tie(states, transitions, hasRegions, active, entering, currentLeaves, untested, selected, firings,
                  approach);
}
ARCHE_FIELDS(Place, file, line, column)
ARCHE_FIELDS(Message, name, type, size)
ARCHE_FIELDS(Function, entry, end, frameSize, name, answersAtOnce)
ARCHE_FIELDS(Format, pieces, types, size, specs)
ARCHE_FIELDS(Signature, function, component, result, parameters)
ARCHE_FIELDS(Scripts, source, linePlaces, signatures, networkInputs)
ARCHE_FIELDS(Variable, name, kind, type, offset)
ARCHE_FIELDS(DeviceNumber, name, type, inPayload, inPort, range, resolution)
ARCHE_FIELDS(PortMessage, message, size, record, onReceive, handler, numbers)
ARCHE_FIELDS(PortDefinition, name, isInput, isArray, takesAny, length, firstPort, data, stride, stream, sends, receives)
ARCHE_FIELDS(Component, name, title, symbol, kind, size, main, stream, hasBehaviour, place, variables, ports, machine)
ARCHE_FIELDS(Part, component, data, firstPort, parent, path, title)
ARCHE_FIELDS(Port, part, definition, element, data, firstRoute, routeCount, period, onlyForwards, path)
ARCHE_FIELDS(Delegation, part, name, target)
ARCHE_FIELDS(Link, from, to, latency, jitter, loss, stream, transit)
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

template <typename T>
std::int64_t integerOf(T value) {
  if constexpr (std::same_as<T, double>) {
    return floatSlot(value);
  } else if constexpr (std::same_as<T, Index>) {
    return static_cast<std::int32_t>(value);  // kNone is -1
  } else {
    return static_cast<std::int64_t>(value);
  }
}

template <typename T>
T fromInteger(std::int64_t number) {
  if constexpr (std::same_as<T, double>) {
    return asFloat(number);
  } else {
    return static_cast<T>(number);
  }
}

// One field of each item of a list. There is one of these for each type of field, whatever it is a field of.
template <typename Cell>
using Column = std::vector<Cell*>;

// An item that is no struct is its own only field.
template <typename Item>
auto cellsOf(Item& item) {
  if constexpr (requires { fieldsOf(item); }) {
    return fieldsOf(item);
  } else {
    return std::tie(item);
  }
}

template <typename Items, typename Visit>
void forEachColumn(Items& items, Visit visit) {
  if (items.empty()) return;
  const auto columnsFor = []<typename... Cell>(Cell&...) { return std::tuple<Column<Cell>...>(); };
  std::apply(
      [&](auto&&... columns) {
        for (auto& item : items) std::apply([&](auto&... cells) { (columns.push_back(&cells), ...); }, cellsOf(item));
        (visit(columns), ...);
      },
      std::apply(columnsFor, cellsOf(items.front())));
}

template <typename T>
void write(JsonWriter& json, const T& value);

template <typename Cell>
void writeColumn(JsonWriter& json, const Column<const Cell>& column) {
  if constexpr (std::is_scalar_v<Cell>) {
    std::vector<std::int64_t> numbers;
    numbers.reserve(column.size());
    for (const Cell* cell : column) numbers.push_back(integerOf(*cell));
    writeNumberRuns(json, numbers);
  } else {
    json.array(column, [&](const Cell* cell) { write(json, *cell); });
  }
}

template <typename T>
void write(JsonWriter& json, const T& value) {
  if constexpr (std::same_as<T, std::string>) {
    json.value(value);
  } else if constexpr (std::is_scalar_v<T>) {
    json.value(integerOf(value));
  } else if constexpr (List<T>) {
    json.beginArray();
    json.value(value.size());
    forEachColumn(value, [&](const auto& column) { writeColumn(json, column); });
    json.endArray();
  } else {
    json.beginArray();
    std::apply([&](const auto&... fields) { (write(json, fields), ...); }, fieldsOf(value));
    json.endArray();
  }
}

void require(bool holds) {
  if (!holds) throw Refusal("the compiled model is damaged; write the page again with archec");
}

std::int64_t readInteger(const Json& json) {
  require(json.is_number_integer());
  return json.get<std::int64_t>();
}

template <typename T>
void read(const Json& json, T& value);

// Reads the item `next` of a list's JSON, and moves `next` on.
template <typename Cell>
void readColumn(const Json& list, std::size_t& next, const Column<Cell>& column) {
  require(next < list.size());
  const Json& json = list[next++];
  if constexpr (std::is_scalar_v<Cell>) {
    const auto numbers = readNumberRuns(json, column.size());
    if (!numbers) return require(false);
    for (std::size_t i = 0; i < column.size(); ++i) *column[i] = fromInteger<Cell>((*numbers)[i]);
  } else {
    require(json.is_array() && json.size() == column.size());
    for (std::size_t i = 0; i < column.size(); ++i) read(json[i], *column[i]);
  }
}

template <typename T>
void read(const Json& json, T& value) {
  if constexpr (std::same_as<T, std::string>) {
    require(json.is_string());
    value = json.get_ref<const std::string&>();
  } else if constexpr (std::is_scalar_v<T>) {
    value = fromInteger<T>(readInteger(json));
  } else if constexpr (List<T>) {
    require(json.is_array() && !json.empty());
    value.resize(static_cast<Index>(readInteger(json[0])));
    std::size_t next = 1;
    forEachColumn(value, [&](const auto& column) { readColumn(json, next, column); });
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
  std::string out;
  JsonWriter json(out);
  json.beginArray();
  write(json, kLayoutVersion);
  write(json, program);
  // The checksum covers all that is before it, up to its own comma.
  appendInteger(out, checksumOf(json.next()));
  json.endArray();
  return out;
}

Program readProgram(std::string_view json) {
  // Not `parseJson`, whose checks are for what people write and would slow the start of a large page.
  const Json document = Json::parse(json.begin(), json.end(), nullptr, false);
  require(document.is_array() && document.size() == 3 && readInteger(document[0]) == kLayoutVersion);
  // First, since a damaged length could ask for any amount of memory.
  require(readInteger(document[2]) == checksumOf(trimmed(json.substr(0, json.rfind(',') + 1))));
  Program program;
  read(document[1], program);
  for (Component& component : program.components) component.machine.tables = tabulate(component.machine);
  return program;
}

}  // namespace arche
