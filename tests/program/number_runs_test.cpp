#include "engine/program/number_runs.h"

#include <gtest/gtest.h>

#include <limits>
#include <random>

namespace arche {
namespace {

using Numbers = std::vector<std::int64_t>;

std::string runsOf(const Numbers& numbers) {
  std::string bytes;
  writeNumberRuns(bytes, numbers);
  return bytes;
}

std::string bytesOf(const Numbers& numbers) {
  std::string bytes;
  for (const std::int64_t number : numbers) writeNumber(bytes, number);
  return bytes;
}

TEST(NumberRuns, AnyNumbersComeBack) {
  using Limits = std::numeric_limits<std::int64_t>;
  const std::int64_t choices[] = {0, 0, 0, 1, -1, Limits::min(), Limits::max()};
  std::mt19937 random(1);
  Numbers numbers;
  for (int length = 0; length < 300; ++length) {
    const std::string bytes = runsOf(numbers) + "next";
    std::string_view rest = bytes;
    ASSERT_TRUE(startsWithRuns(rest, numbers.size()));
    ASSERT_EQ(readNumberRuns(rest, numbers.size()), numbers);
    ASSERT_EQ(rest, "next");
    numbers.push_back(choices[random() % std::size(choices)]);
  }
}

TEST(NumberRuns, StepsThatRepeatAreWrittenOnce) {
  Numbers numbers;
  for (std::int64_t part = 0; part < 1000; ++part) numbers.insert(numbers.end(), {19 * part + 2, 19 * part + 5});
  EXPECT_EQ(runsOf(numbers), bytesOf({3, 2, 3, 16, -1997, 2}));
}

TEST(NumberRuns, AnythingElseIsRefused) {
  const Numbers damaged[] = {
      {}, {0}, {3, 1, 2}, {4, 1, 2, 3, 4}, {1, 1, -2, 0}, {1, 1, -2, 2}, {1, 1, -99'999'999'999, 1}};
  for (const Numbers& numbers : damaged) {
    const std::string bytes = bytesOf(numbers);
    std::string_view rest = bytes;
    EXPECT_FALSE(startsWithRuns(rest, 3)) << testing::PrintToString(numbers);
    EXPECT_FALSE(readNumberRuns(rest, 3)) << testing::PrintToString(numbers);
  }
}

// From RFC 4648.
}  // namespace
}  // namespace arche
