// A physical network. Its code has no jumps and its solvers count their iterations, so it is safe when every position
// lies in the array of values and every matrix has the shape that the solvers assume.
#include <algorithm>

#include "engine/base/limits.h"
#include "engine/program/drive_slots.h"
#include "engine/program/verifier/rules.h"

namespace arche::verifier {
namespace {

bool areBelow(const std::vector<Index>& rows, std::size_t limit) {
  return std::ranges::all_of(rows, [limit](Index row) { return row < limit; });
}

class IslandChecker {
 public:
  IslandChecker(const Program& program, const Island& island, const EngineSlots& engineSlots)
      : program_(program), island_(island), engineSlots_(engineSlots), stepped_(island.steppedCount) {}

  void check() {
    // The states are summed in pairs, so one more value must follow them.
    require(island_.stateCount < stepped_ && stepped_ <= island_.start.size() && island_.timeAt < stepped_,
            "the network's sizes");
    for (const Steps* steps : {&island_.rateCode, &island_.checkCode})
      checkSteps(*steps, stepped_, sizeOf(island_.loops));
    checkSteps(island_.heldCode, stepped_);
    checkSteps(island_.outputCode, sizeOf(island_.start));

    // Only the constraints may have more unknowns than equations. Their weights choose which are solved for.
    for (const EquationSystem& loop : island_.loops) checkEquations(loop, loop.rowCount());
    checkEquations(island_.constraints, sizeOf(island_.constraintWeights));
    checkStepped(island_.whole);
    if (!island_.sliding.unknowns.empty()) checkStepped(island_.sliding);
    checkConditions();
    checkTies();
    checkContacts();
  }

 private:
  void checkSteps(const Steps& steps, Index values, Index loops = 0) {
    for (const Step& step : steps) {
      require(step.formula <= Formula::Solve && step.result < values, "a step of the network");
      if (step.formula == Formula::Solve) {
        require(step.a < loops, "a step's loop");
      } else if (!step.isSum()) {
        require(step.a < values && step.b < values && step.c < values, "a step's operands");
        require(step.formula != Formula::Table || step.detail / kTableDetails < program_.tables.size(),
                "a step's table");
      } else {
        // Each sum has terms of its own, so counting them bounds the work here and in a run.
        termsUsed_ += step.b;
        require((step.formula == Formula::Sum || step.b == static_cast<Index>(step.formula)) &&
                    Wide{step.a} + step.b <= island_.terms.size() && termsUsed_ <= island_.terms.size(),
                "a sum's terms");
        for (Index i = 0; i < step.b; ++i) require(island_.terms[step.a + i].at < values, "a sum's terms");
      }
    }
  }

  void checkEquations(const EquationSystem& system, Index columns) {
    const Index rows = system.rowCount();
    for (const Steps* steps : {&system.residualCode, &system.jacobianCode, &system.driftCode})
      checkSteps(*steps, stepped_);
    for (const auto* positions :
         {&system.unknowns, &system.residuals, &system.entries, &system.exponents, &system.drifts}) {
      require(areBelow(*positions, stepped_), "a value of some equations");
    }
    require(areBelow(system.parts, program_.parts.size()), "the parts of some equations");
    require(system.columnCount == columns && rows <= columns && system.unknowns.size() <= columns &&
                system.residuals.size() <= rows,
            "a matrix's shape");

    const std::vector<Index>& starts = system.rowStarts;
    require(areBelow(system.columns, columns) && system.entries.size() == system.columns.size() &&
                (rows == 0 || (starts.size() == rows + 1 && starts.back() == system.columns.size())) &&
                std::ranges::is_sorted(starts),
            "a matrix's entries");
    std::vector<bool> isOrdered(rows);
    for (const Index row : system.rowOrder) {
      require(row < rows && !isOrdered[row], "a matrix's order");
      isOrdered[row] = true;
    }
  }

  // Those that an integrator solves.
  void checkStepped(const EquationSystem& system) {
    checkEquations(system, system.rowCount());
    const std::size_t size = system.unknowns.size();
    require(size >= island_.whole.unknowns.size() && system.residuals.size() == size &&
                island_.stateCount + system.drifts.size() <= size,
            "the network's rates");
    // The implicit method tells the two systems apart by their sizes.
    require(&system == &island_.whole || system.rowCount() != island_.whole.rowCount(), "the network's rates");
  }

