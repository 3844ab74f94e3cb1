// The variables of an exported FMU. The writer of its description and its library both work them out from the Program.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/fmi/description.h"
#include "engine/program/names.h"

namespace arche {

// As it crosses the interface: a float64's bits or an integer, or a string's text.
struct FmiValue {
  Slot slot = 0;
  std::string text;

  bool operator==(const FmiValue&) const = default;
};

struct EnumerationItem {
  std::string name;
  Slot number = 0;

  auto operator<=>(const EnumerationItem&) const = default;
};

struct ExportedVariable {
  enum class Role : std::uint8_t {
    Clock,
    Seed,
    Param,
    Source,   // or an unlinked signal
    Field,    // of a message at an unlinked port, which is sent when the field changes
    Trigger,  // stands for such a message that has no field, and sends it when it turns true
    Output,
  };

  std::string name;
  Role role = Role::Output;
  Index modelType = kNone;  // kNone for a machine's state
  Probe probe;              // of a param, a source or an output
  Index port = kNone;       // of a field or a trigger
  Index message = kNone;
  Index inPayload = 0;

  FmiType type = FmiType::Float64;
  bool isContinuous = false;
  std::string description;
  std::string enumeration;  // its name, if it is one
  std::vector<EnumerationItem> items;
  FmiValue start;

  [[nodiscard]] bool isParameter() const { return role == Role::Seed || role == Role::Param; }
  [[nodiscard]] bool isInput() const { return role >= Role::Source && role <= Role::Trigger; }
};

// A variable's position is its value reference. With no names to watch, the outputs are all that `final` holds.
// Throws a Refusal for a name that is not there.
std::vector<ExportedVariable> exportedVariables(const Program& program, FmiVersion version,
                                                std::span<const std::string> watch);

// These two take a scalar that is no string. The second throws a Refusal for a value that the model's type cannot hold.
Slot toFmi(const Program& program, const ExportedVariable& variable, Slot slot);
Slot toModel(const Program& program, const ExportedVariable& variable, Slot slot);

}  // namespace arche
