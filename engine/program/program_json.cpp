// A struct is an array of its fields. A list is its length and then a column for each field of its items, since a
// column of numbers is mostly repeats. Floats travel as their bits, so that they come back exactly.
#include "engine/program/program_json.h"

#include <concepts>
#include <cstddef>
#include <ranges>
#include <tuple>
#include <type_traits>
#include <utility>

#include "engine/base/json.h"
#include "engine/base/json_writer.h"
#include "engine/program/fields.h"
#include "engine/program/number_runs.h"
#include "engine/program/verifier.h"

namespace arche {
namespace {

constexpr Index kLayoutVersion = 5;
// All that a page could hold.
constexpr std::uint64_t kMostTableBytes = std::uint64_t{1} << 31U;

// One field of each item of a list. There is one of these for each type of field, whatever it is a field of.
// The items lie side by side, so their fields are a fixed distance apart, and no code is needed for each kind of item.
template <typename Cell>
class Column {
 public:
  Column(Cell& first, std::size_t stride, std::size_t size)
      : first_(reinterpret_cast<Byte*>(&first)), stride_(stride), size_(size) {}

  Cell& operator[](std::size_t row) const { return *reinterpret_cast<Cell*>(first_ + row * stride_); }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  using Byte = std::conditional_t<std::is_const_v<Cell>, const std::byte, std::byte>;

  Byte* first_;
  std::size_t stride_;
  std::size_t size_;
};

// An item that is no struct is its own only field.
template <typename Item>
auto cellsOf(Item& item) {
  if constexpr (requires { fieldsOf(item); }) {
    return fieldsOf(item);
  } else {
    return std::tie(item);
  }
}

template <std::ranges::contiguous_range Items, typename Visit>
void forEachColumn(Items& items, Visit visit) {
  if (items.empty()) return;
  std::apply([&](auto&... cells) { (visit(Column(cells, sizeof items.front(), items.size())), ...); },
             cellsOf(items.front()));
}

template <typename T>
void write(JsonWriter& json, const T& value);

template <typename Cell>
void writeColumn(JsonWriter& json, const Column<const Cell>& column) {
  if constexpr (std::is_scalar_v<Cell>) {
    std::vector<std::int64_t> numbers(column.size());
    for (std::size_t i = 0; i < column.size(); ++i) numbers[i] = integerOf(column[i]);
    writeNumberRuns(json, numbers);
  } else {
    json.beginArray();
    for (std::size_t i = 0; i < column.size(); ++i) write(json, column[i]);
    json.endArray();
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
void read(const Json& json, T& value, std::uint64_t& bytesLeft);

// Reads the item `next` of a list's JSON, and moves `next` on.
template <typename Cell>
void readColumn(const Json& list, std::size_t& next, const Column<Cell>& column, std::uint64_t& bytesLeft) {
  require(next < list.size());
  const Json& json = list[next++];
  if constexpr (std::is_scalar_v<Cell>) {
    const auto numbers = readNumberRuns(json, column.size());
    if (!numbers) return require(false);
    for (std::size_t i = 0; i < column.size(); ++i) column[i] = fromInteger<Cell>((*numbers)[i]);
  } else {
    require(json.is_array() && json.size() == column.size());
    for (std::size_t i = 0; i < column.size(); ++i) read(json[i], column[i], bytesLeft);
  }
}

template <typename T>
void read(const Json& json, T& value, std::uint64_t& bytesLeft) {
  if constexpr (std::same_as<T, std::string>) {
    require(json.is_string());
    value = json.get_ref<const std::string&>();
  } else if constexpr (std::is_scalar_v<T>) {
    value = fromInteger<T>(readInteger(json));
  } else if constexpr (List<T>) {
    require(json.is_array() && !json.empty());
    // A few bytes of repeats can stand for a list of any length, so the length is checked before memory is taken.
    const auto length = static_cast<std::uint64_t>(readInteger(json[0]));
    require(length == 0 || (json.size() > 1 && length <= mostNumbersIn(json[1])));
    require(length <= bytesLeft / sizeof(typename T::value_type));
    bytesLeft -= length * sizeof(typename T::value_type);
    value.resize(static_cast<std::size_t>(length));
    std::size_t next = 1;
    forEachColumn(value, [&](const auto& column) { readColumn(json, next, column, bytesLeft); });
  } else {
    const auto readFields = [&](auto&... fields) {
      require(json.is_array() && json.size() == sizeof...(fields));
      std::size_t next = 0;
      (read(json[next++], fields, bytesLeft), ...);
    };
    std::apply(readFields, fieldsOf(value));
  }
}

template <typename T>
std::string writeStored(const T& value) {
  std::string out;
  JsonWriter json(out);
  json.beginArray();
  write(json, kLayoutVersion);
  write(json, value);
  appendInteger(out, checksumOf(json.next()));
  json.endArray();
  return out;
}

Json parseStored(std::string_view json) {
  // Not `parseJson`, whose checks are for what people write and would slow the start of a large page.
  Json document = Json::parse(json.begin(), json.end(), nullptr, false);
  require(document.is_array() && document.size() == 3 && readInteger(document[0]) == kLayoutVersion);
  // The checksum catches an accident that leaves a sound Program, but not the one that was written.
  require(readInteger(document[2]) == checksumOf(trimmed(json.substr(0, json.rfind(',') + 1))));
  return document;
}

template <typename T>
void readStored(std::string_view json, T& value) {
  const Json document = parseStored(json);
  std::uint64_t bytesLeft = kMostTableBytes;
  read(document[1], value, bytesLeft);
}

}  // namespace

// FNV-1a.
std::int64_t checksumOf(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return static_cast<std::int64_t>(hash);
}

std::string writeProgram(const Program& program) { return writeStored(program); }

Program readProgram(std::string_view json) {
  Program program;
  readStored(json, program);
  require(!verify(program));
  for (Component& component : program.components) component.machine.tables = tabulate(component.machine);
  if (program.invariants.empty()) return program;
  const Names names(program);
  for (Invariant& invariant : program.invariants) invariant.condition.resolve(names);
  return program;
}

std::string writeCase(const TestCase& testCase) { return writeStored(testCase); }

void readCase(std::string_view json, TestCase& testCase) { readStored(json, testCase); }

}  // namespace arche
