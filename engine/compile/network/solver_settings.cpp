// The system's own word holds, and where it says nothing, the strictest of its parts'. A step and a tolerance are two
// ways of choosing steps, so whichever is given last puts the other aside.
#include "engine/compile/network/solver_settings.h"

#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/declarations.h"
#include "engine/compile/vocabulary.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

constexpr std::string_view kPrefix = "solver.";

struct SolverChoices {
  std::optional<Time> step;
  std::optional<double> tolerance;
  std::optional<Time> longestStep;
  std::optional<bool> startsSteady;
};

SolverChoices read(const Properties& properties, Constants constants) {
  requireKnown(properties, vocabulary().solver, "`solver`");
  SolverChoices choices;
  if (const Expr* step = findProperty(properties, "step")) choices.step = constants.positiveDuration(*step, "a step");
  if (const Expr* longest = findProperty(properties, "max-step"))
    choices.longestStep = constants.positiveDuration(*longest, "a step");
  if (const Expr* written = findProperty(properties, "tolerance")) {
    choices.tolerance = constants.number(*written);
    if (*choices.tolerance < limits::kFinestTolerance || *choices.tolerance > limits::kCoarsestTolerance) {
      throw SourceError(written->span, concat("a tolerance is from ", limits::kFinestTolerance, " to ",
                                              limits::kCoarsestTolerance, ", not ", *choices.tolerance));
    }
  }
  if (choices.step && (choices.tolerance || choices.longestStep)) {
    throw SourceError(
        findProperty(properties, "step")->span,
        "with a `step` the solver chooses none, so `tolerance` and `max-step` have no effect; keep one way");
  }
  if (const Expr* start = findProperty(properties, "start")) {
    if (!start->isName("steady") && !start->isName("given"))
      throw SourceError(start->span, "a start is `steady` or `given`");
    choices.startsSteady = start->isName("steady");
  }
  return choices;
}

template <typename Value>
void keepLeast(std::optional<Value>& kept, const std::optional<Value>& other) {
  if (other && (!kept || *other < *kept)) kept = other;
}

void overrule(SolverChoices& choices, const SolverChoices& stronger) {
  if (stronger.step || stronger.tolerance || stronger.longestStep) choices.step = stronger.step;
  if (stronger.tolerance) choices.tolerance = stronger.tolerance;
  if (stronger.longestStep) choices.longestStep = stronger.longestStep;
  if (stronger.startsSteady) choices.startsSteady = stronger.startsSteady;
}

}  // namespace

bool isForSolver(const Assembly& assembly, const Setting& setting) {
  return setting.name.text.starts_with(kPrefix) &&
         assembly.unit.components[assembly.system].member("solver") == nullptr;
}

bool readSolverSettings(Assembly& assembly) {
  Unit& unit = assembly.unit;
  Network& network = assembly.program.network;
  SolverChoices choices;
  for (Index part = sizeOf(assembly.program.parts); part-- > 0;) {
    const std::optional<Properties>& solver = assembly.infoOf(part).decl->solver;
    if (!solver) continue;
    const SolverChoices own = read(*solver, assembly.constantsIn(part));
    if (part == 0) {
      overrule(choices, own);
      if (const Expr* step = findProperty(*solver, "step")) network.place = unit.place(step->span);
      continue;
    }
    keepLeast(choices.step, own.step);
    keepLeast(choices.tolerance, own.tolerance);
    keepLeast(choices.longestStep, own.longestStep);
    if (own.startsSteady.value_or(false)) choices.startsSteady = true;
  }
  for (const Setting& setting : assembly.settings) {
    if (!isForSolver(assembly, setting)) continue;
    const Name name{setting.name.text.substr(kPrefix.size()), setting.name.span};
    Expr value =
        setting.value != nullptr ? *setting.value : parseExpression(unit.sources, unit.diagnostics, setting.valueText);
    overrule(choices, read({{name, std::move(value)}}, assembly.constantsIn(0)));
  }

  network.step = choices.step.value_or(0);
  network.tolerance = choices.tolerance.value_or(network.tolerance);
  network.longestStep = choices.longestStep.value_or(kNever);
  return choices.startsSteady.value_or(false);
}

}  // namespace arche
