#include "engine/program/number_runs.h"

#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "engine/base/json.h"
#include "engine/base/json_writer.h"

namespace arche {
namespace {

std::string runsOf(const std::vector<std::int64_t>& numbers) {
  JsonWriter json;
  writeNumberRuns(json, numbers);
  return json.take();
}

TEST(NumberRuns, AnyNumbersComeBack) {
  using Limits = std::numeric_limits<std::int64_t>;
  const std::int64_t choices[] = {0, 0, 0, 1, -1, Limits::min(), Limits::max()};
  std::mt19937 random(1);
  std::vector<std::int64_t> numbers;
  for (int length = 0; length < 300; ++length) {
    ASSERT_EQ(readNumberRuns(parseJson(runsOf(numbers)), numbers.size()), numbers);
    numbers.push_back(choices[random() % std::size(choices)]);
  }
}

TEST(NumberRuns, StepsThatRepeatAreWrittenOnce) {
  std::vector<std::int64_t> numbers;
  for (std::int64_t part = 0; part < 1000; ++part) numbers.insert(numbers.end(), {19 * part + 2, 19 * part + 5});
  EXPECT_EQ(runsOf(numbers), "[2,3,16,[1997,2]]");
}

TEST(NumberRuns, AnythingElseIsRefused) {
  for (const char* json : {"7", "[1,2]", "[1,2,3,4]", "[1,[2,0]]", "[1,[2,2]]", "[1,[99999999999,1]]", "[1,2,0.5]"}) {
    EXPECT_FALSE(readNumberRuns(parseJson(json), 3)) << json;
  }
}

}  // namespace
}  // namespace arche
