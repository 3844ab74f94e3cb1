// The driver's promises: one order of things at each time, pauses that change nothing, and recordings that replay.
#include <gmock/gmock.h>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/drive/core/harness.h"
#include "engine/replay/cursor.h"
#include "engine/run/trace_printing.h"
#include "tests/support/model.h"

namespace arche::test {
namespace {

using ::testing::ElementsAre;

constexpr Time kPeriod = 2 * kMillisecond;

// Each input makes several events, so that an instant has room for pauses.
constexpr std::string_view kRig = R"(
message N { n: int32 }
sensor Probe { out out: data sends N }
actuator Pump { in cmd: data receives N }
component Control {
  in rx: data receives N { handler N -> take }
  out cmd: data sends N
  fn take(n: int32) ```arche
    log "took {n}"
    send cmd N { n: n }
  ```
  fn main() ```arche
    wait 2ms
    log "own event"
  ```
}
system Rig {
  part probe: Probe
  part control: Control
  part pump: Pump
  probe.out -> control.rx
  control.cmd -> pump.cmd
})";

Json numbered(int n) { return parseJson(concat("{\"n\":", n, '}')); }

// Gives the readings 1 and 2 at the end of each step.
class CountingPlant final : public Plant {
 public:
  explicit CountingPlant(const Program& program) : program_(program), names_(program) {}

  PlantOpening start(std::uint64_t /*seed*/, const std::string& /*keyframe*/) override {
    return {kPeriod, {names_.port("probe.out")}, {names_.port("pump.cmd")}};
  }
  std::vector<ReadingInput> step(const PlantStep& step) override {
    commandCounts.push_back(step.commands.size());
    return {reading(1), reading(2)};
  }

  std::vector<std::size_t> commandCounts;

 private:
  [[nodiscard]] ReadingInput reading(int n) const {
    return {outgoingMessage(program_, names_, "probe.out", "N", numbered(n))};
  }

  const Program& program_;
  Names names_;
};

class OneInputSupervisor final : public Supervisor {
 public:
  explicit OneInputSupervisor(Input input) : input_(std::move(input)) {}

  [[nodiscard]] Time nextTime() const override { return input_ ? input_->time : kNever; }
  [[nodiscard]] bool hasOpenWindow() const override { return true; }
  void look(Run& run, const Touched& /*touched*/) override { looks.emplace_back(run.now(), run.eventsHandled()); }
  std::optional<Input> nextInput(Run& run) override {
    return nextTime() == run.now() ? std::exchange(input_, std::nullopt) : std::nullopt;
  }

  std::vector<std::pair<Time, std::int64_t>> looks;

 private:
  std::optional<Input> input_;
};

class LineSink final : public NumberedSink {
 public:
  explicit LineSink(const Run& source) { run = &source; }

  void write(const TraceEvent& event) override {
    appendEventText(lines.emplace_back(), run->program(), run->values(), event);
  }

  Lines lines;
};

Input injection(const Program& program, Time time, int n) {
  return {time, injectInput(program, Names(program), "control.rx", "N", numbered(n))};
}

struct Driven {
  Lines trace;
  std::vector<std::pair<Time, std::int64_t>> looks;
  std::vector<std::size_t> commandCounts;
  int pauses = 0;
};

// Two periods, with something from every source at the end of the first.
Driven driveRig(bool hasPlant, std::int64_t work) {
  const Program program = compile(std::string(kRig));
  CountingPlant plant(program);
  Lockstep lockstep(program, plant, 1, "");
  OneInputSupervisor supervisor(injection(program, kPeriod, 5));
  const RunSpec spec{.inputs = {injection(program, kPeriod, 3), injection(program, kPeriod, 4)},
                     .standIns = lockstep.standIns()};
  Driver driver(program, spec);
  LineSink sink(driver.run);
  const InputSources sources{spec.inputs, hasPlant ? &lockstep : nullptr, &supervisor};
  int pauses = 0;
  while (driver.drive(sources, 2 * kPeriod, &sink, {work}) == Progress::Paused) ++pauses;
  return {sink.lines, supervisor.looks, plant.commandCounts, pauses};
}

TEST(Driver, TheModelGoesFirstThenThePlantTheListAndTheSupervisor) {
  const Driven driven = driveRig(true, Run::kUnlimitedWork);
  Lines logs;
  for (const std::string& line : driven.trace) {
    for (const char* said : {"own event", "took "}) {
      if (const std::size_t at = line.find(said); at != std::string::npos) logs.push_back(line.substr(at));
    }
  }
  EXPECT_THAT(logs, ElementsAre("own event", "took 1", "took 2", "took 3", "took 4", "took 5", "took 1", "took 2"));
  // Commands that arrive just at a period go to the step that starts there.
  EXPECT_THAT(driven.commandCounts, ElementsAre(0, 5));
}

TEST(Driver, PausesChangeNothingThatAnyoneSees) {
  for (const bool hasPlant : {false, true}) {
    const Driven straight = driveRig(hasPlant, Run::kUnlimitedWork);
    const Driven halting = driveRig(hasPlant, 1);
    EXPECT_GT(halting.pauses, 5);
    EXPECT_EQ(halting.trace, straight.trace);
    EXPECT_EQ(halting.looks, straight.looks);
    EXPECT_EQ(halting.commandCounts, straight.commandCounts);
  }
}

TEST(Driver, ARecordingReplaysWithoutThePlant) {
  const Program program = compile(std::string(kRig));
  CountingPlant plant(program);
  Harness harness(program, {.end = 3 * kPeriod, .inputs = {injection(program, kPeriod, 3)}},
                  {.plant = &plant, .keepsRecording = true});
  LineSink live(harness.run());
  ASSERT_TRUE(harness.runToEnd(&live, [] { return true; }));

  const RunSpec recording = harness.recording();
  EXPECT_EQ(recording.inputs.size(), 7U);
  Cursor cursor(program, recording);
  LineSink replayed(cursor.run);
  while (cursor.isShortOf(recording.end)) cursor.advance(recording.inputs, recording.end, &replayed, 1);
  EXPECT_EQ(replayed.lines, live.lines);
  EXPECT_TRUE(cursor.run.takePlantCommands().empty());
}

}  // namespace
}  // namespace arche::test
