#include "engine/views/trace_view.h"

#include <gmock/gmock.h>

#include <random>

#include "engine/base/json.h"
#include "engine/run/trace_printing.h"
#include "engine/views/status_view.h"
#include "tests/support/model.h"

namespace arche {
namespace {

constexpr const char* kChatter = R"(
  message TICK { n: int32 }
  component Source {
    out tx: data sends TICK
    var n: int32
    fn main() ```arche loop { wait 10us; n += 1; send tx TICK { n: n } } ```
  }
  component Sink {
    var share: int32
    in rx: data receives TICK { on-receive ```arche
      if n % 997 == 1 { log "Needle {n}" }
      share = 10 / (n % 3000)
    ``` }
  }
  system S { part source: Source  part sink: Sink  source.tx -> sink.rx { latency: 3us } })";

constexpr Time kChatterEnd = 100 * kMillisecond;
constexpr TimelineBudget kSmallWindow{{.count = 16, .firstSpacing = 64}, {.events = 300}};

InjectInput tick(const Timeline& timeline, int n) {
  return injectInput(timeline.program(), timeline.names(), "sink.rx", "TICK", parseJson(concat("{\"n\":", n, '}')));
}

// The numbers of the events whose text has `word`, from a replay of the whole run.
std::vector<EventNumber> eventsWith(const Timeline& timeline, std::string_view word) {
  std::vector<EventNumber> found;
  EventNumber number = 0;
  timeline.replay(0, timeline.reached(), [&](const TraceEvent& event, const ValuePrinter& printer) {
    std::string text;
    appendEventText(text, timeline.program(), printer, event);
    if (text.find(word) != std::string::npos) found.push_back(number);
    ++number;
  });
  return found;
}

std::vector<EventNumber> numbersOf(const Json& frame) {
  std::vector<EventNumber> numbers;
  for (const Json& row : frame.at("rows")) numbers.push_back(row.at("index").get<EventNumber>());
  return numbers;
}

Json settled(TraceView& view, const Timeline& timeline, const RowRequest& request, std::int64_t work) {
  view.describe(timeline, request, work);
  while (!view.search(timeline, work)) {
  }
  return parseJson(view.describe(timeline, request, work));
}

TEST(TraceView, ListsAndCountsWhatAWholeReplayFindsThroughAnyWandering) {
  const Program program = test::compile(kChatter);
  for (const char* word : {"", "Needle", "7", "TICK"}) {
    Timeline timeline(program, {.end = kChatterEnd}, kSmallWindow);
    TraceView view({.counts = 32, .firstSpacing = 8});
    std::mt19937 random(3);
    for (int move = 0; move < 25; ++move) {
      timeline.seek(static_cast<Time>(random() % kChatterEnd));
      for (auto inputs = random() % 6; inputs > 3; --inputs) timeline.addInput(tick(timeline, 1));
      if (move == 15) timeline.reset();
      RowRequest request{{.text = word}, {}, 5, 3};
      if (move % 3 == 1) request.around = static_cast<EventNumber>(random()) % (timeline.furthest().events() + 1);
      const Json frame = settled(view, timeline, request, 1 + static_cast<std::int64_t>(random() % 400));

      const std::vector<EventNumber> all = eventsWith(timeline, word);
      const auto middle = std::ranges::lower_bound(all, request.around.value_or(timeline.eventCount()));
      const auto first = middle - std::min<std::ptrdiff_t>(5, middle - all.begin());
      const auto end = middle + std::min<std::ptrdiff_t>(3, all.end() - middle);
      ASSERT_EQ(numbersOf(frame), std::vector(first, end)) << word << ", move " << move;
      ASSERT_EQ(frame.at("matches"), std::ranges::lower_bound(all, timeline.eventCount()) - all.begin());
      ASSERT_EQ(frame.at("earlier"), first != all.begin());
      ASSERT_EQ(frame.at("later"), all.end() - end);
      ASSERT_TRUE(frame.at("progress").is_null());
      ASSERT_LE(view.keptCounts(), 32U);
    }
  }
}

TEST(TraceView, ShowsItsProgressAndTheLatestRowsWhileItSearches) {
  const Program program = test::compile(kChatter);
  Timeline timeline(program, {.end = kChatterEnd}, kSmallWindow);
  timeline.seek(kChatterEnd);
  timeline.fillWindow();
  TraceView view;
  const RowRequest request{{.text = "tick"}, {}, 2, 0};
  const Json early = parseJson(view.describe(timeline, request, 200));
  const Json later = parseJson(view.describe(timeline, request, 200));
  EXPECT_LT(early.at("progress"), later.at("progress"));
  EXPECT_LT(later.at("progress"), 0.1);
  EXPECT_THAT(numbersOf(early), testing::ElementsAre(timeline.eventCount() - 2, timeline.eventCount() - 1));
}

TEST(TraceView, SearchesALongInstantALittleAtATime) {
  const Program program = test::compile(R"(
    message PING { n: int32 }
    component Echo {
      out tx: data sends PING
      in rx: data receives PING { on-receive ```arche if n < 20000 { send tx PING { n: n + 1 } } ``` }
      fn main() ```arche wait 1ms; send tx PING ```
    }
    system S { part e: Echo  e.tx -> e.rx })");
  Timeline timeline(program, {.end = kChatterEnd}, kSmallWindow);
  timeline.seek(kChatterEnd);
  TraceView view;
  const RowRequest request{{.text = ":12345}"}, {}, 5, 0};
  EXPECT_LT(parseJson(view.describe(timeline, request, 500)).at("progress"), 0.1);
  EXPECT_THAT(numbersOf(settled(view, timeline, request, 500)), testing::ElementsAre(12345));
}

TEST(ErrorLog, KeepsErrorsThatAFastSeekPassedAndCountsEachOnce) {
  const Program program = test::compile(kChatter);
  Timeline timeline(program, {.end = kChatterEnd}, kSmallWindow);
  for (const Time time : {kChatterEnd, Time{0}, kChatterEnd}) timeline.seek(time);
  timeline.seek(70 * kMillisecond);
  Json status = parseJson(describeStatus(timeline));
  EXPECT_EQ(status.at("errorCount"), 3);
  EXPECT_EQ(status.at("errorTimes"), Json({30'003'000, 60'003'000, 90'003'000}));
  EXPECT_EQ(status.at("firstError").at("index"), eventsWith(timeline, "error").front());

  timeline.addInput(tick(timeline, 0));
  status = parseJson(describeStatus(timeline));
  EXPECT_EQ(status.at("errorCount"), 3);
  EXPECT_EQ(status.at("errorTimes"), Json({30'003'000, 60'003'000, 70'000'000}));
  EXPECT_EQ(status.at("inputTimes"), Json({70'000'000}));

  timeline.seek(kMillisecond);
  timeline.addInput(tick(timeline, 2));
  EXPECT_EQ(timeline.errors().count(), 0);
  EXPECT_FALSE(timeline.errors().first());
}

TEST(ErrorLog, ThinsAFloodOfErrorsEvenly) {
  const Program program = test::compile(R"(
    component Faulty { var n: int32  states { state A  A -> A on "after 5us" do ```arche n = 1 / n ``` } }
    system S { part f: Faulty })");
  Timeline timeline(program, {.end = kChatterEnd});
  timeline.seek(kChatterEnd);
  const std::vector<Time>& times = timeline.errors().times();
  EXPECT_EQ(timeline.errors().count(), 20'000);
  EXPECT_LE(times.size(), ErrorLog::kMostTimes);
  EXPECT_EQ(times.front(), 5 * kMicrosecond);
  for (std::size_t i = 1; i < times.size(); ++i) ASSERT_LT(times[i] - times[i - 1], kChatterEnd / 1000);
  EXPECT_GT(times.back(), kChatterEnd - kChatterEnd / 1000);
}

}  // namespace
}  // namespace arche
