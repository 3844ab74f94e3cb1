// The cells are found through program/fields.h, so a new table is fuzzed with no change here.
#include "tests/fuzz/tampering.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "engine/base/text.h"
#include "engine/program/disassembler.h"
#include "engine/program/fields.h"
#include "engine/program/stored_form.h"
#include "engine/program/verifier.h"
#include "engine/run/invariants.h"
#include "engine/run/trace_printing.h"
#include "engine/views/live_view.h"
#include "engine/views/model_view.h"
#include "engine/views/platform_view.h"
#include "engine/views/trace_row.h"

namespace arche::test {
namespace {

struct Edit {
  std::size_t cell = 0;
  char operation = '=';
  std::int64_t amount = 0;

  [[nodiscard]] std::uint64_t appliedTo(std::uint64_t value) const {
    return (operation == '+' ? value : 0) + static_cast<std::uint64_t>(amount);
  }
};

// `next` is the number of the value's first cell, and is moved past its last.
template <typename T>
void walk(T& value, const Edit& edit, std::size_t& next) {
  if constexpr (std::is_scalar_v<T>) {
    if (next++ == edit.cell) value = fromInteger<T>(static_cast<std::int64_t>(edit.appliedTo(integerOf(value))));
  } else if constexpr (requires { fieldsOf(value); }) {
    std::apply([&](auto&... fields) { (walk(fields, edit, next), ...); }, fieldsOf(value));
  } else {
    if (next++ == edit.cell) {
      const auto last = value.empty() ? typename T::value_type{} : value.back();
      value.resize(edit.appliedTo(value.size()) % (value.size() + 3), last);
    }
    if constexpr (List<T>) {
      for (auto& item : value) walk(item, edit, next);
    }
  }
}

// Prints the first events in every way, since printing reads what the tables say.
class DescribingSink final : public TraceSink {
 public:
  explicit DescribingSink(const Run& run) : run_(run) {}

  void write(const TraceEvent& event) override {
    constexpr int kEnough = 100;
    if (++count_ > kEnough) return;
    std::string text = describeRow(run_.program(), run_.values(), event, count_);
    appendEventJson(text, run_.program(), run_.values(), event);
  }

 private:
  const Run& run_;
  int count_ = 0;
};

void readValues(Run& run) {
  const Program& program = run.program();
  const Names names(program);
  describeOverview(run);
  describeFaults(run);
  describeTiming(run);
  for (Index part = 1; part < program.parts.size(); ++part) {
    if (program.componentOf(part).machine.exists()) describeMachine(run, part);
    for (const NamedProbe& named : finalProbes(program, part)) {
      std::string text;
      run.appendJson(text, named.probe);
      try {
        run.appendJson(text, names.probe(named.name));
      } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): a damaged name need not be found
      }
    }
  }
}

}  // namespace

std::string restamped(std::string_view stored) {
  const std::string_view covered = stored.substr(0, stored.size() - std::min(stored.size(), kChecksumBytes));
  return concat(covered, checksumOf(covered));
}

std::size_t countCells(Program& program) {
  std::size_t count = 0;
  walk(program, {.cell = std::string::npos}, count);
  return count;
}

bool applyEdits(Program& program, std::string_view edits) {
  std::istringstream words{std::string(edits)};
  for (Edit edit; !(words >> std::ws).eof();) {
    if (!(words >> edit.cell >> edit.operation >> edit.amount)) return false;
    std::size_t next = 0;
    walk(program, edit, next);
  }
  return true;
}

bool loads(Program& program) {
  if (verify(program)) return false;
  for (Component& component : program.components) component.machine.tables = tabulate(component.machine);
  return true;
}

void exercise(const Program& program) {
  constexpr std::int64_t kWork = 200;
  constexpr int kMostInputs = 16;
  describeModel(program, {}, {});
  longestFlight(program);
  disassemble(program);

  // An input is taken only when the present instant is finished.
  Run run(program, program.seed);
  DescribingSink sink(run);
  const auto finishesInstant = [&] { return run.advance(run.now(), &sink, kWork) == Progress::Reached; };
  int inputs = 0;
  for (Index port = 0; port < program.ports.size(); ++port) {
    for (const PortMessage& received : program.definitionOf(port).receives) {
      if (!program.definitionOf(port).isInput || ++inputs > kMostInputs || !finishesInstant()) break;
      run.apply({run.now(), InjectInput{{port, received.message, {std::vector<Slot>(received.size), {}}}}}, &sink);
    }
  }
  run.advance(program.duration, &sink, kWork);
  readValues(run);
  if (run.hasEnded()) return;
  if (const auto broken = findBrokenInvariant(*run.executable(), run.state())) throw std::logic_error(*broken);
}

}  // namespace arche::test
