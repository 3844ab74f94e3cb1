// A network's code is cut into stages by how often each must run, so each function here runs only the stages that its
// caller needs.
#include "engine/vm/network/evaluator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/program/values.h"
#include "engine/vm/network/steps.h"

namespace arche {
namespace {

double heldValue(const Program& program, const NetworkInput& input, const Slot* data) {
  return numberOf(program.types[input.type], data[input.slot]);
}

// A command that is sent again changes nothing.
bool respondAlike(const Drive& a, const Drive& b) { return canonicalSlot(a.command) == canonicalSlot(b.command); }

}  // namespace

bool Evaluator::inputsDiffer(const NetworkPoint& point, const Slot* data) const {
  for (Index i = 0; i < network_->inputs.size(); ++i) {
    const NetworkInput& input = network_->inputs[i];
    const bool same = input.type == kNone ? respondAlike(point.drives[i], Drive::load(data + input.slot))
                                          : canonicalSlot(point.values[input.at[0]]) ==
                                                canonicalSlot(heldValue(*program_, input, data));
    if (!same) return true;
  }
  return false;
}

void Evaluator::loadInputs(NetworkPoint& point, const Slot* data) const {
  for (Index i = 0; i < network_->inputs.size(); ++i) {
    const NetworkInput& input = network_->inputs[i];
    if (input.type == kNone) {
      point.drives.resize(std::max<std::size_t>(point.drives.size(), i + 1));
      point.drives[i] = Drive::load(data + input.slot);
    } else {
      point.values[input.at[0]] = heldValue(*program_, input, data);
    }
  }
  setTime(point, 0);
}

// A jump is the limit of a steep ramp, so each state moves by what the inputs' derivatives add to its rate.
void Evaluator::changeInputs(NetworkPoint& point, const Slot* data) {
  if (!network_->hasJumps) return loadInputs(point, data);
  NetworkPoint ramp = point;
  const NetworkPoint before = point;
  loadInputs(point, data);
  for (const NetworkInput& input : network_->inputs) {
    if (input.at.size() > 1) ramp.values[input.at[1]] += point.values[input.at[0]] - before.values[input.at[0]];
  }
  if (!run(network_->heldCode, ramp.values.data()) || !computeRates(ramp)) return;
  for (Index i = 0; i < network_->stateCount; ++i) {
    point.values[i] += ramp.values[network_->rates[i]] - before.values[network_->rates[i]];
  }
}

void Evaluator::setTime(NetworkPoint& point, double offset) const {
  point.values[network_->timeAt] = (static_cast<double>(point.time) + offset) / kSecond;
  for (Index i = 0; i < point.drives.size(); ++i) {
    const NetworkInput& input = network_->inputs[i];
    if (input.type != kNone) continue;
    const Drive& drive = point.drives[i];
    const double unlimited = drive.gain * drive.filterAfter(drive.nanosecondsTo(point.time) + offset);
    const double output = drive.limit.clamp(unlimited);
    point.values[input.at[0]] = output;
    double derivative = output == unlimited && drive.lag > 0 ? unlimited - drive.gain * drive.command : 0;
    for (Index order = 1; order < input.at.size(); ++order) {
      if (derivative != 0) derivative /= -inSeconds(drive.lag);
      point.values[input.at[order]] = derivative;
    }
  }
}

bool Evaluator::run(const Steps& steps, double* values) {
  if (network_->loops.empty()) {
    runPlainSteps(*network_, steps, values);
    return true;
  }
  for (auto first = steps.begin();;) {
    const auto solve = std::ranges::find(first, steps.end(), Formula::Solve, &Step::formula);
    runPlainSteps(*network_, {first, solve}, values);
    if (solve == steps.end()) return true;
    const EquationSystem& loop = network_->loops[solve->a];
    // From 0, one step is exact, however far away the last solution was.
    for (Index i = 0; loop.isLinear && i < loop.unknowns.size(); ++i) values[loop.unknowns[i]] = 0;
    if (!newton_.solve(NetworkEquations(*network_, loop), values)) {
      unsolved_ = &loop;
      return false;
    }
    first = solve + 1;
  }
}

bool Evaluator::solveStage(double* values, const ImplicitStage& stage) {
  return newton_.solve(NetworkEquations(*network_, network_->whole), values, stage);
}

bool Evaluator::complete(NetworkPoint& point, std::span<const double> constraintWeights) {
  const Network& network = *network_;
  double* values = point.values.data();
  unsolved_ = nullptr;
  const auto areFinite = [&](Index first, Index end) {
    for (notFinite_ = first; notFinite_ < end; ++notFinite_) {
      if (!std::isfinite(values[network.checked[notFinite_].at])) return false;
    }
    return true;
  };
  // One sum is quicker than a test of each.
  double sum = 0;
  for (Index i = 0; i < network.stateCount; i += 2) sum += values[i] + values[i + 1];
  if (!std::isfinite(sum) && !areFinite(0, network.stateCount)) return false;

  // Move the states onto their constraints, and work out the rest from there.
  if (constraintWeights.empty()) constraintWeights = network.constraintWeights;
  if (!network.constraints.residuals.empty() &&
      !newton_.solve(NetworkEquations(network, network.constraints), values, {}, constraintWeights)) {
    unsolved_ = &network.constraints;
    return false;
  }
  return run(network.rateCode, values) && run(network.checkCode, values) &&
         areFinite(network.stateCount, sizeOf(network.checked));
}

bool Evaluator::settle(NetworkPoint& point, std::span<const double> constraintWeights) {
  // Changing all at once can cycle where changing the first wrong one does not.
  constexpr Index kRoundsOfAll = 12;
  const Index rounds = kRoundsOfAll + std::min<Index>(4 * sizeOf(network_->conditions), 200);
  for (Index round = 0;; ++round) {
    // Work everything out with the conditions as they are held, and then hold each to what it has come out as.
    run(network_->heldCode, point.values.data());
    const std::vector<double> guesses =
        network_->loops.empty() || network_->conditions.empty() ? std::vector<double>() : point.values;
    const bool isSound = complete(point, constraintWeights);
    bool changed = false;
    for (const Condition& condition : network_->conditions) {
      if (round == rounds || (changed && round >= kRoundsOfAll)) break;
      const double actual = point.values[condition.actual];
      changed = std::exchange(point.values[condition.held], actual) != actual || changed;
    }
    if (!changed) return isSound;
    // Conditions that were wrong may have led a loop astray.
    for (const EquationSystem& loop : network_->loops) {
      for (const Index unknown : loop.unknowns) point.values[unknown] = guesses[unknown];
    }
  }
}

void Evaluator::computeOutputs(NetworkPoint& point) {
  point.values.resize(network_->start.size());
  runPlainSteps(*network_, network_->outputCode, point.values.data());
}

double Evaluator::fastestRate(NetworkPoint& point, double nearly) {
  const EquationSystem& whole = network_->whole;
  if (network_->stateCount == 0) return 0;
  double* values = point.values.data();
  runPlainSteps(*network_, whole.residualCode, values);
  runPlainSteps(*network_, whole.jacobianCode, values);
  entries_.clear();
  for (const Index at : whole.entries) entries_.push_back(std::isfinite(values[at]) ? values[at] : 0);
  if (!whole.isLinear) return powerIteration(values, nearly);

  // A switching circuit goes back and forth between a few matrices.
  constexpr std::size_t kMostKnown = 8;
  for (const KnownRate& known : knownRates_) {
    if (known.nearly == nearly && known.entries == entries_) return known.rate;
  }
  if (knownRates_.size() == kMostKnown) knownRates_.erase(knownRates_.begin());
  knownRates_.push_back({entries_, nearly, powerIteration(values, nearly)});
  return knownRates_.back().rate;
}

// The average growth of a vector that is multiplied by the Jacobian again and again. Averaging also serves for the
// complex pairs of an oscillation, whose vector never settles.
double Evaluator::powerIteration(double* values, double nearly) {
  const EquationSystem& whole = network_->whole;
  const Index states = network_->stateCount;
  const bool hasLoops = whole.rowCount() > states;
  // With a stage of no length, the matrix gives the loops' response to a change of the states.
  if (hasLoops && !newton_.factor(NetworkEquations(*network_, whole), values, {{values, states}, 0})) return HUGE_VAL;
  direction_.assign(whole.rowCount(), 0);
  solution_.resize(whole.rowCount());
  Slot stream = 1;
  for (Index i = 0; i < states; ++i) direction_[i] = random::uniform(stream) - 0.4;

  // The first few products still show the starting vector, so they are not counted. A rough answer is enough when it
  // is far from `nearly`; otherwise the average starts again, over many more.
  constexpr int kSkipped = 4;
  constexpr int kRough = 12;
  constexpr int kFine = 100;
  double logGrowth = 0;
  int counted = 0;
  for (int iteration = 1; iteration <= kFine; ++iteration) {
    hasLoops ? newton_.factors().solve(direction_, solution_) : direction_.swap(solution_);
    double largest = 0;
    for (Index row = 0; row < states; ++row) {
      double sum = 0;
      for (Index i = whole.rowStarts[row]; i < whole.rowStarts[row + 1]; ++i)
        sum += entries_[i] * solution_[whole.columns[i]];
      direction_[row] = sum;
      largest = std::max(largest, std::fabs(sum));
    }
    if (largest == 0 || !std::isfinite(largest)) return largest;
    for (Index row = 0; row < states; ++row) direction_[row] /= largest;
    if (iteration <= kSkipped) continue;
    logGrowth += maths::log(largest);
    ++counted;
    if (iteration != kRough) continue;
    if (std::fabs(logGrowth / counted - maths::log(nearly)) > 2) break;
    logGrowth = counted = 0;
  }
  return maths::exp(logGrowth / counted);
}

Evaluator::Failure Evaluator::failure() const {
  if (unsolved_ == nullptr) {
    const CheckedValue& value = network_->checked[notFinite_];
    return {
        value.part,
        concat(value.name,
               " is not finite; look for a division by zero, a root of a negative number, or growth without bound")};
  }
  const std::vector<Index>& parts = unsolved_->parts;
  std::vector<std::string> paths;
  paths.reserve(parts.size());
  for (const Index part : parts) paths.push_back(part == 0 ? program_->system : program_->parts[part].path);
  return {parts.empty() ? 0 : parts[0],
          concat("the equations of ", listed(paths),
                 " have no finite solution that can be found; look for a value that grows "
                 "without bound or an ideal switch that needs some resistance, or give a quantity a first value near "
                 "its answer")};
}

}  // namespace arche
