// A page should show something happening within its first seconds, so the pace comes from the model's shortest time and
// the plots from the first values that can change.
#include "engine/views/defaults.h"

#include <algorithm>

#include "engine/program/names.h"

namespace arche {
namespace {

class Shortest {
 public:
  void consider(Time time) {
    if (time > 0) time_ = std::min(time_, time);
  }
  // A duration that is a constant, a param or a var's first value. One that is computed is passed over.
  void consider(const Program& program, const Part& part, Operand at) {
    if (spaceOf(at) == Space::Constant) consider(program.constants[offsetOf(at)]);
    if (spaceOf(at) == Space::Part) consider(program.data[part.data + offsetOf(at)]);
  }
  [[nodiscard]] bool exists() const { return time_ != kNever; }
  [[nodiscard]] Time time() const { return time_; }

 private:
  Time time_ = kNever;
};

// A `main` that waits is a periodic thread in other words.
void considerWaits(const Program& program, Shortest& shortest) {
  std::vector<std::vector<Operand>> waits(program.components.size());
  for (Index component = 0; component < waits.size(); ++component) {
    if (program.components[component].main == kNone) continue;
    const Function& main = program.functions[program.components[component].main];
    for (Index at = main.entry; at < main.end; ++at) {
      if (program.code[at].op == Op::Wait) waits[component].push_back(program.code[at].b);
    }
  }
  for (const Part& part : program.parts) {
    for (const Operand wait : waits[part.component]) shortest.consider(program, part, wait);
  }
}

}  // namespace

bool hasNetwork(const Program& program) {
  return !program.network.watchers.empty() || std::ranges::any_of(program.parts, [&](const Part& part) {
    return std::ranges::any_of(program.components[part.component].variables, &Variable::isContinuous);
  });
}

Pace paceOf(const Program& program, Time end) {
  // Take the first kind of time that the model has: periods and timeouts, then waits, then latencies.
  Shortest shortest;
  for (const Thread& thread : program.threads) shortest.consider(thread.period);
  for (const Part& part : program.parts) {
    for (const Transition& transition : program.components[part.component].machine.transitions) {
      if (transition.trigger == Trigger::After && transition.delayFunction == kNone) {
        shortest.consider(program, part, transition.delay);
      }
    }
  }
  if (shortest.exists()) return {shortest.time(), "the model's shortest period or timeout"};
  considerWaits(program, shortest);
  if (shortest.exists()) return {shortest.time(), "the model's shortest wait"};
  if (!hasNetwork(program)) {
    for (const Route& route : program.routes) shortest.consider(route.latency);
  }
  if (shortest.exists()) return {shortest.time(), "the model's shortest latency"};
  // A machine that waits on a slow network, as a thermostat does, would show nothing for many minutes.
  constexpr Time kSecondsToWatch = 60;
  const Time share = end / kSecondsToWatch / kSecond * kSecond;
  if (share > kSecond && !program.network.watchers.empty()) return {share, "about a sixtieth of the run"};
  return {kSecond, "real time"};
}

std::vector<std::string> defaultPlots(const Program& program, std::span<const Index> standIns) {
  constexpr std::size_t kPlottedStates = 3;
  // An FMU's outputs are all that can be seen of its states.
  std::vector<std::string> states;
  for (const FmuPart& fmu : program.fmus) {
    for (const Variable& variable : program.componentOf(fmu.part).variables) {
      if (variable.kind == VariableKind::OutSignal)
        states.push_back(joinPath(program.parts[fmu.part].path, variable.name));
    }
  }
  states.insert(states.end(), program.network.stateNames.begin(), program.network.stateNames.end());
  if (!states.empty()) {
    states.resize(std::min(states.size(), kPlottedStates));
    return states;
  }

  // With no network to show, take the first machine's state and the first list's length or number that can change, and
  // the last statistic.
  std::string state;
  std::string variable;
  std::string list;
  std::string mean;
  for (Index part = 1; part < program.parts.size(); ++part) {
    const Component& component = program.componentOf(part);
    const std::string& path = program.parts[part].path;
    if (state.empty() && component.machine.exists()) state = joinPath(path, "state");
    for (const Variable& candidate : component.variables) {
      const bool changes = candidate.kind == VariableKind::Var || candidate.kind == VariableKind::Quantity;
      const bool isNumber = changes && program.types[candidate.type].isNumber();
      if (variable.empty() && isNumber) variable = joinPath(path, candidate.name);
      if (list.empty() && changes && program.types[candidate.type].kind == TypeKind::List)
        list = joinPath(path, candidate.name + ".length");
    }
    if (!component.statistics.empty()) mean = joinPath(path, component.statistics.back().name + ".mean");
  }
  std::vector<std::string> names{state, list.empty() ? variable : list, mean};
  std::erase(names, "");

  // Actuators' outputs fill any place that is left.
  for (Index part = 1; part < program.parts.size() && names.size() < 2; ++part) {
    if (std::ranges::count(standIns, part) > 0) continue;
    for (const NamedProbe& named : finalProbes(program, part)) {
      if (named.probe.kind == Probe::Kind::Output && names.size() < 2) names.push_back(named.name);
    }
  }
  return names;
}

}  // namespace arche
