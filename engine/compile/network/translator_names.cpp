// What a name in an equation means: an unknown, a number that is fixed for the run, or an input that may change.
#include "engine/base/text.h"
#include "engine/compile/code/slips.h"
#include "engine/compile/declarations.h"
#include "engine/compile/network/translator.h"
#include "engine/compile/wiring_index.h"
#include "engine/program/names.h"
#include "engine/vm/actuator.h"

namespace arche {

// The rest of a path as text, such as `.pose.x` or `[2]`.
std::string Translator::suffixOf(std::span<const Expr* const> steps) {
  std::string suffix;
  for (const Expr* step : steps) {
    if (step->kind != ExprKind::Element) {
      append(suffix, '.', step->name.text);
    } else {
      append(suffix, '[', assembly_ == nullptr ? 0 : constants_.integer(step->operands[1]), ']');
    }
  }
  return suffix;
}

Node Translator::named(const Expr& expr, bool isWhole) {
  const std::vector<const Expr*> all = pathSteps(expr);
  const bool isCounter = !all.empty() && constants_.scope().locals.find(all[0]->name.text) != nullptr;
  const Member* own = all.empty() || isCounter ? nullptr : info_.member(all[0]->name.text);
  if (own == nullptr && expr.isName("time") && !isCounter) return Graph::kTime;
  // A constant's index may be a param or a counter, which have no value while the equation is only checked.
  if (own == nullptr && assembly_ == nullptr && (isWhole || expr.kind != ExprKind::Name) &&
      findConstant(unit_, all.empty() ? expr.name : all[0]->name) != nullptr)
    return placeholder();
  if (own == nullptr && isWhole) {
    const Constant whole = constants_.evaluate(expr, kNone);
    const Index type = unit_.innermostType(whole.type);
    requireScalar(type, expr.span);
    std::vector<Term> terms;
    terms.reserve(whole.slots.size());
    for (const Slot slot : whole.slots) terms.push_back({numberNode(type, slot), 1});
    return graph_.sum(terms);
  }
  if (own == nullptr) return constant(expr);
  indexPath(unit_, info_, expr);
  if (own->kind == Member::Kind::Broken) throw SourceError::alreadyReported();

  // Without a system, inner parts do not exist yet, and the equation is only being checked.
  const bool isInner = own->kind == Member::Kind::Part || own->kind == Member::Kind::Delegation;
  if (assembly_ == nullptr && isInner) return placeholder();

  // Follow the path to the part that owns the name. It ends at an actuator's output or at a variable.
  std::span<const Expr* const> steps = all;
  const Index part = isInner ? followParts(*assembly_, part_, constants_, steps) : part_;
  ComponentInfo& owner = isInner ? assembly_->infoOf(part) : info_;
  const auto indexOf = [&](const Expr& index) { return constants_.integer(index); };
  const std::string name = steps.empty() ? "" : takeMemberName(owner, indexOf, steps).text;
  const Member* member = owner.member(name);
  if (member != nullptr && member->kind == Member::Kind::Port)
    return output(part, owner, member->index, steps, expr.span);
  if (member != nullptr && member->kind == Member::Kind::PhysicalPort && !steps.empty()) {
    member = owner.member(joinPath(name, steps[0]->name.text));
    steps = steps.subspan(1);
  }
  if (member != nullptr && member->kind == Member::Kind::Variable)
    return variable(part, owner, member->index, steps, expr.span, isWhole);
  const std::string_view written = unit_.sources.text(expr.span);
  throw SourceError(expr.span,
                    withCure(concat('`', written, "` is not a quantity, a signal, or a port's potential or flow"),
                             suggestion(written, owner.memberNames({Member::Kind::Variable}))));
}

Node Translator::variable(Index part, ComponentInfo& owner, Index index, std::span<const Expr* const> rest,
                          const Span& span, bool isWhole) {
  // Find the one number that the path names inside the variable.
  const Variable& declared = unit_.component(owner).variables[index];
  const std::string suffix = suffixOf(rest);
  Index type = declared.type;
  Index slot = declared.offset;
  try {
    descend(unit_.program, type, slot, suffix, declared.name + suffix);
  } catch (const Refusal& refusal) {
    throw SourceError(span, refusal.what());
  }
  const Index count = unit_.type(type).size;
  if (isWhole) type = unit_.innermostType(type);
  requireScalar(type, span);
  warnOfSlip(unit_, {.slip = slipKeptByName(unit_, owner.variables[index])});

  // While the component is being checked, note the vars that equations read, so that stores to them wake the network.
  if (assembly_ == nullptr) {
    if (declared.kind == VariableKind::Var) owner.feedsNetwork[index] = true;
    if (isUnderDer_ && declared.kind == VariableKind::Quantity) owner.isUnderDer[index] = true;
    return placeholder();
  }
  if (declared.kind == VariableKind::Var && !owner.feedsNetwork[index])
    throw SourceError(span, "a part's vars are its own; give it an `out y: signal` that carries this one");
  if (!isWhole) return number(part, owner, index, slot, type, suffix);
  std::vector<Term> terms;
  for (Index i = 0; i < count; ++i) {
    countTurn(span);
    terms.push_back({number(part, owner, index, slot + i, type, concat(suffix, '[', i, ']')), 1});
  }
  return graph_.sum(terms);
}

Node Translator::number(Index part, const ComponentInfo& owner, Index index, Index slot, Index type,
                        const std::string& suffix) {
  const Variable& declared = unit_.component(owner).variables[index];
  const Part& instance = unit_.program.parts[part];
  slot += instance.data;
  unit_.firstValuesRead.emplace(instance.data, index);
  if (const auto found = equations_.unknownAtSlot.find(slot); found != equations_.unknownAtSlot.end())
    return graph_.unknown(found->second);
  if (declared.kind == VariableKind::Param && !owner.variables[index]->isSource)
    return numberNode(type, unit_.program.data[slot]);
  const Node input = equations_.input(
      equations_.addInput({kOnData, part, joinPath(instance.path, declared.name + suffix), slot, type}));
  return type == kDuration ? graph_.divide(input, graph_.constant(kSecond)) : input;
}

Node Translator::output(Index part, const ComponentInfo& owner, Index portIndex, std::span<const Expr* const> rest,
                        const Span& span) {
  const PortDefinition& port = unit_.component(owner).ports[portIndex];
  const bool isIndexed = port.isArray && !rest.empty() && rest[0]->kind == ExprKind::Element;
  const Slot element = isIndexed && assembly_ != nullptr ? constants_.integer(rest[0]->operands[1]) : 0;
  const std::string field = suffixOf(rest.subspan(isIndexed ? 1 : 0));
  for (const PortMessage& portMessage : port.receives) {
    for (const DeviceNumber& number : portMessage.numbers) {
      if (isIndexed != port.isArray || element < 0 || element >= port.length ||
          field != concat('.', number.name, ".output"))
        continue;
      if (assembly_ == nullptr) return placeholder();
      const Port& instance =
          unit_.program.ports[unit_.program.parts[part].firstPort + port.firstPort + static_cast<Index>(element)];
      const Index slot = instance.data + number.inPort;
      const std::uint8_t dependence = Drive::load(&unit_.program.data[slot]).lag > 0 ? kOnData | kOnTime : kOnData;
      return equations_.input(equations_.addInput({dependence, part, instance.path + field, slot}));
    }
  }
  throw SourceError(
      span,
      "of a data port, equations read only an actuator's output, as in `cmd.nm.output`; keep other fields in a var");
}

}  // namespace arche
