// A property may read the system's params and the counters of the loops around its block.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/declarations.h"
#include "engine/compile/paths.h"
#include "engine/compile/platform/deployment.h"
#include "engine/program/fault.h"

namespace arche {

BlockReader::BlockReader(Assembly& assembly, const Deployed& deployed, const Properties& properties,
                         std::string_view what, const std::vector<std::string>& known)
    : properties_(properties), what_(what), heading_(deployed.decl->name.span), constants_(assembly.constantsIn(0)) {
  requireKnown(properties, known, what);
  for (const auto& [name, value] : deployed.counters)
    constants_.scope().locals.add({std::string(name), Value::scalar(kInt64, value)});
}

const Expr* BlockReader::find(std::string_view name) const { return findProperty(properties_, name); }

const Expr& BlockReader::require(std::string_view name, std::string_view example) const {
  if (const Expr* value = find(name)) return *value;
  throw SourceError(heading_, concat(what_, " needs its `", name, "`; add it, as in `", name, ": ", example, '`'));
}

Slot BlockReader::integerIn(const Expr& value, Slot least, Slot most, std::string_view what) {
  const Slot number = constants_.integer(value);
  if (number >= least && number <= most) return number;
  throw SourceError(value.span, concat(what, " must be from ", least, " to ", most, ", not ", number));
}

Index BlockReader::choice(const Expr& value, const std::vector<std::string>& words, std::string_view what) {
  const bool isWord = value.kind == ExprKind::Name || value.kind == ExprKind::String;
  const std::string written = isWord ? value.name.text : "";
  const auto found = std::ranges::find(words, written);
  if (found != words.end()) return static_cast<Index>(found - words.begin());
  throw SourceError(value.span, withCure(concat("this is no ", what), suggestion(written, words)));
}

std::string BlockReader::path(const Expr& value) {
  return pathText(value, [this](const Expr& index) { return constants_.integer(index); });
}

std::vector<std::pair<Index, Span>> BlockReader::parts(const Names& names, const Expr& value) {
  std::vector<std::pair<Index, Span>> found;
  for (const Expr& element : elementsOf(value)) {
    if (pathSteps(element).empty()) throw SourceError(element.span, "expected parts, as in `[door, node[2]]`");
    const std::string written = path(element);
    for (const Index part : refusingAt(element.span, [&] { return partsNamed(names, written); }))
      found.emplace_back(part, element.span);
  }
  return found;
}

std::span<const Expr> elementsOf(const Expr& value) {
  return value.kind == ExprKind::Array ? std::span(value.operands) : std::span(&value, 1);
}

}  // namespace arche
