// A value that moves is equal to another for no time at all, so `==` between such values is nearly always a slip.
#include <set>

#include "engine/compile/network/equations.h"

namespace arche {
namespace {

constexpr std::string_view kWarning =
    "`==` holds for a value that moves only while it rests exactly there, and not as it passes; compare with `>=` or "
    "`<=`";

// Follows the values that move through a guard's own code, which has no loops.
void warnInGuard(const Assembly& assembly, Equations& equations, Index part, const Transition& transition) {
  const Program& program = assembly.program;
  std::set<Operand> moving;
  const auto moves = [&](Operand operand) {
    if (spaceOf(operand) != Space::Part) return moving.contains(operand);
    const auto unknown = equations.unknownAtSlot.find(program.parts[part].data + offsetOf(operand));
    return unknown != equations.unknownAtSlot.end() && !equations.graph.isHeld(equations.valueOf(unknown->second));
  };
  const Function& guard = program.functions[transition.guard];
  for (Index at = guard.entry; at < guard.end; ++at) {
    const Instruction& i = program.code[at];
    const Opcode& opcode = opcodeOf(i.op);
    const bool readsMoving = (opcode.b == FieldKind::In && moves(i.b)) || (opcode.c == FieldKind::In && moves(i.c));
    if (readsMoving && i.op == Op::EqualFloat) {
      const Span span = assembly.unit.spanOf(program.codePlaces[at]);
      assembly.unit.diagnostics.warning(span, std::string(kWarning));
    }
    if (opcode.a != FieldKind::Out) continue;
    // What is rounded or compared rests between its jumps.
    const bool rests = i.op == Op::Round || i.op == Op::Floor || i.op == Op::Ceil || i.op == Op::FloatToInt ||
                       i.op == Op::RoundEven || (i.op >= Op::EqualFloat && i.op <= Op::AtMostFloat);
    readsMoving && !rests ? void(moving.insert(i.a)) : void(moving.erase(i.a));
  }
}

}  // namespace

void warnOfEqualities(const Assembly& assembly, Equations& equations) {
  for (const ConditionInfo& condition : equations.conditions) {
    if (condition.equality && !equations.graph.isHeld(equations.resolved(condition.argument)))
      assembly.unit.diagnostics.warning(*condition.equality, std::string(kWarning));
  }
  for (const Index part : assembly.program.network.watchers) {
    for (const Transition& transition : assembly.program.componentOf(part).machine.transitions) {
      if (transition.readsNetwork) warnInGuard(assembly, equations, part, transition);
    }
  }
}

}  // namespace arche
