// A copy is one more component of the Program, with the same declaration, so nothing after this needs to know of it.
#include "engine/compile/components/sized_copies.h"

#include <algorithm>
#include <functional>

#include "engine/base/limits.h"
#include "engine/compile/components/components.h"
#include "engine/compile/declarations.h"

namespace arche {
namespace {

constexpr std::size_t kMostCopies = 1'000;

bool hasName(const Expr& expr, const std::function<bool(const Name&)>& isWanted) {
  if (expr.kind == ExprKind::Name) return isWanted(expr.name);
  if (expr.kind == ExprKind::Member && expr.operands[0].isName("self")) return isWanted(expr.name);
  return std::ranges::any_of(expr.operands, [&](const Expr& operand) { return hasName(operand, isWanted); });
}

bool readsParam(const Unit& unit, const ComponentDecl& component, const Expr& expr, Namesake namesake) {
  return hasName(expr, [&](const Name& name) {
    const auto isIt = [&](const VariableDecl& next) {
      return next.kind == VariableKind::Param && next.name.text == name.text;
    };
    return std::ranges::any_of(component.variables, isIt) &&
           (namesake == Namesake::IsParam || unit.declared.find(Namespace::Constant, name) == kNone);
  });
}

bool readsParam(const Unit& unit, const ComponentDecl& component, const TypeExpr& type) {
  const auto reads = [&](const Expr& length) { return readsParam(unit, component, length, Namesake::IsConstant); };
  return std::ranges::any_of(type.lengths, reads) ||
         (type.capacity && (reads(*type.capacity) || readsParam(unit, component, type.element[0])));
}

std::pair<Index, Index> placeKeyOf(const Expr& length) { return {length.span.file, length.span.begin}; }

// A param with no default is 0, which is wrong only in a part that leaves it so.
Slot lengthAt(Constants& defaults, const Expr& written) { return std::max<Slot>(defaults.integer(written), 1); }

// Each param stands as a local. One whose default has an error is left without a value.
Constants defaultsOf(Unit& unit, const ComponentDecl& component) {
  Constants defaults(unit);
  for (const VariableDecl& param : component.variables) {
    if (param.kind != VariableKind::Param) continue;
    Value value;
    unit.diagnostics.attempt([&] {
      const VariableDecl& first = param.original == nullptr ? param : *param.original;
      const auto lengthOf = [&](const Expr& length) {
        return readsParam(unit, component, length, Namesake::IsConstant) ? lengthAt(defaults, length)
                                                                         : Constants(unit).integer(length);
      };
      const Index type =
          first.type ? resolveType(unit, *first.type, lengthOf) : defaults.evaluate(*first.value, kNone).type;
      value = Value::constant(
          type, param.value ? defaults.evaluate(*param.value, type).slots : std::vector<Slot>(unit.type(type).size));
    });
    defaults.scope().locals.add({param.name.text, std::move(value), param.name.span});
  }
  return defaults;
}

}  // namespace

Slot lengthIn(Unit& unit, ComponentInfo& component, const Expr& written, Namesake namesake) {
  if (!readsParam(unit, *component.decl, written, namesake)) {
    const bool seesVariables = namesake == Namesake::IsParam;
    return Constants(unit, {.component = seesVariables ? &component : nullptr}).integer(written);
  }
  if (const auto known = component.lengths.find(placeKeyOf(written)); known != component.lengths.end())
    return known->second;
  if (component.decl->kind == ComponentKind::System) {
    throw SourceError(written.span,
                      "a length in the system itself cannot read a param; use a `const`, or move it to a component");
  }
  Constants defaults = defaultsOf(unit, *component.decl);
  const Slot length = lengthAt(defaults, written);
  component.sizes.push_back(written);
  return component.lengths[placeKeyOf(written)] = length;
}

Index typeIn(Unit& unit, ComponentInfo& component, const TypeExpr& written, Namesake namesake) {
  return resolveType(unit, written, [&](const Expr& length) {
    const bool readsIt = readsParam(unit, *component.decl, length, namesake);
    return lengthIn(unit, component, length, readsIt ? namesake : Namesake::IsConstant);
  });
}

bool followsSizes(const Unit& unit, const ComponentInfo& component, const VariableDecl& param) {
  if (param.kind != VariableKind::Param) return false;
  const std::optional<TypeExpr>& type = param.original == nullptr ? param.type : param.original->type;
  if (type && readsParam(unit, *component.decl, *type)) return true;
  return param.value && hasName(*param.value, [&](const Name& name) {
           const Member* read = component.member(name.text);
           return read != nullptr && read->kind == Member::Kind::Variable && component.followsSizes[read->index];
         });
}

Index componentSizedFor(Unit& unit, const ComponentInfo& declared, Constants& values, const Name& part) {
  std::map<std::pair<Index, Index>, Slot> lengths;
  std::vector<Slot> key{declared.index};
  for (const Expr& written : declared.sizes) {
    const Slot length = key.emplace_back(values.integer(written));
    if (length < 1 || length > limits::kValueSlots) {
      throw SourceError(written.span, concat("in `", part.text, "` this length is ", length,
                                             "; set its params so that it is from 1 to ", limits::kValueSlots));
    }
    lengths.emplace(placeKeyOf(written), length);
  }
  if (lengths == declared.lengths) return declared.index;

  const auto [entry, isNew] = unit.sizedCopies.try_emplace(std::move(key), sizeOf(unit.components));
  if (!isNew) return entry->second;
  if (unit.sizedCopies.size() > kMostCopies) {
    unit.diagnostics.fatal(part.span, concat("with this, parts ask for more than ", kMostCopies,
                                             " different sets of array lengths; that is the limit"));
  }
  ComponentInfo& copy = unit.components.emplace_back(ComponentInfo{declared.decl, entry->second, declared.row});
  copy.lengths = std::move(lengths);
  compileCopy(unit, copy);
  return copy.index;
}

}  // namespace arche
