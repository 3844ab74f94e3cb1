// Refuses what a guard, a delay or an `on-exit` must not do, whether it does so itself or in a function that it calls.
#include <set>

#include "engine/base/text.h"
#include "engine/compile/components/components.h"

namespace arche {
namespace {

// Where in `function` the effect begins: the statement itself, or the call that leads to it.
std::optional<Span> findEffect(const Unit& unit, Index function, Effect effect) {
  if (function == kNone) return std::nullopt;
  const FunctionInfo& info = unit.functions[function];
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

}  // namespace

void checkEffects(Unit& unit, ComponentInfo& info) {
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