  void checkConditions() const {
    for (Index i = 0; i < island_.conditions.size(); ++i) {
      const Condition& condition = island_.conditions[i];
      require(condition.kind <= ConditionKind::TableAxis && condition.argument < stepped_ &&
                  condition.at == Wide{island_.conditions[0].at} + Wide{i} * Condition::kValues &&
                  Wide{condition.at} + Condition::kValues <= stepped_ && condition.part < program_.parts.size() &&
                  condition.place < program_.places.size() && isRowOrNone(condition.column, island_.sliding.unknowns),
              "a condition");
      require(condition.kind != ConditionKind::TableAxis || condition.axis / 2 < program_.tables.size(), "a condition");
    }
    require(areBelow(island_.phases, stepped_), "a phase");
    for (const Delay& delay : island_.delays) {
      require(delay.length > 0 && delay.length <= kLongestRun && delay.argument < stepped_ && !delay.at.empty() &&
                  areBelow(delay.at, stepped_) && delay.part < program_.parts.size(),
              "a delay");
    }
  }

  void checkTies() const {
    const std::size_t groups = island_.stateCount + island_.dependents.size();
    require(areBelow(island_.stateGroups, groups) &&
                (island_.dependents.empty() || island_.stateGroups.size() == island_.stateCount),
            "a tie");
    for (const Dependent& dependent : island_.dependents)
      require(dependent.at < island_.start.size() && dependent.group < groups, "a tie");
    for (const Tie& tie : island_.ties) {
      require(isRowOrNone(tie.value, island_.start) && isRowOrNone(tie.rate, island_.start) &&
                  (tie.rate == kNone || tie.value != kNone) && areBelow(tie.gaps, stepped_),
              "a tie");
      for (const Term& term : tie.dependents) require(term.at < island_.dependents.size(), "a tie");
    }
  }

  // Where the network meets the parts.
  void checkContacts() const {
    const std::size_t parts = program_.parts.size();
    for (const NetworkInput& input : island_.inputs) {
      require(isRowOrNone(input.type, program_.types) && !input.at.empty() && areBelow(input.at, stepped_) &&
                  Wide{input.slot} + (input.type == kNone ? kDriveSlots : 1) <= program_.data.size() &&
                  input.part < parts,
              "an input of the network");
    }
    for (const NetworkOutput& output : island_.outputs) {
      require(output.at < island_.start.size() && isFreeToWrite(engineSlots_, output.slot) && output.part < parts,
              "an output of the network");
    }
    require(island_.checked.size() >= island_.stateCount, "a checked value");
    for (const CheckedValue& value : island_.checked) {
      require(value.at < stepped_ && value.part < parts, "a checked value");
    }
    for (const Index part : island_.watchers)
      require(std::ranges::binary_search(program_.network.watchers, part), "a watcher");
  }

  const Program& program_;
  const Island& island_;
  const EngineSlots& engineSlots_;
  Index stepped_;
  Wide termsUsed_ = 0;
};

}  // namespace

void checkNetwork(const Program& program, const EngineSlots& engineSlots) {
  const Network& network = program.network;
  const std::size_t parts = program.parts.size();
  require(areBelow(network.watchers, parts) && std::ranges::is_sorted(network.watchers), "a watcher");
  for (const Connection& connection : network.connections)
    require(connection.fromPart < parts && connection.toPart < parts, "a connection");
  for (const Source& source : network.sources)
    require(network.exists && isFreeToWrite(engineSlots, source.slot) && source.part < parts, "a source");
  const auto isLength = [](Time time) { return time > 0 && time <= kNever; };
  require(network.exists ? network.place < program.places.size() : network.islands.empty(), "the network's sizes");
  require((network.step == 0 || isLength(network.step)) && isLength(network.longestStep) &&
              isLength(network.lookPeriod) && network.tolerance >= limits::kFinestTolerance &&
              network.tolerance <= limits::kCoarsestTolerance,
          "the solver's settings");
  for (const Island& island : network.islands) IslandChecker(program, island, engineSlots).check();
  for (const Total& total : network.totals) {
    require(isFreeToWrite(engineSlots, total.slot) && total.part < parts && !network.islands.empty(), "a total");
    for (const Total::Share& share : total.shares)
      require(share.island < network.islands.size() && share.at < network.islands[share.island].start.size(),
              "a total");
  }
}

}  // namespace arche::verifier
