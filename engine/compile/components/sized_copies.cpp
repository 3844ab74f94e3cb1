// A copy is one more component of the Program, with the same declaration, so nothing after this needs to know of it.
#include "engine/compile/components/sized_copies.h"

#include <algorithm>

#include "engine/base/limits.h"
#include "engine/compile/components/components.h"
#include "engine/compile/declarations.h"

namespace arche {
namespace {

constexpr std::size_t kMostCopies = 1'000;

bool readsParam(const ComponentDecl& component, const Expr& expr) {
  const auto isRead = [&](const VariableDecl& next) {
    return next.kind == VariableKind::Param && expr.isName(next.name.text);
  };
  if (expr.kind == ExprKind::Name) return std::ranges::any_of(component.variables, isRead);
  return std::ranges::any_of(expr.operands, [&](const Expr& operand) { return readsParam(component, operand); });
}

// Each param stands as a local. One whose default has an error is left without a value.
Constants defaultsOf(Unit& unit, const ComponentDecl& component) {
  Constants defaults(unit);
  for (const VariableDecl& param : component.variables) {
    if (param.kind != VariableKind::Param) continue;
    Value value;
    unit.diagnostics.attempt([&] {
      const VariableDecl& first = param.original == nullptr ? param : *param.original;
      const Index type = first.type ? resolveType(unit, *first.type) : defaults.evaluate(*first.value, kNone).type;
      value = Value::constant(
          type, param.value ? defaults.evaluate(*param.value, type).slots : std::vector<Slot>(unit.type(type).size));
    });
    defaults.scope().locals.add({param.name.text, std::move(value), param.name.span});
  }
  return defaults;
}

}  // namespace

const TypeExpr* typeSizedByParams(const ComponentDecl& component, const VariableDecl& variable) {
  const std::optional<TypeExpr>& type =
      variable.type || variable.original == nullptr ? variable.type : variable.original->type;
  if (variable.kind != VariableKind::Quantity || !type) return nullptr;
  const auto reads = [&](const Expr& length) { return readsParam(component, length); };
  return std::ranges::any_of(type->lengths, reads) ? &*type : nullptr;
}

Index typeAtDefaults(Unit& unit, const ComponentDecl& component, const TypeExpr& written) {
  if (component.kind == ComponentKind::System) {
    throw SourceError(
        written.lengths[0].span,
        "the length of a system's own quantity cannot read a param; use a `const`, or move it to a component");
  }
  // A param with no default is 0, which is wrong only in a part that leaves it so.
  Constants defaults = defaultsOf(unit, component);
  return resolveType(unit, written, [&](const Expr& length) { return std::max<Slot>(defaults.integer(length), 1); });
}

Index componentSizedFor(Unit& unit, const ComponentInfo& declared, Constants& values, const Name& part) {
  const auto lengthOf = [&](const Expr& written) {
    const Slot length = values.integer(written);
    if (length >= 1 && length <= limits::kValueSlots) return length;
    throw SourceError(written.span, concat("in `", part.text, "` this length is ", length,
                                           "; set its params so that it is from 1 to ", limits::kValueSlots));
  };
  std::map<const VariableDecl*, Index> types;
  std::vector<Index> key{declared.index};
  bool differs = false;
  for (const auto& [variable, written] : declared.sizedByParams) {
    key.push_back(resolveType(unit, *written, lengthOf));
    types.emplace(declared.variables[variable], key.back());
    differs = differs || key.back() != unit.component(declared).variables[variable].type;
  }
  if (!differs) return declared.index;

  const auto [entry, isNew] = unit.sizedCopies.try_emplace(std::move(key), sizeOf(unit.components));
  if (!isNew) return entry->second;
  if (unit.sizedCopies.size() > kMostCopies) {
    unit.diagnostics.fatal(part.span, concat("with this, parts ask for more than ", kMostCopies,
                                             " different sets of array lengths; that is the limit"));
  }
  ComponentInfo& copy = unit.components.emplace_back(ComponentInfo{declared.decl, entry->second, declared.row});
  copy.sizedTypes = std::move(types);
  compileCopy(unit, copy);
  return copy.index;
}

}  // namespace arche
