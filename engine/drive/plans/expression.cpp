#include "engine/drive/plans/expression.h"

#include <algorithm>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/vm/long_integers.h"

namespace arche {
namespace {

Slot countOf(const Observed& observed, Run& run) {
  Slot total = 0;
  for (const Probe& count : observed.counts) total += *run.read(count).slots;
  return total;
}

void observe(const Observed& observed, Run& run, Slot* slots) {
  const Index part = observed.probe.part;
  if (observed.kind == Observed::Kind::Count) {
    *slots = countOf(observed, run);
    return;
  }
  if (observed.kind == Observed::Kind::InStates) {
    *slots = std::ranges::all_of(observed.states, [&](Index state) { return run.isIn(part, state); }) ? 1 : 0;
    return;
  }
  if (observed.kind == Observed::Kind::StateName) {
    const std::vector<Slot> leaves = run.leaves(part);
    *slots = leaves.empty() ? 0 : observed.states[static_cast<Index>(leaves[0])];
    return;
  }
  const Reading reading = run.read(observed.probe);
  const Type& type = run.program().types[reading.type];
  if (reading.type == observed.type) {
    std::copy_n(reading.slots, type.size, slots);
  } else {
    *slots = floatSlot(numberOf(type, *reading.slots));
  }
}

void execute(const Run& run, Index entry, Slot* frame) {
  const Program& program = run.program();
  const auto in = [&](Operand at) -> const Slot* {
    return (spaceOf(at) == Space::Constant ? program.constants.data() : frame) + offsetOf(at);
  };
  const auto out = [&](Operand at) { return frame + offsetOf(at); };
  for (Index next = entry;;) {
    const Instruction& i = program.code[next++];
    switch (i.op) {
      case Op::Return:
        return;
      case Op::Fail:
        throw Refusal(program.strings[i.n]);
      case Op::Move:
        *out(i.a) = *in(i.b);
        break;
      case Op::Copy:
        std::copy_n(in(i.b), i.n, out(i.a));
        break;
      case Op::Clear:
        std::fill_n(out(i.a), i.n, 0);
        break;
      case Op::CheckIndex:
        if (static_cast<std::uint64_t>(*in(i.b)) < i.n) break;
        throw Refusal(concat("the index ", *in(i.b), " is out of range; it must be from 0 to ", i.n - 1));
      case Op::LoadAt:
        std::copy_n(in(i.b) + *in(i.c), i.n, out(i.a));
        break;
      case Op::Jump:
        next = i.n;
        break;
      case Op::JumpIf:
      case Op::JumpUnless:
        if ((*in(i.b) != 0) == (i.op == Op::JumpIf)) next = i.n;
        break;
      case Op::CompareStrings:
        *out(i.a) = threeWay(run.values().string(*in(i.b)).compare(run.values().string(*in(i.c))), 0);
        break;
      case Op::StringLength:
        *out(i.a) = static_cast<Slot>(countCharacters(run.values().string(*in(i.b))));
        break;
      case Op::Now:
        *out(i.a) = run.now();
        break;
      default:
        if (const Fault fault = compute(i, out(i.a), in(i.b), in(i.c)); fault != Fault::None) {
          throw Refusal(describeFault(fault, *in(i.b), *in(i.c)));
        }
    }
  }
}

void spellOutStrings(const Run& run, Index index, Index at, Literal& literal) {
  const std::vector<Type>& types = run.program().types;
  const Type& type = types[index];
  if (index == kString) literal.strings.emplace_back(at, run.values().string(std::exchange(literal.slots[at], 0)));
  for (const Field& field : type.fields) spellOutStrings(run, field.type, at + field.offset, literal);
  for (Index i = 0; i < type.length; ++i)
    spellOutStrings(run, type.element, at + i * types[type.element].size, literal);
}

}  // namespace

void evaluate(const PlanExpression& expression, Run& run, std::vector<Slot>& frame) {
  const Function& function = run.program().functions[expression.function];
  if (frame.size() < function.frameSize) frame.resize(function.frameSize);
  for (const Observed& observed : expression.reads) observe(observed, run, frame.data() + observed.inFrame);
  execute(run, function.entry, frame.data());
}

Literal evaluateToLiteral(const PlanExpression& expression, Run& run) {
  Literal literal;
  evaluate(expression, run, literal.slots);
  literal.slots.resize(run.program().types[expression.type].size);
  spellOutStrings(run, expression.type, 0, literal);
  return literal;
}

ValuesRead valuesRead(const PlanExpression& expression, Run& run) {
  ValuesRead values;
  for (const Observed& observed : expression.reads) {
    if (std::ranges::count(values, observed.name, &ValueRead::name) > 0) continue;
    ValueRead& value = values.emplace_back(ValueRead{observed.name});
    observed.kind == Observed::Kind::Count ? append(value.json, countOf(observed, run))
                                           : run.appendJson(value.json, observed.probe);
    if (observed.kind != Observed::Kind::Value) {
      value.text = value.json;
      continue;
    }
    const Reading reading = run.read(observed.probe);
    run.values().appendJson(value.text, reading.type, reading.slots, ValuePrinter::Durations::WithUnits);
  }
  return values;
}

}  // namespace arche
