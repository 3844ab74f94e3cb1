// A physical network. Its code has no jumps and its solvers count their iterations, so it is safe when every position
// lies in the array of values and every matrix has the shape that the solvers assume.
#include <algorithm>

#include "engine/program/drive_slots.h"
#include "engine/program/verifier/rules.h"

namespace arche::verifier {
namespace {

bool areBelow(const std::vector<Index>& rows, std::size_t limit) {
  return std::ranges::all_of(rows, [limit](Index row) { return row < limit; });
}

class NetworkChecker {
 public:
  NetworkChecker(const Program& program, const EngineSlots& engineSlots)
      : program_(program), network_(program.network), engineSlots_(engineSlots), stepped_(network_.steppedCount) {}

  void check() {
    // The states are summed in pairs, so one more value must follow them.
    require(network_.step > 0 && network_.place < program_.places.size() && network_.stateCount < stepped_ &&
                stepped_ <= network_.start.size() && network_.timeAt < stepped_,
            "the network's sizes");
    require(network_.rates.size() == network_.stateCount && areBelow(network_.rates, stepped_), "the network's rates");

    for (const Steps* steps : {&network_.rateCode, &network_.checkCode}) {
      checkSteps(*steps, stepped_, sizeOf(network_.loops));
    }
    checkSteps(network_.heldCode, stepped_);
    checkSteps(network_.outputCode, sizeOf(network_.start));

    // Only the constraints may have more unknowns than equations. Their weights choose which are solved for.
    for (const EquationSystem& loop : network_.loops) checkEquations(loop, loop.rowCount());
    checkEquations(network_.whole, network_.whole.rowCount());
    checkEquations(network_.constraints, sizeOf(network_.constraintWeights));
    require(network_.whole.residuals.size() >= network_.stateCount, "the network's rates");
    checkContacts();
  }

 private:
  void checkSteps(const Steps& steps, Index values, Index loops = 0) {
    for (const Step& step : steps) {
      require(step.formula <= Formula::Solve && step.result < values, "a step of the network");
      if (step.formula == Formula::Solve) {
        require(step.a < loops, "a step's loop");
      } else if (step.formula > Formula::Sum4) {
        require(step.a < values && step.b < values && step.c < values, "a step's operands");
      } else {
        // Each sum has terms of its own, so counting them bounds the work here and in a run.
        termsUsed_ += step.b;
        require((step.formula == Formula::Sum || step.b == static_cast<Index>(step.formula)) &&
                    Wide{step.a} + step.b <= network_.terms.size() && termsUsed_ <= network_.terms.size(),
                "a sum's terms");
        for (Index i = 0; i < step.b; ++i) require(network_.terms[step.a + i].at < values, "a sum's terms");
      }
    }
  }

  void checkEquations(const EquationSystem& system, Index columns) {
    const Index rows = system.rowCount();
    checkSteps(system.residualCode, stepped_);
    checkSteps(system.jacobianCode, stepped_);
    for (const auto* positions : {&system.unknowns, &system.residuals, &system.entries, &system.exponents}) {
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

  // Where the network meets the parts.
  void checkContacts() const {
    const std::size_t parts = program_.parts.size();
    for (const NetworkInput& input : network_.inputs) {
      require(isRowOrNone(input.type, program_.types) && !input.at.empty() && areBelow(input.at, stepped_) &&
                  Wide{input.slot} + (input.type == kNone ? kDriveSlots : 1) <= program_.data.size(),
              "an input of the network");
    }
    for (const NetworkOutput& output : network_.outputs) {
      require(output.at < network_.start.size() && isFreeToWrite(engineSlots_, output.slot),
              "an output of the network");
    }
    for (const Condition& condition : network_.conditions) {
      require(condition.held < stepped_ && condition.actual < stepped_ && condition.part < parts, "a condition");
    }
    require(network_.checked.size() >= network_.stateCount, "a checked value");
    for (const CheckedValue& value : network_.checked) {
      require(value.at < stepped_ && value.part < parts, "a checked value");
    }
    for (const Source& source : network_.sources) require(isFreeToWrite(engineSlots_, source.slot), "a source");
  }

  const Program& program_;
  const Network& network_;
  const EngineSlots& engineSlots_;
  Index stepped_;
  Wide termsUsed_ = 0;
};

}  // namespace

void checkNetwork(const Program& program, const EngineSlots& engineSlots) {
  const Network& network = program.network;
  require(areBelow(network.watchers, program.parts.size()), "a watcher");
  for (const Connection& connection : network.connections) {
    require(connection.fromPart < program.parts.size() && connection.toPart < program.parts.size(), "a connection");
  }
  if (network.exists) return NetworkChecker(program, engineSlots).check();

  // With no network the solver has no values, so nothing may ask it for one.
  std::vector<bool> isSeen(program.components.size());
  for (const Part& part : program.parts) {
    if (isSeen[part.component]) continue;
    isSeen[part.component] = true;
    require(std::ranges::none_of(program.components[part.component].variables, &Variable::isContinuous),
            "a quantity with no network");
  }
  require(network.sources.empty(), "a source");
}

}  // namespace arche::verifier
