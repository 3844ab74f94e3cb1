// A path is followed step by step, and each index that is not a constant multiplies the names so far.
#include "engine/compile/plans/targets.h"

#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/paths.h"
#include "engine/program/fault.h"

namespace arche {

bool mentions(const Expr& expr, const std::vector<std::string>& names) {
  if (expr.kind == ExprKind::Name) return std::ranges::count(names, expr.name.text) > 0;
  return std::ranges::any_of(expr.operands, [&](const Expr& operand) { return mentions(operand, names); });
}

std::optional<Index> TargetFinder::countOf(const std::string& name) const {
  const std::string first = name + "[0]";
  if (names_.findPart(first) != kNone) return sizeOf(partsNamed(names_, name));
  const std::size_t dot = name.rfind('.');
  const Index owner = dot == std::string::npos ? 0 : names_.findPart(std::string_view(name).substr(0, dot));
  if (owner == kNone) return std::nullopt;
  const Member* member = unit_.components[unit_.program.parts[owner].component].member(name.substr(dot + 1));
  if (member == nullptr || member->kind == Member::Kind::Variable) return std::nullopt;
  if (member->kind == Member::Kind::Part)
    return names_.findPart(name) == kNone ? std::optional<Index>(0) : std::nullopt;
  try {
    return unit_.program.definitionOf(names_.port(first)).length;
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

const Type* TargetFinder::typeOf(const std::string& name) const {
  try {
    const Index type = names_.probe(name).type;
    return type == kNone ? nullptr : &unit_.type(type);
  } catch (const Refusal&) {
    return nullptr;
  }
}

std::optional<Slot> TargetFinder::constantIndex(const Expr& index, const std::vector<std::string>& counters) const {
  if (mentions(index, counters)) return std::nullopt;
  try {
    const Slot value = pythonConstant(unit_, index, kInt64);
    return value < 0 ? std::nullopt : std::optional(value);
  } catch (const SourceError&) {
    return std::nullopt;
  }
}

std::optional<Targets> TargetFinder::find(const Expr& path, ArraysOfValues arrays,
                                          const std::vector<std::string>& counters) const {
  const std::vector<const Expr*> steps = pathSteps(path);
  if (steps.empty()) throw SourceError(path.span, "expected a name such as part.name");
  Targets targets{{}, {unit_.program.parts[owner_].path}};
  for (const Expr* step : steps) {
    std::vector<std::string>& names = targets.names;
    if (step->kind != ExprKind::Element) {
      for (std::string& name : names) name = joinPath(name, step->name.text);
      continue;
    }
    // A list's elements move, so the whole list is read and then indexed.
    const Expr& index = step->operands[1];
    const std::optional<Slot> constant = constantIndex(index, counters);
    const bool isOfParts = names_.findPart(names[0] + "[0]") != kNone;
    const Type* type = isOfParts ? nullptr : typeOf(names[0]);
    if (type != nullptr && arrays == ArraysOfValues::StopIt && (type->kind == TypeKind::List || !constant))
      return std::nullopt;
    if (constant) {
      for (std::string& name : names) append(name, '[', *constant, ']');
      continue;
    }

    const auto lengthOf = [&](const std::string& name) {
      const Type* held = type == nullptr ? nullptr : typeOf(name);
      return held != nullptr ? std::optional(held->length) : countOf(name);
    };
    const Index length = lengthOf(names[0]).value_or(1);
    if (length == 0) throw SourceError(step->span, concat('`', names[0], "` has no elements to read"));
    if (std::uint64_t{length} * names.size() > limits::kCaseLines)
      throw SourceError(step->span,
                        concat("this may name more than ", limits::kCaseLines, " things; that is the limit"));
    std::vector<std::string> elements;
    for (const std::string& name : names) {
      if (lengthOf(name).value_or(1) != length)
        throw SourceError(index.span, concat('`', name, "` and `", names[0], "` differ in length; use constants here"));
      for (Index i = 0; i < length; ++i) elements.push_back(concat(name, '[', i, ']'));
    }
    names = std::move(elements);
    targets.dimensions.push_back({&index, length});
  }
  return targets;
}

}  // namespace arche
