// Values as users see them: printed as JSON or in a log, and read from JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/program/made_string.h"
#include "engine/program/program.h"

namespace arche {

class JsonWriter;

// Prints slots. A string is one of the Program's, or one of `madeStrings`, which are in order of number.
// The verifier cannot know what a slot will hold, so a string's number, an enum's position and a type's tag are checked
// here. Only a damaged Program has one that is out of range: it prints as an empty text, or for a tag, as an integer.
class ValuePrinter {
 public:
  // With units, as in `25ms`, the text is for people and is no longer JSON.
  enum class Durations : bool { InNanoseconds, WithUnits };

  ValuePrinter(const Program& program, std::span<const MadeString> madeStrings)
      : program_(program), madeStrings_(madeStrings) {}

  [[nodiscard]] const std::string& string(Slot index) const;
  [[nodiscard]] static const std::string& enumValue(const Type& type, Slot position);
  // Null when the slot holds none of the made strings.
  [[nodiscard]] const MadeString* findMade(Slot slot) const;
  void appendJson(std::string& out, Index type, const Slot* slots,
                  Durations durations = Durations::InNanoseconds) const;
  // As in a log: like JSON, but a scalar has no quotes.
  void appendText(std::string& out, Index type, const Slot* slots) const;
  void appendFormatted(std::string& out, const Format& format, const Slot* slots) const;

 private:
  void write(JsonWriter& json, const Type& type, const Slot* slots, Durations durations) const;

  const Program& program_;
  std::span<const MadeString> madeStrings_;
};

// A scalar as a number to plot or compare.
double numberOf(const Type& type, Slot slot);

// A value from outside a run. Its strings are kept as text, by slot, until a run takes it in.
struct Literal {
  std::vector<Slot> slots;
  std::vector<std::pair<Index, std::string>> strings;
};

// Throws a Refusal that names the field at fault, starting from `name`. A field left out is zero.
Literal readLiteral(const Program& program, Index type, const nlohmann::json& json, const std::string& name);
void writeFloats(JsonWriter& json, std::span<const Slot> floats);
void appendLiteralJson(std::string& out, const Program& program, Index type, const Literal& literal);

}  // namespace arche
