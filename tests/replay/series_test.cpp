#include "engine/replay/series.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

namespace arche {
namespace {

using testing::Contains;
using testing::ElementsAre;

Points all(const Series& series) { return series.between(0, kLongestRun, kLongestRun, 1); }

TEST(Series, ASteppedValueKeepsOnlyItsChangesAndTheLastValueOfAnInstant) {
  Series series(true);
  for (const auto& [time, value] : {std::pair{0, 1}, {5, 1}, {7, 2}, {7, 3}, {9, 4}, {9, 3}}) series.add(time, value);
  EXPECT_THAT(all(series).times, ElementsAre(0, 7));
  EXPECT_THAT(all(series).values, ElementsAre(1, 3));
}

TEST(Series, EveryNaNIsOneValue) {
  Series series(true);
  Time time = 0;
  for (const double value : {-std::nan(""), std::nan(""), std::nan("7"), 1.0}) series.add(time++, value);
  EXPECT_THAT(all(series).times, ElementsAre(0, 3));
  EXPECT_EQ(floatSlot(all(series).values[0]), floatSlot(std::nan("")));
}

TEST(Series, ALineKeepsBothEndsOfALevelStretch) {
  Series series(false);
  for (Time time = 0; time < 10; ++time) series.add(time, time < 8 ? 1 : static_cast<double>(time));
  EXPECT_THAT(all(series).times, ElementsAre(0, 7, 8, 9));
}

TEST(Series, AJumpKeepsBothItsEndsWhereTheirTimesRoundToOne) {
  Series series(false);
  constexpr Time kJump = 30'000 * kDay;
  series.add(0, 0);
  series.add(kJump - 1, 1);
  series.add(kJump, 5);
  EXPECT_THAT(all(series).times, ElementsAre(0, static_cast<double>(kJump), static_cast<double>(kJump)));
  EXPECT_THAT(all(series).values, ElementsAre(0, 1, 5));
}

TEST(Series, ThinningStaysInItsBudgetAndKeepsEveryLonePeak) {
  Series series(true, 800);
  constexpr Time kPoints = 200'000;
  for (Time time = 0; time < kPoints; ++time) {
    const double peak = time % 40'000 == 1'234 ? 1 : time % 40'000 == 1'235 ? -1 : 0;
    series.add(time, peak == 0 ? std::sin(static_cast<double>(time)) : peak * static_cast<double>(time));
  }
  const Points points = all(series);
  EXPECT_TRUE(series.isThinned());
  EXPECT_LE(points.times.size(), 800U);
  EXPECT_TRUE(std::ranges::is_sorted(points.times));
  EXPECT_EQ(points.times.front(), 0);
  EXPECT_EQ(points.times.back(), kPoints - 1);
  for (Time time = 1'234; time < kPoints; time += 40'000) {
    EXPECT_THAT(points.values, Contains(time));
    EXPECT_THAT(points.values, Contains(-time - 1));
  }
}

TEST(Series, ARangeHasOnePointMoreAtEachSideButNoneFromTheFuture) {
  Series series(true);
  for (Time time = 0; time <= 100; time += 10) series.add(time, static_cast<double>(time));
  EXPECT_THAT(series.between(25, 45, 100, 1).times, ElementsAre(20, 30, 40, 50));
  EXPECT_THAT(series.between(25, 45, 35, 1).times, ElementsAre(20, 30));
  EXPECT_THAT(series.between(0, 100, 100, 50).times, ElementsAre(0, 40, 50, 90, 100));
}

}  // namespace
}  // namespace arche
