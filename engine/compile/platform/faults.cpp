// A `fault` block: what it does, and when.
#include "engine/base/text.h"
#include "engine/compile/paths.h"
#include "engine/compile/platform/deployment.h"
#include "engine/compile/vocabulary.h"
#include "engine/program/fault.h"
#include "engine/program/values.h"

namespace arche {
namespace {

constexpr std::array kBlockKinds{FaultKind::Crash, FaultKind::Freeze, FaultKind::Partition, FaultKind::Cut,
                                 FaultKind::Stuck};

void readTimes(BlockReader& block, const Span& heading, PlannedFault& fault) {
  const Expr* at = block.find("at");
  const Expr* every = block.find("every");
  if ((at == nullptr) == (every == nullptr)) {
    throw SourceError(at == nullptr ? heading : every->span,
                      "a fault comes either once or again and again; give it `at: 2s`, or `every: 3s` with a `for`");
  }
  if (at != nullptr) fault.at = block.constants().duration(*at, "a fault's time");
  if (every != nullptr) fault.meanGap = block.constants().positiveDuration(*every, "a gap");
  if (const Expr* length = every != nullptr ? &block.require("for", "500ms") : block.find("for"))
    fault.length = block.constants().positiveDuration(*length, "a fault's length");
}

// Gives the property that says what it does.
const Expr& readKind(const BlockReader& block, const Span& heading, PlannedFault& fault) {
  const Expr* found = nullptr;
  for (const FaultKind kind : kBlockKinds) {
    const Expr* value = block.find(nameOf(kind));
    if (value == nullptr) continue;
    if (found != nullptr) throw SourceError(value->span, "a fault does one thing; give this a block of its own");
    found = value;
    fault.kind = kind;
  }
  if (found != nullptr) return *found;
  throw SourceError(heading, "this fault does nothing; give it `crash`, `freeze`, `partition`, `cut` or `stuck`");
}

void readTargets(Deployment& deployment, const Names& names, BlockReader& block, const Expr& value,
                 PlannedFault& fault) {
  fault.drawsOne = value.kind == ExprKind::Call && value.name.text == "any" && value.operands.size() == 1;
  if (!fault.drawsOne) {
    for (const Expr& element : elementsOf(value)) fault.targets.push_back(block.path(element));
    return;
  }
  if (fault.kind == FaultKind::Cut || fault.kind == FaultKind::Stuck)
    throw SourceError(value.span, "`any` draws a part, so it goes with `crash`, `freeze` or `partition`");
  for (const auto& [part, span] : block.parts(names, value.operands[0]))
    fault.targets.push_back(deployment.program.parts[part].path);
}

std::string readValue(Deployment& deployment, BlockReader& block, const FaultInput& fault, const Expr& value) {
  if (fault.kind != FaultKind::Stuck) throw SourceError(value.span, "only `stuck` takes a value; remove this");
  const Constant held = block.constants().evaluate(value, fault.field.type, Constants::Loss::IsRefused);
  std::string json;
  ValuePrinter(deployment.program, {}).appendJson(json, held.type, held.slots.data());
  return json;
}

void addFault(Deployment& deployment, const Names& names, const Deployed& member, std::map<std::string, Index>& alike) {
  BlockReader block(deployment.assembly, member, member.decl->properties, "a fault", vocabulary().fault);
  PlannedFault fault{member.name};
  const Span& heading = member.decl->name.span;
  readTimes(block, heading, fault);
  const Expr& action = readKind(block, heading, fault);
  readTargets(deployment, names, block, action, fault);
  const std::vector<FaultInput> choices =
      refusingAt(action.span, [&] { return choicesOf(deployment.program, names, fault); });
  if (choices.empty()) throw SourceError(action.span, "there is no part to draw; name an array of parts");
  if (const Expr* value = block.find("value")) fault.value = readValue(deployment, block, choices[0], *value);
  fault.stream = deployment.assembly.addOwnStream(concat("fault ", fault.name, ' ', alike[fault.name]++));
  deployment.platform.faults.push_back(std::move(fault));
}

}  // namespace

void addFaults(Deployment& deployment, const Names& names) {
  // Faults may share a name, but not a random stream.
  std::map<std::string, Index> alike;
  deployment.forEach(PlatformDecl::Kind::Fault,
                     [&](const Deployed& member) { addFault(deployment, names, member, alike); });
}

}  // namespace arche
