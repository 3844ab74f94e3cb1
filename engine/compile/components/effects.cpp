// Refuses what a guard, a delay, a condition, an average or an `on-exit` must not do, whether it does so itself or in a
// function that it calls.
#include <set>

#include "engine/base/text.h"
#include "engine/compile/components/components.h"

namespace arche {
namespace {

// Where in `function` the effect begins: the statement itself, or the call that leads to it.
std::optional<Span> findEffect(const Unit& unit, const FunctionInfo& info, Effect effect) {
  if (const auto own = info.effects.find(effect); own != info.effects.end()) return own->second;
  std::set<Index> seen;
  for (const auto& [callee, span] : info.calls) {
    for (std::vector<Index> open{callee}; !open.empty();) {
      const Index next = open.back();
      open.pop_back();
      if (!seen.insert(next).second) continue;
      if (unit.functions[next].effects.contains(effect)) return span;
      for (const auto& call : unit.functions[next].calls) open.push_back(call.first);
    }
  }
  return std::nullopt;
}

std::optional<Span> findEffect(const Unit& unit, Index function, Effect effect) {
  return function == kNone ? std::nullopt : findEffect(unit, unit.functions[function], effect);
}

// `code` is worked out again and again, whenever its part has changed. `what` names it.
void requireOnlyOfPart(Unit& unit, const FunctionInfo& code, std::string_view what, std::string_view clockCure) {
  for (const Effect effect : {Effect::Waits, Effect::Consumes, Effect::Goes}) {
    if (const std::optional<Span> span = findEffect(unit, code, effect))
      unit.diagnostics.error(
          *span,
          concat(what, " must answer at once, so it cannot wait, take time or run `goto`; keep the result in a var"));
  }
  if (const std::optional<Span> span = findEffect(unit, code, Effect::ReadsClock))
    unit.diagnostics.error(*span,
                           concat(what, " cannot read now(), since it is not worked out as time passes; ", clockCure));
}

void checkConditionsAndAverages(Unit& unit, ComponentInfo& info) {
  Component& component = unit.component(info);
  for (const FunctionInfo& condition : info.conditions) {
    if (!condition.effects.contains(Effect::WaitsInScript))
      requireOnlyOfPart(unit, condition, "the condition of a wait", "give the wait a timeout, or wait for a duration");
    component.awaitsNetwork = component.awaitsNetwork || findEffect(unit, condition, Effect::ReadsNetwork);
    if (const std::optional<Span> span = findEffect(unit, condition, Effect::ReadsNetworkInScript)) {
      unit.diagnostics.warning(
          *span,
          "the solver cannot follow a comparison in TypeScript, so this wait may miss what is true for less than a "
          "step; write it in the action language, as in `wait until level > 3`");
    }
  }
  for (const Statistic& statistic : component.statistics) {
    if (!statistic.isOverTime()) continue;
    requireOnlyOfPart(unit, unit.functions[statistic.sampler], "an average over time", "observe it at intervals");
    if (const std::optional<Span> span = findEffect(unit, statistic.sampler, Effect::ReadsNetwork)) {
      unit.diagnostics.error(*span,
                             "this changes between events, which an average over time does not follow; integrate it, "
                             "as in `der(total) = x`, or observe it at intervals");
    }
  }
}

}  // namespace

void checkEffects(Unit& unit, ComponentInfo& info) {
  checkConditionsAndAverages(unit, info);
  const auto forbid = [&](Index function, Effect effect, std::string_view message) {
    if (const std::optional<Span> span = findEffect(unit, function, effect))
      unit.diagnostics.error(*span, std::string(message));
  };
  Machine& machine = unit.component(info).machine;
  for (const State& state : machine.states) {
    forbid(
        state.onExit, Effect::Goes,
        "`goto` cannot run in an `on-exit`, since the state is already being left; move it to the transition's action");
  }
  for (Transition& transition : machine.transitions) {
    for (const Index function : {transition.guard, transition.delayFunction}) {
      forbid(function, Effect::Waits, "this waits, but a guard or a delay must answer at once; move it to the action");
      forbid(function, Effect::Consumes,
             "this takes time, but a guard or a delay must answer at once; move it to the action");
      forbid(function, Effect::Goes, "this runs `goto`, which a guard or a delay cannot; move it to the action");
    }
    if (transition.trigger != Trigger::When) continue;
    forbid(transition.guard, Effect::ReadsClock,
           "a `when` cannot read now(), since it is not tested as time passes; write on \"after 500ms\"");
    transition.readsNetwork = findEffect(unit, transition.guard, Effect::ReadsNetwork).has_value();
    if (const std::optional<Span> span = findEffect(unit, transition.guard, Effect::ReadsNetworkInScript)) {
      unit.diagnostics.warning(*span,
                               "the solver cannot follow a comparison in TypeScript, so this `when` may miss what is "
                               "true for less than a step; write it in the action language, as in `when [level > 3]`");
    }
  }
}

}  // namespace arche
