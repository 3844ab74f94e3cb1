// A deployment's periodic threads. Only the period and the step are simulated; the other properties are accepted and
// listed as not simulated, so that a real deployment can be written down whole.
#include "engine/base/text.h"
#include "engine/compile/declarations.h"
#include "engine/compile/system/assembly.h"

namespace arche {
namespace {

void findStep(Assembly& assembly, const Expr& step, Thread& thread) {
  // The path leads through parts, and its last step is a function of the part that it reaches.
  const std::vector<const Expr*> all = pathSteps(step);
  std::span<const Expr* const> steps = all;
  Constants constants = assembly.constantsIn(0);
  thread.part = followParts(assembly, 0, constants, steps);
  const ComponentInfo& info = assembly.infoOf(thread.part);
  if (steps.empty() || steps[0]->kind == ExprKind::Element)
    throw SourceError(step.span, "a step is a part's function, as in `client.tick`");
  const Name& name = steps[0]->name;
  const auto found = info.functions.find(name.text);
  if (found == info.functions.end() || steps.size() > 1) {
    const bool isLast = steps.size() == 1 && thread.part != 0;
    std::vector<std::string> names = isLast ? info.functionNames() : info.memberNames({Member::Kind::Part});
    throw SourceError(name.span, withCure(concat(info.decl->name.text, isLast ? " has no function `" : " has no part `",
                                                 name.text, '`'),
                                          suggestion(name.text, names)));
  }
  thread.function = found->second;
  if (thread.function == kNone) throw SourceError::alreadyReported();
  if (!assembly.unit.functions[thread.function].parameters.empty()) {
    throw SourceError(step.span,
                      concat("a thread has no arguments to give ", name.text, "; step a function that takes none"));
  }
}

void addThread(Assembly& assembly, const ThreadDecl& decl) {
  Unit& unit = assembly.unit;
  requireKnown(decl.properties, {"period", "step", "priority", "deadline", "cpu", "core", "stack", "wcet"}, "a thread");
  const Expr* period = findProperty(decl.properties, "period");
  const Expr* step = findProperty(decl.properties, "step");
  if (period == nullptr || step == nullptr) {
    throw SourceError(decl.name.span,
                      "a thread needs a period and a step, as in `{ period: 10ms  step: client.tick }`");
  }
  for (const Property& property : decl.properties) {
    if (&property.value == period || &property.value == step) continue;
    const std::string text = concat("the ", property.name.text, " of thread ", decl.name.text);
    unit.program.listedUnsimulated.push_back(unit.unsimulated(nullptr, property.name.span, text));
  }
  Thread thread{.name = decl.name.text, .place = unit.place(decl.name.span)};
  thread.period = assembly.constantsIn(0).positiveDuration(*period, "a period");
  findStep(assembly, *step, thread);
  unit.program.threads.push_back(std::move(thread));
}

}  // namespace

void addThreads(Assembly& assembly, const DeploymentDecl& deployment) {
  for (const ThreadDecl& thread : deployment.threads)
    assembly.unit.diagnostics.attempt([&] { addThread(assembly, thread); });
}

}  // namespace arche
