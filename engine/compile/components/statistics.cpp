// A sampler is declared with its statistic, so that a body can be told that it may not `observe` that one.
#include "engine/compile/components/statistics.h"

#include "engine/compile/code/expressions.h"
#include "engine/compile/components/components.h"

namespace arche {

void declareStatistics(Unit& unit, ComponentInfo& info) {
  std::vector<Statistic>& statistics = unit.component(info).statistics;
  for (const StatisticDecl& decl : info.decl->statistics) {
    unit.diagnostics.attempt([&] {
      declareMember(unit, info, decl.name) = {Member::Kind::Statistic, sizeOf(statistics), decl.name.span};
      statistics.push_back({decl.name.text, decl.averaged ? declareFunction(unit, decl.name.text) : kNone});
    });
  }
}

void compileSamplers(Unit& unit, ComponentInfo& info) {
  for (const StatisticDecl& decl : info.decl->statistics) {
    const Member& member = *info.member(decl.name.text);
    if (!decl.averaged || member.kind != Member::Kind::Statistic || member.span.begin != decl.name.span.begin) continue;
    unit.diagnostics.attempt([&] {
      Scope scope{.component = &info, .function = unit.component(info).statistics[member.index].sampler};
      unit.program.functions[scope.function].answersAtOnce = true;
      Emitter emitter(unit, 1);
      Expressions(unit, emitter, scope).observe(member.index, *decl.averaged);
      emitter.finish(scope.function, decl.averaged->span);
    });
  }
}

}  // namespace arche
