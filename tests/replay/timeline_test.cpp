#include "engine/replay/timeline.h"

#include <gmock/gmock.h>

#include <random>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/compile/model.h"
#include "engine/run/trace_printing.h"

namespace arche {
namespace {

using testing::ElementsAre;

// Everything that a snapshot must hold: queues, suspended bodies, random streams, history and strings made on the way.
constexpr std::string_view kBusyModel = R"(
  message PING { n: int32 }
  component Node {
    in rx: data receives PING
    out tx: data sends PING
    var count: int32  var level: float64
    fn main() ```arche loop { wait us(50 + 100 * rand()); count += 1; send tx PING { n: count } } ```
    states {
      state Up {
        pseudo history Last
        state A  state B
        A -> B on PING do ```arche wait 20us; level = gauss(); log "{n} at {level}" ```
        B -> A on "after 130us"
      }
      state Down
      Up -> Down on PING [n % 7 == 0]
      Down -> Last on "after 300us"
    }
  }
  system S {
    part a: Node  part b: Node
    a.tx -> b.rx { latency: 1ms  jitter: 400us  loss: 0.2 }
    b.tx -> a.rx { jitter: 100us }
  })";

constexpr Time kEnd = 300 * kMillisecond;
constexpr TimelineBudget kTightBudget{{.bytes = 60'000, .firstSpacing = 16}, {.events = 500}};

Program compile(std::string_view source) {
  const Model model("model.arche", [&](const std::string& path) { return SourceFile{path, std::string(source)}; });
  return instantiate(model).takeProgram().value();
}

Input ping(const Program& program, Time time, int n) {
  return {time, injectInput(program, Names(program), "a.rx", "PING", parseJson(concat("{\"n\":", n, '}')))};
}

using Lines = std::vector<std::string>;

// The trace of a plain Run, which knows nothing of snapshots.
Lines straightTrace(const Program& program, const std::vector<Input>& inputs, Time until) {
  struct Printer : TraceSink {
    void write(const TraceEvent& event) override {
      appendTraceLine(lines.emplace_back(), run->program(), run->values(), event);
    }
    const Run* run = nullptr;
    Lines lines;
  } printer;
  Run run(program, 1);
  printer.run = &run;
  for (const Input& input : inputs) {
    if (input.time > until) break;
    run.advance(input.time, &printer);
    run.apply(input, &printer);
  }
  run.advance(until, &printer);
  return printer.lines;
}

Lines keptTrace(Timeline& timeline) {
  while (!timeline.fillWindow(100)) {
  }
  Lines lines;
  for (EventNumber number = timeline.firstKept(); number < timeline.eventCount(); ++number) {
    appendTraceLine(lines.emplace_back(), timeline.program(), timeline.printer(number), timeline.window().at(number));
  }
  return lines;
}

Lines last(const Lines& lines, std::size_t count) {
  return {lines.end() - static_cast<std::ptrdiff_t>(std::min(count, lines.size())), lines.end()};
}

Points wholeSeries(Timeline& timeline, std::size_t position) {
  while (!timeline.catchUpWatches(100)) {
  }
  return timeline.points(timeline.watches().at(position), 0, timeline.now(), 1);
}

TEST(Timeline, PrintsStringsThatTheRunHasFreedSince) {
  const Program program = compile(R"(
    message TEXT { first: string, second: string }
    component Teller {
      out tx: data sends TEXT
      var n: int32  var line: string
      fn main() ```python
        while True:
            self.n += 1
            self.line = f"b{self.n}"
            send(self.tx, TEXT(first=f"a{self.n}", second=self.line))
            print(self.line)
            await wait(us(10))
      ```
    }
    system S { part t: Teller })");
  Timeline timeline(program, {.end = kEnd}, {{.firstSpacing = 1000}, {.events = 20'000}});
  for (const Time target : {kEnd, kEnd / 3, kEnd / 2}) {
    timeline.seek(target);
    const Lines kept = keptTrace(timeline);
    EXPECT_THAT(kept.back(), testing::HasSubstr(concat("log b", target / (10 * kMicrosecond) + 1, '\n')));
    EXPECT_TRUE(kept == last(straightTrace(program, {}, target), 20'000));
    EXPECT_LT(timeline.run().bytes(), 1'000'000U);
  }
}

TEST(Timeline, AnyWanderingWithInputsEqualsAStraightRun) {
  const Program program = compile(kBusyModel);
  Timeline timeline(program, {.end = kEnd}, kTightBudget);
  timeline.watch("a.level");
  std::mt19937 random(5);
  for (int move = 0; move < 60; ++move) {
    const Time target = static_cast<Time>(random() % kEnd);
    while (!timeline.seek(target, 1 + random() % 500)) {
    }
    ASSERT_EQ(timeline.now(), target);
    if (move == 20) timeline.watch("b.state");
    if (random() % 3 == 0) timeline.catchUpWatches(random() % 3000);
    if (random() % 3 == 0) timeline.step();
    if (random() % 4 == 0) timeline.addInput(ping(program, 0, move).action);

    const Lines expected = straightTrace(program, timeline.spec().inputs, timeline.now());
    ASSERT_EQ(timeline.eventCount(), static_cast<EventNumber>(expected.size()));
    if (move % 2 == 0) {
      ASSERT_EQ(keptTrace(timeline), last(expected, 500));
    }
    ASSERT_LE(timeline.snapshots().bytes(), kTightBudget.snapshots.bytes);
  }

  Timeline straight(program, timeline.spec());
  straight.watch("a.level");
  straight.watch("b.state");
  straight.seek(kEnd);
  timeline.seek(kEnd);
  for (const std::size_t position : {0U, 1U}) {
    EXPECT_GT(wholeSeries(straight, position).times.size(), 300U);
    EXPECT_EQ(wholeSeries(timeline, position).times, wholeSeries(straight, position).times);
    EXPECT_EQ(wholeSeries(timeline, position).values, wholeSeries(straight, position).values);
  }
}

TEST(Timeline, SnapshotsStayEvenlySpreadAsTheirSpacingDoubles) {
  constexpr Time kLongEnd = 20 * kEnd;
  const Program program = compile(kBusyModel);
  Timeline timeline(program, {.end = kLongEnd}, {{.count = 16, .firstSpacing = 16}, {}});
  timeline.seek(kLongEnd);
  EXPECT_GE(timeline.snapshots().count(), 8U);
  EXPECT_LE(timeline.snapshots().count(), 16U);
  for (Time time = 0; time <= kLongEnd; time += kMillisecond) {
    ASSERT_LT(time - timeline.snapshots().atTime(time).run.now(), kLongEnd / 6);
  }
}

TEST(Timeline, ARunLargerThanTheBudgetIsReplayedFromItsStart) {
  const Program program = compile(kBusyModel);
  Timeline timeline(program, {.end = kEnd}, {{.bytes = 1, .firstSpacing = 16}, {}});
  timeline.seek(kEnd);
  timeline.seek(kEnd / 2);
  EXPECT_EQ(timeline.snapshots().count(), 1U);
  EXPECT_EQ(keptTrace(timeline), straightTrace(program, {}, kEnd / 2));
}

TEST(Timeline, ARangeIncludesBothItsEndsAndLeavesTheRunAlone) {
  const Program program = compile(kBusyModel);
  const Time from = 100 * kMillisecond;
  const Time to = 120 * kMillisecond;
  const std::vector<Input> inputs{ping(program, from, 1), ping(program, to, 2)};
  Timeline timeline(program, {.end = kEnd, .inputs = inputs}, kTightBudget);
  timeline.seek(kEnd);
  Lines lines;
  timeline.replay(from, to, [&](const TraceEvent& event, const ValuePrinter& printer) {
    appendTraceLine(lines.emplace_back(), program, printer, event);
  });
  const Lines upToEnd = straightTrace(program, inputs, to);
  EXPECT_EQ(lines, last(upToEnd, upToEnd.size() - straightTrace(program, inputs, from - 1).size()));
  EXPECT_EQ(timeline.now(), kEnd);
}

TEST(Timeline, LargePayloadsAreKeptWithinTheWindowsBytes) {
  const Program program = compile(R"(
    message FRAME { pixels: float64[20000] }
    component Camera { out tx: data sends FRAME  fn main() ```arche loop { wait 1ms; send tx FRAME } ``` }
    system S { part camera: Camera })");
  Timeline timeline(program, {.end = kEnd}, {{}, {.bytes = 2U << 20U}});
  timeline.seek(kEnd);
  EXPECT_TRUE(timeline.fillWindow());
  EXPECT_EQ(timeline.eventCount(), 300);
  EXPECT_GT(timeline.firstKept(), 270);
  EXPECT_EQ(timeline.window().at(299).asMessage()->payload.size(), 20'000U);
}

TEST(Timeline, ARecordingTakesNoInputsAndKeepsItsOwnOnReset) {
  const Program program = compile(kBusyModel);
  Timeline timeline(program, {.end = kEnd, .inputs = {ping(program, 5, 1)}, .isRecording = true, .standIns = {2}});
  EXPECT_THROW(timeline.addInput(ping(program, 0, 2).action), Refusal);
  timeline.seek(10);
  timeline.reset();
  EXPECT_EQ(timeline.now(), 0);
  EXPECT_EQ(timeline.spec().inputs.size(), 1U);
}

TEST(Breakpoint, AStateIsEnteredFromOutsideOrAgainButNotByAMoveInsideIt) {
  const Program program = compile(R"(
    component M {
      states {
        state Idle
        state Busy { state A  state B  A -> B on "after 1ms" }
        Idle -> Busy on "after 1ms"
        Busy -> Busy on "after 3ms"
      }
    }
    system S { part m: M })");
  const auto pausesOn = [&](std::string_view state) {
    const std::vector<Breakpoint> breakpoints{
        {Breakpoint::Kind::State, 1, findNamed(program.componentOf(1).machine.states, state)}};
    Timeline timeline(program, {.end = 6 * kMillisecond});
    std::vector<Time> times;
    while (timeline.play(kNever, breakpoints, Run::kUnlimitedWork)) times.push_back(timeline.now() / kMillisecond);
    return times;
  };
  EXPECT_THAT(pausesOn("Busy"), ElementsAre(1, 4));
  EXPECT_THAT(pausesOn("B"), ElementsAre(2, 5));
}

}  // namespace
}  // namespace arche
