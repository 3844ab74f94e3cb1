// A struct is its fields in turn. A list is its length and then a column for each field of its items, since a
// column of numbers is mostly repeats. Floats travel as their bits, so that they come back exactly.
#include "engine/program/stored_form.h"

#include <concepts>
#include <cstddef>
#include <ranges>
#include <tuple>
#include <type_traits>
#include <utility>

#include "engine/base/base64.h"
#include "engine/base/text.h"
#include "engine/program/fields.h"
#include "engine/program/number_runs.h"
#include "engine/program/verifier.h"

namespace arche {
namespace {

constexpr Index kLayoutVersion = 6;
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
void write(std::string& bytes, const T& value);

template <typename Cell>
void writeColumn(std::string& bytes, const Column<const Cell>& column) {
  if constexpr (std::is_scalar_v<Cell>) {
    std::vector<std::int64_t> numbers(column.size());
    for (std::size_t i = 0; i < column.size(); ++i) numbers[i] = integerOf(column[i]);
    writeNumberRuns(bytes, numbers);
  } else {
    for (std::size_t i = 0; i < column.size(); ++i) write(bytes, column[i]);
  }
}

template <typename T>
void write(std::string& bytes, const T& value) {
  if constexpr (std::same_as<T, std::string>) {
    writeNumber(bytes, std::ssize(value));
    bytes += value;
  } else if constexpr (std::is_scalar_v<T>) {
    writeNumber(bytes, integerOf(value));
  } else if constexpr (List<T>) {
    writeNumber(bytes, std::ssize(value));
    forEachColumn(value, [&](const auto& column) { writeColumn(bytes, column); });
  } else {
    std::apply([&](const auto&... fields) { (write(bytes, fields), ...); }, fieldsOf(value));
  }
}

[[noreturn]] void refuse() { throw Refusal("the compiled model is damaged; write the page again with archec"); }

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::int64_t number() {
    const auto number = readNumber(rest_);
    if (!number) refuse();
    return *number;
  }

  std::vector<std::int64_t> numbers(std::size_t count) {
    auto numbers = readNumberRuns(rest_, count);
    if (!numbers) refuse();
    return std::move(*numbers);
  }

  std::string_view text() {
    const std::size_t size = length(1, false);
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  // A few bytes of repeats can stand for a list of any length, so the length is checked before memory is taken.
  std::size_t length(std::size_t itemBytes, bool startsWithNumbers) {
    const auto length = static_cast<std::uint64_t>(number());
    if (length > roomLeft_ / itemBytes) refuse();
    if (startsWithNumbers ? !startsWithRuns(rest_, length) : length > rest_.size()) refuse();
    roomLeft_ -= length * itemBytes;
    return static_cast<std::size_t>(length);
  }

  [[nodiscard]] bool isAtEnd() const { return rest_.empty(); }

 private:
  std::string_view rest_;
  std::uint64_t roomLeft_ = kMostTableBytes;
};

template <typename T>
void read(Reader& reader, T& value);

template <typename Cell>
void readColumn(Reader& reader, const Column<Cell>& column) {
  if constexpr (std::is_scalar_v<Cell>) {
    const std::vector<std::int64_t> numbers = reader.numbers(column.size());
    for (std::size_t i = 0; i < column.size(); ++i) column[i] = fromInteger<Cell>(numbers[i]);
  } else {
    for (std::size_t i = 0; i < column.size(); ++i) read(reader, column[i]);
  }
}

template <typename T>
void read(Reader& reader, T& value) {
  if constexpr (std::same_as<T, std::string>) {
    value = reader.text();
  } else if constexpr (std::is_scalar_v<T>) {
    value = fromInteger<T>(reader.number());
  } else if constexpr (List<T>) {
    using Item = T::value_type;
    using FirstCell = std::remove_cvref_t<std::tuple_element_t<0, decltype(cellsOf(std::declval<Item&>()))>>;
    value.resize(reader.length(sizeof(Item), std::is_scalar_v<FirstCell>));
    forEachColumn(value, [&](const auto& column) { readColumn(reader, column); });
  } else {
    std::apply([&](auto&... fields) { (read(reader, fields), ...); }, fieldsOf(value));
  }
}

template <typename T>
std::string writeStored(const T& value) {
  std::string bytes;
  write(bytes, kLayoutVersion);
  write(bytes, value);
  return bytes += checksumOf(bytes);
}

template <typename T>
void readStored(std::string_view bytes, T& value) {
  if (bytes.size() < kChecksumBytes) refuse();
  const std::string_view covered = bytes.substr(0, bytes.size() - kChecksumBytes);
  // The checksum catches an accident that leaves a sound Program, but not the one that was written.
  if (!bytes.ends_with(checksumOf(covered))) refuse();
  Reader reader(covered);
  if (reader.number() != kLayoutVersion) refuse();
  read(reader, value);
  if (!reader.isAtEnd()) refuse();
}

}  // namespace

// FNV-1a.
std::string checksumOf(std::string_view bytes) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  std::string checksum;
  for (; checksum.size() < kChecksumBytes; hash >>= 8U) checksum += static_cast<char>(hash);
  return checksum;
}

std::string writeProgram(const Program& program) { return writeStored(program); }

Program readProgram(std::string_view bytes) {
  Program program;
  readStored(bytes, program);
  if (verify(program)) refuse();
  for (Component& component : program.components) component.machine.tables = tabulate(component.machine);
  if (program.invariants.empty()) return program;
  const Names names(program);
  try {
    for (Invariant& invariant : program.invariants) invariant.condition.resolve(names);
  } catch (const Refusal&) {
    refuse();
  }
  return program;
}

std::string writeProgramText(const Program& program) { return toBase64(writeProgram(program)); }

Program readProgramText(std::string_view text) { return readProgram(fromBase64(trimmed(text))); }

std::string writeCaseText(const TestCase& testCase) { return toBase64(writeStored(testCase)); }

void readCaseText(std::string_view text, TestCase& testCase) { readStored(fromBase64(text), testCase); }

}  // namespace arche
