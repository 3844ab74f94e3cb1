// Printing and reading both walk a value by its type, since the slots say nothing of what they hold.
#include "engine/program/values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "engine/base/json.h"
#include "engine/base/json_writer.h"
#include "engine/program/format_spec.h"
#include "engine/program/sequences.h"

namespace arche {
namespace {

const std::string kNoText;

// The escape that makes JSON safe in a page is only noise to a reader.
void appendWithPlainLessThan(std::string& out, std::string_view json) {
  constexpr std::string_view kEscaped = "\\u003c";
  while (!json.empty()) {
    const std::size_t length = json.starts_with(kEscaped) ? kEscaped.size() : (json[0] == '\\' ? 2 : 1);
    out += length == kEscaped.size() ? "<" : json.substr(0, length);
    json.remove_prefix(length);
  }
}

struct WholeNumber {
  bool negative = false;
  std::uint64_t magnitude = 0;
};

// Integers too large for a JavaScript number come as strings.
std::optional<WholeNumber> wholeNumberOf(const Json& json) {
  if (json.is_number_unsigned()) return WholeNumber{false, json.get<std::uint64_t>()};
  if (json.is_number_integer()) {
    const auto value = json.get<std::int64_t>();
    return WholeNumber{value < 0,
                       value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value)};
  }
  if (json.is_number()) {
    const double value = json.get<double>();
    if (value != std::floor(value) || std::fabs(value) > 0x1p53) return std::nullopt;
    return WholeNumber{value < 0, static_cast<std::uint64_t>(std::fabs(value))};
  }
  if (!json.is_string()) return std::nullopt;
  const auto& text = json.get_ref<const std::string&>();
  WholeNumber number{text.starts_with('-')};
  const char* end = text.data() + text.size();
  const auto [next, error] = std::from_chars(text.data() + (number.negative ? 1 : 0), end, number.magnitude);
  return error == std::errc{} && next == end ? std::optional(number) : std::nullopt;
}

class LiteralReader {
 public:
  LiteralReader(const Program& program, Literal& literal) : program_(program), literal_(literal) {}

  void read(const Type& type, const Json& json, Index at, const std::string& name) {
    if (type.kind == TypeKind::Record) return readRecord(type, json, at, name);
    if (type.isSequence()) return readArray(type, json, at, name);
    if (type.kind != TypeKind::String) {
      literal_.slots[at] = readScalar(type, json, name);
      return;
    }
    if (!json.is_string()) throw wrong(name, "a string", json);
    literal_.strings.emplace_back(at, json.get<std::string>());
  }

 private:
  static Refusal wrong(const std::string& name, std::string_view wanted, const Json& json) {
    return Refusal(concat(name, " must be ", wanted, ", not ", describeJson(json)));
  }

  void readRecord(const Type& type, const Json& json, Index at, const std::string& name) {
    if (!json.is_object()) throw wrong(name, "an object", json);
    for (auto entry = json.begin(); entry != json.end(); ++entry) {
      const Index found = findNamed(type.fields, entry.key());
      if (found == kNone) {
        throw Refusal(
            withCure(concat(name, " has no field `", entry.key(), '`'), suggestion(entry.key(), namesOf(type.fields))));
      }
      const Field& field = type.fields[found];
      read(program_.types[field.type], entry.value(), at + field.offset, joinPath(name, field.name));
    }
  }

  void readArray(const Type& type, const Json& json, Index at, const std::string& name) {
    if (!json.is_array()) throw wrong(name, "an array", json);
    const bool isList = type.kind == TypeKind::List;
    if (isList ? json.size() > type.length : json.size() != type.length)
      throw Refusal(concat(name, " must have ", isList ? "at most " : "", type.length, " elements, not ", json.size()));
    if (isList) literal_.slots[at + ListHeader::kCount] = sizeOf(json);
    const Type& element = program_.types[type.element];
    for (Index i = 0; i < json.size(); ++i)
      read(element, json[i], at + type.firstElement() + i * element.size, concat(name, '[', i, ']'));
  }

  static Slot readScalar(const Type& type, const Json& json, const std::string& name) {
    switch (type.kind) {
      case TypeKind::Bool:
        if (!json.is_boolean()) throw wrong(name, "true or false", json);
        return json.get<bool>() ? 1 : 0;
      case TypeKind::Float: {
        const double value = readFloat(json, name);
        return floatSlot(type.bits == 32 ? static_cast<float>(value) : value);
      }
      case TypeKind::Enum: {
        const auto found = std::ranges::find(type.values, json.is_string() ? json.get<std::string>() : "");
        if (found == type.values.end()) throw wrong(name, concat("one of ", listed(type.values)), json);
        return found - type.values.begin();
      }
      case TypeKind::Duration:
        if (json.is_string() && !wholeNumberOf(json)) return readDuration(json.get<std::string>(), name);
        [[fallthrough]];
      default:
        return readInteger(type, json, name);
    }
  }

  static double readFloat(const Json& json, const std::string& name) {
    if (json.is_number()) return json.get<double>();
    const std::string word = json.is_string() ? json.get<std::string>() : "";
    if (word == "NaN") return std::numeric_limits<double>::quiet_NaN();
    if (word == "Infinity") return std::numeric_limits<double>::infinity();
    if (word == "-Infinity") return -std::numeric_limits<double>::infinity();
    throw wrong(name, "a number", json);
  }

  static Time readDuration(const std::string& text, const std::string& name) {
    try {
      return parseDuration(text);
    } catch (const Refusal& refusal) {
      throw Refusal(concat(name, ": ", refusal.what()));
    }
  }

