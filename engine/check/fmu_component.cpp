#include "engine/check/fmu_component.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/base/text.h"
#include "engine/syntax/lexer.h"

namespace arche {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }

// FMI's `body.r[1,2]` as a model writes it, `body.r[1][2]`. Empty when it is no such path.
std::string asPath(std::string_view name) {
  std::string path;
  for (char mark = '.';;) {
    const std::string_view word = name.substr(0, nameLength(name));
    const bool isIndex = mark != '.';
    const bool isNumber =
        std::ranges::all_of(word, isDigit) && word.size() < 10 && (word == "0" || !word.starts_with('0'));
    if (word.empty() || (isIndex ? !isNumber : isDigit(word[0]))) return "";
    append(path, isIndex ? "[" : (path.empty() ? "" : "."), word, isIndex ? "]" : "");
    name.remove_prefix(word.size());
    const bool closes = isIndex && name.starts_with(']');
    if (closes) name.remove_prefix(1);
    const bool isOpen = isIndex && !closes;
    if (name.empty()) return isOpen ? "" : path;
    mark = name[0];
    if (isOpen ? mark != ',' : mark != '.' && mark != '[') return "";
    name.remove_prefix(1);
  }
}

// `der(x)` is `der_x`.
std::string asWord(std::string_view name) {
  std::string word;
  while (!name.empty()) {
    const std::size_t length = nameLength(name);
    if (length > 0) append(word, word.empty() && !isDigit(name[0]) ? "" : "_", name.substr(0, length));
    name.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return word.empty() ? "_" : word;
}

// No member may have another's name, or one that starts a path to another.
std::vector<std::string> memberNames(const std::vector<FmuVariable>& variables) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  // A name that needs no change is never the one to give way.
  for (const FmuVariable& variable : variables) {
    std::string& path = names.emplace_back(asPath(variable.name));
    for (std::size_t at = 0; (at = path.find_first_of(".[", at + 1)) != std::string::npos;)
      taken.insert(path.substr(0, at));
  }
  for (std::string& name : names) {
    if (!taken.insert(name).second) name.clear();
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!names[i].empty()) continue;
    names[i] = asWord(variables[i].name);
    while (!taken.insert(names[i]).second) append(names[i], '_', i);
  }
  return names;
}

std::string stringLiteral(std::string_view text) {
  std::string literal;
  appendJsonString(literal, text);
  return literal;
}

std::string startText(const FmuVariable& parameter, std::size_t element) {
  const Slot value = parameter.start[element];
  if (parameter.type == FmiType::String) return stringLiteral(parameter.startTexts[element]);
  if (parameter.type == FmiType::Boolean) return value != 0 ? "true" : "false";
  if (isFloat(parameter.type)) return floatText(asFloat(value));
  return parameter.type == FmiType::UInt64 ? concat(static_cast<std::uint64_t>(value)) : concat(value);
}

std::string subscripts(const std::vector<Index>& indices) {
  std::string text;
  for (const Index index : indices) append(text, '[', index, ']');
  return text;
}

// Counts in row-major order, and gives how many of the indices went back to 0.
std::size_t nextElement(std::vector<Index>& indices, const std::vector<Index>& dimensions) {
  std::size_t wrapped = 0;
  for (; wrapped < indices.size(); ++wrapped) {
    const std::size_t i = indices.size() - 1 - wrapped;
    indices[i] = (indices[i] + 1) % dimensions[i];
    if (indices[i] != 0) break;
  }
  return wrapped;
}

std::string titleOf(const FmuVariable& variable) {
  const std::string title =
      variable.unit.empty() ? variable.description : concat(variable.description, " [", variable.unit, ']');
  return title.empty() ? "" : ' ' + stringLiteral(shortened(std::string(trimmed(title))));
}

void appendParam(std::string& text, const FmuVariable& parameter, const std::string& name) {
  std::string type(parameter.type == FmiType::Boolean ? "bool" : nameOf(parameter.type));
  std::ranges::transform(type, type.begin(), [](char c) { return static_cast<char>(std::tolower(c)); });
  append(text, "  param ", name, titleOf(parameter), ": ", type, subscripts(parameter.dimensions), " = ");
  std::vector<Index> indices(parameter.dimensions.size());
  std::size_t brackets = indices.size();
  for (std::size_t i = 0; i < parameter.start.size(); ++i) {
    append(text, i > 0 ? ", " : "", std::string(brackets, '['), startText(parameter, i));
    brackets = nextElement(indices, parameter.dimensions);
    text.append(brackets, ']');
  }
  text += '\n';
}

// A signal is one number, so an array has one for each element.
void appendSignals(std::string& text, const FmuVariable& variable, const std::string& name) {
  std::vector<Index> indices(variable.dimensions.size());
  for (const Slot start : variable.start) {
    append(text, variable.causality == Causality::Input ? "  in " : "  out ", name, subscripts(indices),
           titleOf(variable), ": signal = ", floatText(signalOf(variable.type, start)), '\n');
    nextElement(indices, variable.dimensions);
  }
}

}  // namespace

std::string floatText(double number) {
  if (std::isnan(number)) return "sqrt(-1.0)";
  if (std::isinf(number)) return number > 0 ? "exp(1000.0)" : "-exp(1000.0)";
  const std::string text = concat(std::signbit(number) ? "-" : "", std::fabs(number));
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string componentText(const FmuDescription& fmu) {
  std::string text = concat("component Fmu ", stringLiteral(shortened(fmu.description)), " {\n");
  const std::vector<std::string> names = memberNames(fmu.variables);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const FmuVariable& variable = fmu.variables[i];
    (variable.causality == Causality::Parameter ? appendParam : appendSignals)(text, variable, names[i]);
  }
  return text + "}\n";
}

}  // namespace arche
