// However a schedule was come by, it is the one that a plain run has.
#include "engine/replay/schedule.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <tuple>

#include "tests/support/model.h"

namespace arche::test {
namespace {

constexpr Time kLength = 200 * kMillisecond;

using Row = std::tuple<Index, Time, Time, Status, Occupant>;

const Program& program() {
  static const Program kProgram = compileFile("tests/fuzz/platform.arche", {.platform = PlatformIs::On});
  return kProgram;
}

ScheduleRequest allLanes(Time from, Time to, Time grain) { return {from, to, grain, 0, sizeOf(laneTitles(program()))}; }

// Neighbours that are alike are joined, since nothing shows where a lane was idle for no time.
std::vector<Row> joined(std::vector<Row> rows) {
  std::ranges::sort(rows);
  std::vector<Row> kept;
  for (auto [lane, from, to, status, occupant] : rows) {
    if (!kept.empty() && kept.back() == Row{lane, std::get<1>(kept.back()), from, status, occupant}) {
      from = std::get<1>(kept.back());
      kept.pop_back();
    }
    kept.emplace_back(lane, from, to, status, occupant);
  }
  return kept;
}

std::vector<Row> plainRun(const RunSpec& spec, Time from, Time to) {
  struct Collector final : TraceSink, StretchReader {
    Collector(const Run& plain, Time first) : StretchReader(plain), start(first) { lanes = this; }
    void write(const TraceEvent& /*event*/) override {}
    void laneMarked(Index /*lane*/, LaneMark /*mark*/) override {}
    void onStretch(const Stretch& s) override {
      if (s.to > start) rows.emplace_back(s.lane, std::max(s.from, start), s.to, s.status, s.occupant);
    }
    Time start;
    std::vector<Row> rows;
  };
  Driver driver(program(), spec);
  Collector collector(driver.run, from);
  driver.drive({spec.inputs}, to, &collector);
  collector.forEachOpen([&](const Stretch& stretch) { collector.onStretch(stretch); });
  return joined(collector.rows);
}

std::vector<Row> rowsOf(const Schedule& schedule) {
  std::vector<Row> rows;
  const std::vector<ScheduleLane> lanes = schedule.lanes();
  for (Index lane = 0; lane < lanes.size(); ++lane) {
    for (const auto& [from, to, spent, occupant] : lanes[lane].blocks)
      rows.emplace_back(lane, from, to, static_cast<Status>(std::ranges::max_element(spent) - spent.begin()), occupant);
  }
  return joined(rows);
}

TEST(Schedule, IsThatOfAPlainRunAfterAnySeeksAndFaults) {
  Timeline timeline(program(), {.seed = 1, .end = kLength}, {{.bytes = 400'000, .firstSpacing = 64}});
  Schedule schedule(timeline);
  std::mt19937_64 random(1);
  Time from = 0;
  for (int round = 0; round < 60; ++round) {
    timeline.seek(static_cast<Time>(random() % kLength) + 1);
    if (round % 3 == 1) {
      const auto kind = static_cast<FaultKind>(random() % 4);
      timeline.addInput(faultInput(program(), timeline.names(), kind, {"node[0]"}));
      timeline.seek(timeline.now() + 3 * kMillisecond);
    }
    if (round % 10 == 9 || from >= timeline.now()) from = static_cast<Time>(random() % timeline.now());
    while (!schedule.record(allLanes(from, kLength, 1), 200)) {
    }
    ASSERT_EQ(schedule.covered(), timeline.now());
    ASSERT_EQ(rowsOf(schedule), plainRun(timeline.spec(), from, timeline.now())) << "round " << round;
  }
}

TEST(Schedule, KeepsEachStatusItsTimeInNoMoreBlocksThanThePictureNeeds) {
  Timeline timeline(program(), {.seed = 1, .end = kLength});
  Schedule schedule(timeline);
  // As while a run plays: the range grows, and the grain with it.
  constexpr Time kColumns = 32;
  for (Time now = kMillisecond; now <= kLength; now += kMillisecond) {
    timeline.seek(now);
    schedule.record(allLanes(0, now, now / kColumns));
  }
  std::map<std::pair<Index, Status>, Time> expected;
  for (const auto& [lane, from, to, status, occupant] : plainRun(timeline.spec(), 0, kLength))
    expected[{lane, status}] += to - from;
  const std::vector<ScheduleLane> lanes = schedule.lanes();
  for (Index lane = 0; lane < lanes.size(); ++lane) {
    EXPECT_LE(lanes[lane].blocks.size(), 4 * kColumns + 1);
    EXPECT_LE(lanes[lane].marks.size(), 3 * (2 * kColumns + 1));
    for (std::size_t status = 0; status < kStatusNames.size(); ++status) {
      Time spent = 0;
      for (const ScheduleBlock& block : lanes[lane].blocks) spent += block.spent[status];
      EXPECT_EQ(spent, (expected[{lane, static_cast<Status>(status)}])) << lane << ' ' << kStatusNames[status];
    }
  }
}

}  // namespace
}  // namespace arche::test
