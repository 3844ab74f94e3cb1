// The top-level declarations: types, messages and constants. Each lookup throws a SourceError when it fails.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/base/text.h"
#include "engine/compile/unit.h"

namespace arche {

// Runs `work` once, and turns a declaration that needs itself into an error.
template <typename Work>
void resolveOnce(Unit& unit, Resolution& resolution, const Name& use, Work work) {
  if (resolution == Resolution::UnderWay) {
    throw SourceError(use.span, concat('`', use.text, "` is defined in terms of itself; break the cycle"));
  }
  if (resolution == Resolution::Pending) {
    constexpr Index kLevels = 4;
    const Unit::Deeper deeper(unit, use.span, kLevels);
    resolution = Resolution::UnderWay;
    resolution = unit.diagnostics.attempt(work) ? Resolution::Done : Resolution::Failed;
  }
  if (resolution == Resolution::Failed) throw SourceError::alreadyReported();
}

// Gives the unit a row for each declaration, then works out each type, constant and table.
void resolveDeclarations(Unit& unit);

Index resolveType(Unit& unit, const TypeExpr& written);
Index resolveType(Unit& unit, const TypeExpr& written, const std::function<Slot(const Expr&)>& lengthOf);
// An enum, a record or a message by name, or kNone.
Index findDeclaredType(Unit& unit, const Name& name);
Index findEnum(Unit& unit, const Name& name);
Index resolveMessage(Unit& unit, const Name& name);
// Null when there is none of that name.
const Constant* findConstant(Unit& unit, const Name& name);

// Throws at the first property that is not among `known`.
void requireKnown(const Properties& properties, const std::vector<std::string>& known, std::string_view owner);
const Expr* findProperty(const Properties& properties, std::string_view name);

}  // namespace arche
