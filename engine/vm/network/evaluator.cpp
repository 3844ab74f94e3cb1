// An island's code is cut into stages by how often each must run, so each function here runs only the stages that its
// caller needs.
#include "engine/vm/network/evaluator.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/base/text.h"
#include "engine/program/values.h"

namespace arche {
namespace {

double heldValue(const Program& program, const NetworkInput& input, const Slot* data) {
  return numberOf(program.types[input.type], data[input.slot]);
}

// A command that is sent again changes nothing.
bool respondAlike(const Drive& a, const Drive& b) { return canonicalSlot(a.command) == canonicalSlot(b.command); }

void setOutput(const NetworkInput& input, const Drive& drive, double nanoseconds, double* values) {
  const double unlimited = drive.gain * drive.filterAfter(nanoseconds);
  const double output = drive.limit.clamp(unlimited);
  values[input.at[0]] = output;
  double derivative = output == unlimited && drive.lag > 0 ? unlimited - drive.gain * drive.command : 0;
  for (Index order = 1; order < input.at.size(); ++order) {
    if (derivative != 0) derivative /= -inSeconds(drive.lag);
    values[input.at[order]] = derivative;
  }
}

}  // namespace

bool Evaluator::inputsDiffer(const NetworkPoint& point, const Slot* data) const {
  for (Index i = 0; i < island.inputs.size(); ++i) {
    const NetworkInput& input = island.inputs[i];
    const bool same = input.type == kNone
                          ? respondAlike(point.drives[i], Drive::load(data + input.slot))
                          : canonicalSlot(point.values[input.at[0]]) == canonicalSlot(heldValue(program, input, data));
    if (!same) return true;
  }
  return false;
}

void Evaluator::loadInputs(NetworkPoint& point, const Slot* data) const {
  for (Index i = 0; i < island.inputs.size(); ++i) {
    const NetworkInput& input = island.inputs[i];
    if (input.type == kNone) {
      point.drives.resize(std::max<std::size_t>(point.drives.size(), i + 1));
      point.drives[i] = Drive::load(data + input.slot);
    } else {
      point.values[input.at[0]] = heldValue(program, input, data);
    }
  }
  setTime(point);
}

void Evaluator::setTime(const NetworkPoint& point, double offset, double* values) const {
  values[island.timeAt] = (static_cast<double>(point.time.whole) + offset) / kSecond;
  for (Index i = 0; i < point.drives.size(); ++i) {
    const Drive& drive = point.drives[i];
    if (island.inputs[i].type == kNone)
      setOutput(island.inputs[i], drive, drive.nanosecondsTo(point.time.whole) + offset, values);
  }
  for (Index i = 0; i < histories_.size(); ++i) {
    const std::vector<Index>& at = island.delays[i].at;
    for (Index order = 0; order < at.size(); ++order)
      values[at[order]] = histories_[i].read(point.time.atOffset(offset), order);
  }
}

// It goes on past a loop that fails, since the conditions that follow may show what is wrong.
Solution Evaluator::solveAlong(const Steps& steps, double* values) const {
  Solution worst = Solution::Single;
  for (std::span<const Step> rest = steps;;) {
    const std::span<const Step> piece = island.loops.empty() ? rest : stepsBeforeSolving(rest);
    code().run(piece, values);
    if (piece.size() == rest.size()) return worst;
    const EquationSystem& loop = island.loops[rest[piece.size()].a];
    const Solution solution = memory_.newton.solve(CodedEquations(code(), loop), values);
    if (solution > worst) blame(loop);
    worst = std::max(worst, solution);
    rest = rest.subspan(piece.size() + 1);
  }
}

Solution Evaluator::computeAll(double* values) const {
  const Solution ofRates = computeRates(values);
  const EquationSystem* unsolved = memory_.unsolved;
  const Solution ofChecks = solveAlong(island.checkCode, values);
  if (ofRates >= ofChecks) memory_.unsolved = unsolved;
  return std::max(ofRates, ofChecks);
}

bool Evaluator::areFinite(const double* values, Index first, Index end) const {
  if (first == 0) {
    // One sum is quicker than a test of each state.
    double sum = 0;
    for (Index i = 0; i < island.stateCount; i += 2) sum += values[i] + values[i + 1];
    if (std::isfinite(sum)) first = island.stateCount;
  }
  for (Index i = first; i < end; ++i) {
    if (std::isfinite(values[island.checked[i].at])) continue;
    memory_.unsolved = nullptr;
    memory_.notFinite = &island.checked[i];
    return false;
  }
  return true;
}

bool Evaluator::project(double* values, std::span<const double> weights) const {
  if (!areFinite(values, 0, island.stateCount)) return false;
  if (island.constraints.residuals.empty()) return true;
  const NewtonOptions options{.weights = weights.empty() ? island.constraintWeights : weights,
                              .triesOtherGuesses = false};
  if (memory_.newton.solve(CodedEquations(code(), island.constraints), values, options) <= Solution::Several)
    return true;
  blame(island.constraints);
  return false;
}

Solution Evaluator::complete(double* values, std::span<const double> constraintWeights) const {
  if (!project(values, constraintWeights)) return Solution::NotFound;
  const Solution solution = computeAll(values);
  const bool isSound = solution != Solution::Single || areFinite(values, island.stateCount, sizeOf(island.checked));
  return isSound ? solution : Solution::NotFound;
}

bool Evaluator::completeAfterRates(double* values) const {
  code().run(island.checkCode, values);
  return areFinite(values, 0, sizeOf(island.checked));
}

bool Evaluator::completeWithoutSolving(NetworkPoint& point) const {
  double* values = point.values.data();
  if (point.slides) computeHeld(values);
  if (!island.constraints.residuals.empty() && !project(values, {})) return false;
  code().run(island.rateCode, values);
  return completeAfterRates(values);
}

void Evaluator::computeOutputs(std::vector<double>& values) const {
  values.resize(island.start.size());
  code().run(island.outputCode, values.data());
}

void Evaluator::blame(const EquationSystem& system) const {
  memory_.unsolved = &system;
  memory_.notFinite = nullptr;
}

std::string Evaluator::listParts(std::span<const Index> parts) const {
  std::vector<std::string> paths;
  paths.reserve(parts.size());
  for (const Index part : parts) paths.push_back(part == 0 ? program.system : program.parts[part].path);
  return listed(paths);
}

NetworkFailure Evaluator::failure() const {
  if (const CheckedValue* value = memory_.notFinite) {
    return {
        value->part,
        concat(value->name,
               " is not finite; look for a division by zero, a root of a negative number, or growth without bound")};
  }
  const std::vector<Index>& parts = (memory_.unsolved == nullptr ? island.whole : *memory_.unsolved).parts;
  return {parts.empty() ? 0 : parts[0],
          concat("the equations of ", listParts(parts),
                 " have no finite solution that can be found; look for a value that grows without bound, or give a "
                 "quantity a first value near its answer")};
}

IslandDynamics::IslandDynamics(const Evaluator& evaluator, const NetworkPoint& from)
    : Dynamics(equations_, evaluator.island.stateCount),
      evaluator_(evaluator),
      from_(from),
      equations_(evaluator.code(), evaluator.systemAt(from)) {
  timeRounding = std::numeric_limits<double>::epsilon() * static_cast<double>(from.time.whole);
}

}  // namespace arche
