// An expression is worked out in three steps: copy what it reads into the frame, call the interpreter, and take the
// result from the start of the frame.
#include "engine/run/evaluation.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/program/string_slots.h"
#include "engine/run/configuration.h"
#include "engine/run/run.h"

namespace arche {
namespace {

Slot countOf(const Observed& observed, const Run& run) {
  Slot total = 0;
  for (const Index slot : observed.counts) total += run.state().data[slot];
  return total;
}

Slot stateOf(const Observed& observed, const Run& run) {
  if (observed.kind == Observed::Kind::InStates)
    return std::ranges::all_of(observed.states, [&](Index state) { return run.isIn(observed.part, state); }) ? 1 : 0;
  const Configuration configuration(run.state(), run.state().parts[observed.part]);
  const Index leaf = configuration.currentLeaves().firstBetween(0, sizeOf(observed.states));
  return leaf == kNone ? 0 : observed.states[leaf];
}

// Says whether any slot has changed, as it mostly has not.
bool update(Slot* copy, const Slot* value, Index first, Index end) {
  if (std::equal(value + first, value + end, copy + first)) return false;
  std::copy(value + first, value + end, copy + first);
  return true;
}

// The cost follows what the list holds, and not its capacity. The elements may wrap round the end of the ring.
bool updateList(Slot* copy, const Slot* list, const Type& type, Index elementSize) {
  const auto start = [&](Index place) { return ListHeader::kSlots + place * elementSize; };
  const Index count = ListHeader::count(list, type.length);
  const Index oldest = count == 0 ? 0 : ListHeader::placeOf(list, 0, type.length);
  const Index beforeWrap = std::min(count, type.length - oldest);
  if (oldest == 0) return update(copy, list, 0, start(count));
  const bool hasChanged = update(copy, list, 0, start(count - beforeWrap));
  return update(copy, list, start(oldest), start(oldest + beforeWrap)) || hasChanged;
}

bool update(Slot* copy, Slot value) { return std::exchange(*copy, value) != value; }

bool isOneSlot(const Program& program, Index type) { return program.types[type].isScalar() && type != kString; }

[[gnu::noinline]] bool observeAny(const Observed& observed, Run& run, Slot* slots) {
  if (observed.kind == Observed::Kind::Count) return update(slots, countOf(observed, run));
  if (observed.kind != Observed::Kind::Value) return update(slots, stateOf(observed, run));
  const Probe& probe = observed.probe;
  const Reading reading =
      probe.kind == Probe::Kind::Var ? Reading{probe.type, &run.state().data[probe.slot]} : run.read(probe);
  if (reading.type == kNone) return false;
  const std::vector<Type>& types = run.program().types;
  const Type& type = types[reading.type];
  // A port's messages may give one field different types of number. The expression then takes it as a float.
  if (reading.type != observed.type) return update(slots, floatSlot(numberOf(type, *reading.slots)));
  if (isOneSlot(run.program(), reading.type)) return update(slots, *reading.slots);
  const bool hasChanged = type.kind == TypeKind::List ? updateList(slots, reading.slots, type, types[type.element].size)
                                                      : update(slots, reading.slots, 0, type.size);
  // The number of a string that the run made may have come to mean another.
  return hasChanged || run.hasMadeStrings();
}

// Copies the value into the frame, and says whether that has changed. Most are vars that hold a number.
inline bool observe(const Observed& observed, Run& run, vm::Stack& stack) {
  Slot* const slots = stack.data() + vm::kFirstFrame + observed.inFrame;
  const Probe& probe = observed.probe;
  const bool isVar = observed.kind == Observed::Kind::Value && probe.kind == Probe::Kind::Var;
  return isVar && isOneSlot(run.program(), probe.type) ? update(slots, run.state().data[probe.slot])
                                                       : observeAny(observed, run, slots);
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

void loadFrame(const PlanExpression& expression, Run& run, vm::Stack& stack) {
  ReadOnlyHost host(run);
  run.executable()->interpreter.attach(host, stack, run.program().functions[expression.function].frameSize);
  for (const Observed& observed : expression.reads) observe(observed, run, stack);
}

Slot* callInFrame(const PlanExpression& expression, const Run& run, vm::Stack& stack) {
  const vm::Interpreter& interpreter = run.executable()->interpreter;
  ReadOnlyHost host(run);
  interpreter.attach(host, stack, run.program().functions[expression.function].frameSize);
  host.registers.fuel = limits::kBodyFuel;
  interpreter.call(host, expression.function);
  return stack.data() + vm::kFirstFrame;
}

// Finds parts whose values can all be zero without changing the condition's result. It tries many at once, and halves
// a range that cannot go, so a few culprits among many parts are found in few trials.
class Acquittal {
 public:
  Acquittal(const PlanExpression& condition, Run& run)
      : condition_(condition), run_(run), isCleared_(run.program().parts.size()) {
    loadFrame(condition, run, stack_);
    result_ = *callInFrame(condition, run, stack_);
    clear(0, sizeOf(isCleared_));
  }

  [[nodiscard]] bool clears(Index part) const { return part != kNone && isCleared_[part] != 0; }

 private:
  void clear(Index first, Index end) {
    vm::Stack trial = stack_;
    for (const Observed& read : condition_.reads) {
      if (read.part >= first && read.part < end)
        std::fill_n(trial.data() + vm::kFirstFrame + read.inFrame, run_.program().types[read.type].size, 0);
    }
    if (trial == stack_ || givesSameResult(trial)) {
      stack_ = std::move(trial);
      std::fill(isCleared_.begin() + first, isCleared_.begin() + end, 1);
    } else if (end - first > 1) {
      clear(first + (end - first) / 2, end);
      clear(first, first + (end - first) / 2);
    }
  }

  bool givesSameResult(vm::Stack& trial) const {
    try {
      return *callInFrame(condition_, run_, trial) == result_;
    } catch (const Refusal&) {
      return false;
    }
  }

  const PlanExpression& condition_;
  Run& run_;
  vm::Stack stack_;
  Slot result_ = 0;
  std::vector<Index> isCleared_;
};

}  // namespace

Literal evaluateToLiteral(const PlanExpression& expression, Run& run) {
  vm::Stack stack;
  loadFrame(expression, run, stack);
  const Slot* const result = callInFrame(expression, run, stack);
  Literal literal{{result, result + run.program().types[expression.type].size}};
  // The literal may be replayed in another run, which numbers its strings differently.
  forEachString(run.program(), expression.type, 0, [&](Index at) {
    literal.strings.emplace_back(at, run.values().string(std::exchange(literal.slots[at], 0)));
  });
  return literal;
}

void Monitor::refresh(Run& run, Index part) {
  const std::vector<Dependency>& all = condition_->dependencies;
  for (auto next = std::ranges::lower_bound(all, part, {}, &Dependency::part); next != all.end() && next->part == part;
       ++next)
    isStale_ = observe(condition_->reads[next->read], run, stack_) || isStale_;
}

bool Monitor::holds(Run& run, const Touched& touched) {
  const std::vector<Dependency>& all = condition_->dependencies;
  if (stack_.empty()) {
    loadFrame(*condition_, run, stack_);
  } else if (touched.isAll || touched.parts.size() > all.size()) {
    for (const Observed& observed : condition_->reads) isStale_ = observe(observed, run, stack_) || isStale_;
  } else {
    for (const Index part : touched.parts) refresh(run, part);
    if (!all.empty() && all.back().part == kNone) refresh(run, kNone);
  }
  if (isStale_) isTrue_ = *callInFrame(*condition_, run, stack_) != 0;
  isStale_ = condition_->readsClock;
  return isTrue_;
}

ValuesRead valuesRead(const PlanExpression& expression, Run& run) {
  ValuesRead values;
  std::unordered_set<std::string_view> seen;
  for (const Observed& observed : expression.reads) {
    if (!seen.insert(observed.name).second) continue;
    ValueRead& value = values.emplace_back(ValueRead{&observed});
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

ValuesRead evidenceAgainst(const PlanExpression& condition, Run& run) {
  ValuesRead values = valuesRead(condition, run);
  if (!condition.spansParts) return values;
  const Acquittal acquittal(condition, run);
  const auto isCleared = [&](const ValueRead& value) { return acquittal.clears(value.observed->part); };
  if (std::ranges::all_of(values, isCleared)) return values;
  for (ValueRead& value : values) value.isInvolved = !isCleared(value);
  return values;
}

std::string withValues(std::string text, const ValuesRead& values) {
  constexpr int kMostShown = 24;
  int count = 0;
  for (const ValueRead& value : values) {
    if (value.isInvolved && ++count <= kMostShown)
      append(text, count == 1 ? ": " : ", ", value.name(), " = ", shortened(value.text));
  }
  if (count > kMostShown) append(text, " and ", count - kMostShown, " more");
  return text;
}

}  // namespace arche