  static Slot readInteger(const Type& type, const Json& json, const std::string& name) {
    const bool isUnsigned = type.kind == TypeKind::Unsigned;
    const std::uint64_t highest = ~std::uint64_t{0} >> (64 - type.bits + (isUnsigned ? 0 : 1));
    const std::uint64_t deepest = isUnsigned ? 0 : highest + 1;
    const std::optional<WholeNumber> number = wholeNumberOf(json);
    if (!number || number->magnitude > (number->negative ? deepest : highest)) {
      throw wrong(name, concat("a whole number from ", isUnsigned ? "" : "-", deepest, " to ", highest), json);
    }
    return static_cast<Slot>(number->negative ? 0 - number->magnitude : number->magnitude);
  }

  const Program& program_;
  Literal& literal_;
};

}  // namespace

const std::string& ValuePrinter::string(Slot index) const {
  if (static_cast<std::uint64_t>(index) < program_.strings.size()) return program_.strings[static_cast<Index>(index)];
  const MadeString* made = findMade(index);
  return made == nullptr ? kNoText : made->text;
}

const MadeString* ValuePrinter::findMade(Slot slot) const {
  const auto found = std::ranges::lower_bound(madeStrings_, slot, {}, &MadeString::number);
  return found != madeStrings_.end() && found->number == slot ? &*found : nullptr;
}

const std::string& ValuePrinter::enumValue(const Type& type, Slot position) {
  return static_cast<std::uint64_t>(position) < type.values.size() ? type.values[static_cast<Index>(position)]
                                                                   : kNoText;
}

void ValuePrinter::appendJson(std::string& out, Index type, const Slot* slots, Durations durations) const {
  JsonWriter json(out);
  write(json, program_.types[type], slots, durations);
}

void ValuePrinter::write(JsonWriter& json, const Type& type, const Slot* slots, Durations durations) const {
  switch (type.kind) {
    case TypeKind::Bool:
      return json.value(*slots != 0);
    case TypeKind::Duration:
      if (durations == Durations::WithUnits) return append(json.next(), durationText(*slots));
      [[fallthrough]];
    case TypeKind::Signed:
      return json.exactInteger(*slots);
    case TypeKind::Unsigned:
      return json.exactInteger(static_cast<std::uint64_t>(*slots));
    case TypeKind::Float:
      return json.value(asFloat(*slots));
    case TypeKind::String:
      return json.value(string(*slots));
    case TypeKind::Enum:
      return json.value(enumValue(type, *slots));
    default:
      break;
  }
  if (type.isSequence() || type.isTuple()) {
    json.beginArray();
    forEachInner(program_, type, slots,
                 [&](Index inner, Index offset) { write(json, program_.types[inner], slots + offset, durations); });
    return json.endArray();
  }
  json.beginObject();
  for (const Field& field : type.fields)
    write(json.key(field.name), program_.types[field.type], slots + field.offset, durations);
  json.endObject();
}

void ValuePrinter::appendText(std::string& out, Index type, const Slot* slots) const {
  const Type& shape = program_.types[type];
  switch (shape.kind) {
    case TypeKind::Bool:
      return append(out, *slots != 0 ? "true" : "false");
    case TypeKind::Signed:
    case TypeKind::Duration:
      return appendInteger(out, *slots);
    case TypeKind::Unsigned:
      return appendUnsigned(out, static_cast<std::uint64_t>(*slots));
    case TypeKind::Float:
      return appendNumber(out, asFloat(*slots));
    case TypeKind::String:
      return append(out, string(*slots));
    case TypeKind::Enum:
      return append(out, enumValue(shape, *slots));
    default: {
      const std::size_t start = out.size();
      appendJson(out, type, slots);
      if (out.find('\\', start) == std::string::npos) return;
      const std::string json = out.substr(start);
      out.resize(start);
      return appendWithPlainLessThan(out, json);
    }
  }
}

void ValuePrinter::appendFormatted(std::string& out, const Format& format, const Slot* slots) const {
  for (std::size_t i = 0; i < format.types.size(); ++i) {
    out += format.pieces[i];
    Index type = format.types[i];
    if (type == kNone) {
      const auto tag = static_cast<std::uint64_t>(*slots++);
      type = tag < program_.types.size() && program_.types[static_cast<Index>(tag)].isScalar() ? static_cast<Index>(tag)
                                                                                               : kInt64;
    }
    if (format.specs.empty() || format.specs[i].empty()) {
      appendText(out, type, slots);
    } else {
      std::string plain;
      appendText(plain, type, slots);
      out += applyFormatSpec(format.specs[i], program_.types[type], *slots, plain);
    }
    slots += program_.types[type].size;
  }
  out += format.pieces.back();
}

double numberOf(const Type& type, Slot slot) {
  if (type.kind == TypeKind::Float) return asFloat(slot);
  if (type.kind == TypeKind::Unsigned) return static_cast<double>(static_cast<std::uint64_t>(slot));
  return static_cast<double>(slot);
}

Literal readLiteral(const Program& program, Index type, const Json& json, const std::string& name) {
  Literal literal;
  literal.slots.resize(program.types[type].size);
  LiteralReader(program, literal).read(program.types[type], json, 0, name);
  return literal;
}

void writeFloats(JsonWriter& json, std::span<const Slot> floats) {
  json.array(floats, [&](Slot slot) { json.value(asFloat(slot)); });
}

void appendLiteralJson(std::string& out, const Program& program, Index type, const Literal& literal) {
  std::vector<Slot> slots = literal.slots;
  std::vector<MadeString> strings;
  for (const auto& [at, text] : literal.strings) {
    slots[at] = strings.emplace_back(MadeString{MadeString::kFirst + sizeOf(strings), text}).number;
  }
  ValuePrinter(program, strings).appendJson(out, type, slots.data());
}

}  // namespace arche
