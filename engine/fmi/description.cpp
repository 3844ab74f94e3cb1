// The two versions differ mainly in where a variable's type stands: FMI 2.0 has it in an element inside
// `ScalarVariable`, and FMI 3.0 names the variable's own element after it.
#include "engine/fmi/description.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <span>

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace arche {
namespace {

// An element, and then all that is inside it.
using XmlTree = std::span<const XmlElement>;

std::vector<XmlTree> childrenOf(XmlTree tree, std::string_view name = "") {
  std::vector<XmlTree> children;
  for (std::size_t first = 1, end = 2; first < tree.size(); first = end++) {
    while (end < tree.size() && tree[end].depth > tree[first].depth) ++end;
    if (name.empty() || tree[first].name == name) children.push_back(tree.subspan(first, end - first));
  }
  return children;
}

std::vector<std::string> wordsIn(std::string_view list) {
  std::vector<std::string> words;
  while (!(list = trimmed(list)).empty()) {
    words.emplace_back(list.substr(0, list.find_first_of(" \t\n")));
    list.remove_prefix(words.back().size());
  }
  return words;
}

template <typename Integer>
std::optional<Slot> integerIn(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Integer number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return static_cast<Slot>(number);
}

std::optional<Slot> valueIn(const std::string& text, FmiType type) {
  if (isFloat(type)) {
    char* end = nullptr;
    const double number = type == FmiType::Float32 ? std::strtof(text.c_str(), &end) : std::strtod(text.c_str(), &end);
    return text.empty() || *end != '\0' ? std::nullopt : std::optional(canonicalSlot(number));
  }
  if (type == FmiType::Boolean) {
    const bool isTrue = text == "true" || text == "1";
    return isTrue || text == "false" || text == "0" ? std::optional<Slot>(isTrue) : std::nullopt;
  }
  // In the order of FmiType.
  constexpr std::array kReaders{integerIn<std::int8_t>,   integerIn<std::uint8_t>, integerIn<std::int16_t>,
                                integerIn<std::uint16_t>, integerIn<std::int32_t>, integerIn<std::uint32_t>,
                                integerIn<std::int64_t>,  integerIn<std::uint64_t>};
  return kReaders[static_cast<std::size_t>(type) - static_cast<std::size_t>(FmiType::Int8)](text);
}

// `owner` names the element for the user.
Slot requireValue(std::string_view text, FmiType type, std::string_view owner, std::string_view attribute) {
  if (const std::optional<Slot> value = valueIn(std::string(trimmed(text)), type)) return *value;
  throw malformedDescription(concat("the ", attribute, " of ", shortened(std::string(owner)), ", \"",
                                    shortened(std::string(text)), "\", is no ", nameOf(type)));
}

FmiVersion versionOf(const XmlElement& root) {
  if (root.name != "fmiModelDescription") throw malformedDescription("its root is no fmiModelDescription");
  const std::string_view version = root.attribute("fmiVersion");
  if (version == "2.0" || version.starts_with("2.0.")) return FmiVersion::Two;
  // A later minor version is compatible. The drafts, such as 3.0-beta.2, were not.
  if (version.starts_with("3.") && version.find('-') == std::string_view::npos) return FmiVersion::Three;
  throw Refusal(concat("it is of FMI version \"", shortened(std::string(version)), "\"; export it for FMI 2.0 or 3.0"));
}

std::string identifierOf(XmlTree root) {
  const std::vector<XmlTree> interfaces = childrenOf(root, "CoSimulation");
  if (interfaces.empty()) throw Refusal("it is not for co-simulation; export it for Co-Simulation, with its solver");
  const std::string_view identifier = interfaces[0][0].attribute("modelIdentifier");
  // It becomes part of a path.
  if (identifier.empty() || identifier.find_first_of("/\\") != std::string_view::npos)
    throw malformedDescription("its modelIdentifier is no name");
  return std::string(identifier);
}

class VariableReader {
 public:
  VariableReader(FmiVersion version, XmlTree list) : version_(version), trees_(childrenOf(list)) {
    for (const XmlTree tree : trees_) {
      if (tree[0].name == "UInt64") sizes_.emplace(tree[0].attribute("valueReference"), tree[0].attribute("start"));
    }
  }

  std::vector<FmuVariable> read() {
    for (const XmlTree tree : trees_) add(tree);
    std::ranges::stable_sort(variables_, {}, &FmuVariable::causality);
    return std::move(variables_);
  }

 private:
  static std::optional<Causality> causalityOf(const XmlElement& element) {
    const std::string_view causality = element.attribute("causality");
    if (causality == "output") return Causality::Output;
    if (causality == "input") return Causality::Input;
    return causality == "parameter" ? std::optional(Causality::Parameter) : std::nullopt;
  }

  [[nodiscard]] std::optional<FmiType> typeOf(const XmlElement& typed) const {
    if (typed.name == "Real") return FmiType::Float64;
    if (typed.name == "Integer") return FmiType::Int32;
    if (typed.name == "Enumeration") return version_ == FmiVersion::Two ? FmiType::Int32 : FmiType::Int64;
    const auto* const found = std::ranges::find(kFmiTypeNames, typed.name);
    if (found == kFmiTypeNames.end()) return std::nullopt;
    return static_cast<FmiType>(found - kFmiTypeNames.begin());
  }

  void add(XmlTree tree) {
    const XmlElement& element = tree[0];
    const XmlElement& typed = version_ == FmiVersion::Two && tree.size() > 1 ? tree[1] : element;
    const std::optional<Causality> causality = causalityOf(element);
    const std::optional<FmiType> type = typeOf(typed);
    if (!causality || !type || !element.attribute("clocks").empty()) return;
    if (type == FmiType::String && causality != Causality::Parameter) return;

    FmuVariable variable{std::string(element.attribute("name")), std::string(element.attribute("description")),
                         std::string(typed.attribute("unit")), *causality, *type};
    variable.valueReference = static_cast<std::uint32_t>(
        requireValue(element.attribute("valueReference"), FmiType::UInt32, variable.name, "valueReference"));
    const std::string_view initial = element.attribute("initial");
    variable.takesStart = element.attribute("variability") != "constant" &&
                          (causality != Causality::Output || initial == "exact" || initial == "approx");
    readDimensions(tree, variable);
    if (variable.start.empty()) return;
    readStart(tree, typed, variable);
    variables_.push_back(std::move(variable));
  }

  // One that a structural parameter sets has that parameter's start value.
  void readDimensions(XmlTree tree, FmuVariable& variable) {
    std::uint64_t count = 1;
    for (const XmlTree dimension : childrenOf(tree, "Dimension")) {
      const auto set = sizes_.find(dimension[0].attribute("valueReference"));
      const std::string_view text = dimension[0].attribute("start", set == sizes_.end() ? "" : set->second);
      variable.dimensions.push_back(
          static_cast<Index>(requireValue(text, FmiType::UInt32, variable.name, "Dimension")));
      count = std::min<std::uint64_t>(count * variable.dimensions.back(), limits::kFmuValues + 1);
    }
    if (variable.dimensions.size() > limits::kFmuDimensions)
      throw Refusal(concat(shortened(variable.name), " has more than ", limits::kFmuDimensions,
                           " dimensions; that is the limit"));
    valueCount_ += count;
    if (valueCount_ > limits::kFmuValues) {
      throw Refusal(concat("its inputs, outputs and parameters hold more than ", limits::kFmuValues,
                           " values; export it with fewer"));
    }
    variable.start.resize(count);
  }

  static void readStart(XmlTree tree, const XmlElement& typed, FmuVariable& variable) {
    const bool isString = variable.type == FmiType::String;
    std::vector<std::string> texts = isString ? std::vector<std::string>() : wordsIn(typed.attribute("start"));
    if (isString && typed.attributes.contains("start")) texts.emplace_back(typed.attribute("start"));
    for (const XmlTree start : childrenOf(tree, "Start")) texts.emplace_back(start[0].attribute("value"));
    // One value serves for all elements.
    if (texts.size() <= 1)
      texts.resize(variable.start.size(), texts.empty() ? (isString ? "" : "0") : std::string(texts[0]));
    if (texts.size() != variable.start.size()) {
      throw malformedDescription(concat(shortened(variable.name), " has ", texts.size(), " start values for ",
                                        counted(std::ssize(variable.start), "element")));
    }
    if (isString) return void(variable.startTexts = std::move(texts));
    for (std::size_t i = 0; i < texts.size(); ++i)
      variable.start[i] = requireValue(texts[i], variable.type, variable.name, "start");
  }

  FmiVersion version_;
  std::vector<XmlTree> trees_;
  std::map<std::string_view, std::string_view> sizes_;  // the start values of those that may be one, by reference
  std::vector<FmuVariable> variables_;
  std::uint64_t valueCount_ = 0;
};

}  // namespace

FmuDescription describeFmu(const std::vector<XmlElement>& elements) {
  const XmlElement& root = elements.at(0);
  FmuDescription fmu{versionOf(root), std::string(root.attribute("description")), identifierOf(elements)};
  fmu.token = root.attribute(fmu.version == FmiVersion::Two ? "guid" : "instantiationToken");
  for (const XmlTree experiment : childrenOf(elements, "DefaultExperiment")) {
    const auto number = [&](std::string_view key) {
      return asFloat(requireValue(experiment[0].attribute(key, "0"), FmiType::Float64, "DefaultExperiment", key));
    };
    fmu.stepSize = number("stepSize");
    fmu.tolerance = number("tolerance");
  }
  for (const XmlTree list : childrenOf(elements, "LogCategories")) {
    for (const XmlTree category : childrenOf(list)) {
      const std::string_view name = category[0].attribute("name");
      if (name.starts_with("logStatus")) fmu.statusCategories.emplace_back(name);
    }
  }
  const std::vector<XmlTree> lists = childrenOf(elements, "ModelVariables");
  if (!lists.empty()) fmu.variables = VariableReader(fmu.version, lists[0]).read();
  return fmu;
}

std::optional<Slot> integerOf(FmiType type, double number) {
  // They come in pairs of one width, the signed one first.
  const int position = static_cast<int>(type) - static_cast<int>(FmiType::Int8);
  const bool isSigned = position % 2 == 0;
  const double end = std::ldexp(1, (8 << position / 2) - (isSigned ? 1 : 0));
  if (!(number >= (isSigned ? -end : 0) && number < end) || number != std::floor(number)) return std::nullopt;
  return isSigned ? static_cast<Slot>(number) : static_cast<Slot>(static_cast<std::uint64_t>(number));
}

double signalOf(FmiType type, Slot value) {
  if (isFloat(type)) return asFloat(value);
  return type == FmiType::UInt64 ? static_cast<double>(static_cast<std::uint64_t>(value)) : static_cast<double>(value);
}

}  // namespace arche
