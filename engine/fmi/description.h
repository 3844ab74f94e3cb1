// What a co-simulation FMU of FMI 2.0 or 3.0 offers: as much of its modelDescription.xml as a model can use.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/fmi/archive.h"

namespace arche {

enum class FmiVersion : std::uint8_t { Two = 2, Three = 3 };

// FMI 3.0's. A Real of FMI 2.0 is a Float64, and its Integer an Int32. An enumeration is an Int32 there, and else an
// Int64.
enum class FmiType : std::uint8_t {
  Float32,
  Float64,
  Int8,
  UInt8,
  Int16,
  UInt16,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Boolean,
  String
};
constexpr auto kFmiTypeNames =
    std::to_array<std::string_view>({"Float32", "Float64", "Int8", "UInt8", "Int16", "UInt16", "Int32", "UInt32",
                                     "Int64", "UInt64", "Boolean", "String"});

constexpr std::string_view nameOf(FmiType type) { return kFmiTypeNames[static_cast<std::size_t>(type)]; }
constexpr std::string_view fmi2NameOf(FmiType type) {
  return type == FmiType::Float64 ? "Real" : (type == FmiType::Int32 ? "Integer" : nameOf(type));
}
constexpr bool isFloat(FmiType type) { return type <= FmiType::Float64; }

enum class Causality : std::uint8_t { Output, Input, Parameter };

struct FmuVariable {
  std::string name;
  std::string description;
  std::string unit;
  Causality causality = Causality::Output;
  FmiType type = FmiType::Float64;
  std::uint32_t valueReference = 0;
  std::vector<Index> dimensions;  // none for a scalar
  bool takesStart = false;        // its start value may be set
  // One for each element, in row-major order: a float64's bits, or an integer. They are zero when it has no start
  // value.
  std::vector<Slot> start;
  std::vector<std::string> startTexts;  // beside them, for a string
};

struct FmuDescription {
  FmiVersion version = FmiVersion::Two;
  std::string description;
  std::string identifier;  // of its shared library
  std::string token;       // FMI 2.0's GUID
  double stepSize = 0;     // 0 for each that its DefaultExperiment leaves out
  double tolerance = 0;
  std::vector<std::string> statusCategories;  // of its log, for warnings and errors
  // Outputs, then inputs, then parameters. Left out are clocks, clocked and binary variables, structural parameters,
  // and inputs and outputs that are strings.
  std::vector<FmuVariable> variables;
};

// Throws a Refusal that says what is wrong with it, or why it cannot be simulated.
FmuDescription describeFmu(const std::vector<XmlElement>& elements);

// A value of a number's or a Boolean's type, as a signal carries it.
double signalOf(FmiType type, Slot value);
// Nothing unless the number is whole, and the type of integer holds it.
std::optional<Slot> integerOf(FmiType type, double number);

}  // namespace arche
