// An expression is worked out in three steps: copy what it reads into the frame, call the interpreter, and take the
// result from the start of the frame.
#include "engine/drive/plans/evaluation.h"

#include <algorithm>
#include <utility>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/program/string_slots.h"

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
  // A port's messages may give one field different types of number. The expression then takes it as a float.
  const Reading reading = run.read(observed.probe);
  const Type& type = run.program().types[reading.type];
  if (reading.type == observed.type) {
    std::copy_n(reading.slots, type.size, slots);
  } else {
    *slots = floatSlot(numberOf(type, *reading.slots));
  }
}

// The compiler refuses an expression that has an effect or names a part's data, so this host offers neither.
class ReadOnlyHost final : public vm::Host {
 public:
  explicit ReadOnlyHost(const Run& run) : run_(run) {}

  [[nodiscard]] Time now() const override { return run_.now(); }
  [[nodiscard]] const std::string& string(Slot number) const override { return run_.values().string(number); }
  // The judge names the whole line as the place.
  void fail(Index /*place*/, std::string_view text) override { throw Refusal(std::string(text)); }

 private:
  const Run& run_;
};

}  // namespace

std::span<const Slot> evaluate(const PlanExpression& expression, Run& run, vm::Stack& stack) {
  const vm::Interpreter& interpreter = run.executable()->interpreter;
  ReadOnlyHost host(run);
  interpreter.attach(host, stack, run.program().functions[expression.function].frameSize);
  for (const Observed& observed : expression.reads) {
    observe(observed, run, stack.data() + vm::kFirstFrame + observed.inFrame);
  }
  host.registers.fuel = limits::kBodyFuel;
  interpreter.call(host, expression.function);
  return std::span(stack).subspan(vm::kFirstFrame, run.program().types[expression.type].size);
}

Literal evaluateToLiteral(const PlanExpression& expression, Run& run, vm::Stack& stack) {
  const std::span<const Slot> result = evaluate(expression, run, stack);
  Literal literal{{result.begin(), result.end()}};
  // The literal may be replayed in another run, which numbers its strings differently.
  forEachString(run.program(), expression.type, 0, [&](Index at) {
    literal.strings.emplace_back(at, run.values().string(std::exchange(literal.slots[at], 0)));
  });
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
