// The elements stand in the order that the standard's schemas ask for.
#include "tools/fmi/export/model_description.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "engine/base/text.h"
#include "tools/fmi/contents/log_categories.h"
#include "tools/host/xml_text.h"

namespace arche {
namespace {

using Role = ExportedVariable::Role;

// Left out when it is empty.
template <typename Value>
std::string attribute(std::string_view name, const Value& value) {
  const std::string text = concat(value);
  return text.empty() ? "" : concat(' ', name, "=\"", escapeXml(text), '"');
}

// Importers show structured names as a tree. Those are in ASCII, and would have `[1,2]` for our `[1][2]`.
bool isStructured(const ExportedVariable& variable) {
  return variable.name.find("][") == std::string::npos &&
         std::ranges::all_of(variable.name, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

std::string startText(const ExportedVariable& variable) {
  const Slot slot = variable.start.slot;
  if (variable.type == FmiType::Boolean) return slot != 0 ? "true" : "false";
  if (!isFloat(variable.type))
    return variable.type == FmiType::UInt64 ? concat(static_cast<std::uint64_t>(slot)) : concat(slot);
  const double number = asFloat(slot);
  const std::string magnitude = std::isinf(number) ? "INF" : concat(std::fabs(number));
  return std::signbit(number) ? '-' + magnitude : magnitude;
}

// A step that an importer may start from: a thousandth of the run or the shortest period, whichever is less.
Time suggestedStep(const Program& program) {
  Time step = std::max<Time>(program.duration / 1000, 1);
  for (const Thread& thread : program.threads) step = std::min(step, thread.period);
  return step;
}

class DescriptionWriter {
 public:
  DescriptionWriter(FmiVersion version, const std::vector<ExportedVariable>& variables)
      : isTwo_(version == FmiVersion::Two), variables_(variables) {}

  std::string write(const Program& program, std::string_view identifier, std::string_view token) {
    line(0, R"(<?xml version="1.0" encoding="UTF-8"?>)");
    line(0, "<fmiModelDescription", attribute("fmiVersion", isTwo_ ? "2.0" : "3.0"),
         attribute("modelName", program.system), attribute(isTwo_ ? "guid" : "instantiationToken", token),
         attribute("description", program.title), attribute("generationTool", "arche-sim " ARCHE_VERSION),
         attribute("variableNamingConvention", std::ranges::all_of(variables_, isStructured) ? "structured" : "flat"),
         '>');
    line(1, "<CoSimulation", attribute("modelIdentifier", identifier),
         R"( canHandleVariableCommunicationStepSize="true")",
         isTwo_
             ? R"( canNotUseMemoryManagementFunctions="true" canGetAndSetFMUstate="true" canSerializeFMUstate="true"/>)"
             : R"( canGetAndSetFMUState="true" canSerializeFMUState="true"/>)");
    line(1, R"(<UnitDefinitions><Unit name="s"><BaseUnit s="1"/></Unit></UnitDefinitions>)");
    writeEnumerations();
    line(1, "<LogCategories>");
    for (const auto& [name, description] : kLogCategories)
      line(2, "<Category", attribute("name", name), attribute("description", description), "/>");
    line(1, "</LogCategories>");
    line(1, R"(<DefaultExperiment startTime="0")", attribute("stopTime", inSeconds(program.duration)),
         attribute("stepSize", inSeconds(suggestedStep(program))), "/>");
    line(1, "<ModelVariables>");
    for (std::size_t i = 0; i < variables_.size(); ++i) writeVariable(variables_[i], i);
    line(1, "</ModelVariables>");
    line(1, "<ModelStructure>");
    // An input shows in the outputs only after a step. At the start it may show at once.
    writeOutputs(isTwo_ ? "Outputs" : "Output", R"( dependencies="")");
    writeOutputs(isTwo_ ? "InitialUnknowns" : "InitialUnknown", "");
    line(1, "</ModelStructure>");
    line(0, "</fmiModelDescription>");
    return std::move(xml_);
  }

 private:
  using Enumeration = std::pair<std::string, std::vector<EnumerationItem>>;

  template <typename... Pieces>
  void line(std::size_t depth, const Pieces&... pieces) {
    append(xml_, std::string(2 * depth, ' '), pieces..., '\n');
  }

  void writeEnumerations() {
    // A type may not have a variable's name, or another type's.
    std::set<std::string> taken;
    for (const ExportedVariable& variable : variables_) taken.insert(variable.name);
    for (const ExportedVariable& variable : variables_) {
      if (variable.items.empty() || typeNames_.contains({variable.enumeration, variable.items})) continue;
      if (typeNames_.empty()) line(1, "<TypeDefinitions>");
      std::string name = variable.enumeration;
      while (!taken.insert(name).second) name += '_';
      typeNames_[{variable.enumeration, variable.items}] = name;
      line(2, isTwo_ ? "<SimpleType" : "<EnumerationType", attribute("name", name), isTwo_ ? "><Enumeration>" : ">");
      for (const EnumerationItem& item : variable.items)
        line(3, "<Item", attribute("name", item.name), attribute("value", item.number), "/>");
      line(2, isTwo_ ? "</Enumeration></SimpleType>" : "</EnumerationType>");
    }
    if (!typeNames_.empty()) line(1, "</TypeDefinitions>");
  }

  [[nodiscard]] std::string_view elementOf(const ExportedVariable& variable) const {
    if (!variable.items.empty()) return "Enumeration";
    return isTwo_ ? fmi2NameOf(variable.type) : nameOf(variable.type);
  }

  void writeVariable(const ExportedVariable& variable, std::size_t reference) {
    const bool isTime = variable.role == Role::Clock;
    const bool isSet = variable.isParameter() || variable.isInput();
    const char* causality = isSet ? (variable.isInput() ? "input" : "parameter") : (isTime ? "independent" : "output");
    const char* variability = variable.isParameter() ? "fixed" : (variable.isContinuous ? "continuous" : "discrete");
    const std::string common = concat(attribute("name", variable.name), attribute("valueReference", reference),
                                      attribute("description", variable.description), attribute("causality", causality),
                                      attribute("variability", variability));
    std::string typed = isTime ? attribute("unit", "s") : "";
    if (!variable.items.empty())
      typed = attribute("declaredType", typeNames_.at({variable.enumeration, variable.items}));
    const bool isString = variable.type == FmiType::String;
    const std::string start = isString ? escapeXml(variable.start.text) : startText(variable);
    if (isSet && isString && !isTwo_) return line(2, "<String", common, "><Start value=\"", start, "\"/></String>");
    if (isSet) append(typed, " start=\"", start, '"');
    isTwo_ ? line(2, "<ScalarVariable", common, "><", elementOf(variable), typed, "/></ScalarVariable>")
           : line(2, '<', elementOf(variable), common, typed, "/>");
  }

  // FMI 2.0 has a list that must not be empty, and counts its variables from 1.
  void writeOutputs(std::string_view element, std::string_view dependencies) {
    const bool hasList = isTwo_ && std::ranges::count(variables_, Role::Output, &ExportedVariable::role) > 0;
    if (hasList) line(2, '<', element, '>');
    for (std::size_t i = 0; i < variables_.size(); ++i) {
      if (variables_[i].role != Role::Output) continue;
      isTwo_ ? line(3, "<Unknown", attribute("index", i + 1), dependencies, "/>")
             : line(2, '<', element, attribute("valueReference", i), dependencies, "/>");
    }
    if (hasList) line(2, "</", element, '>');
  }

  bool isTwo_;
  const std::vector<ExportedVariable>& variables_;
  std::map<Enumeration, std::string> typeNames_;
  std::string xml_;
};

}  // namespace

std::string writeModelDescription(const Program& program, FmiVersion version, std::string_view identifier,
                                  std::string_view token, const std::vector<ExportedVariable>& variables) {
  return DescriptionWriter(version, variables).write(program, identifier, token);
}

}  // namespace arche
