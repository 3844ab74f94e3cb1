// The fuzz targets take their samples, and survive every input that once broke them.
#include "tests/fuzz/targets.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "tests/support/model.h"
#include "tools/host/files.h"

namespace arche::test {
namespace {

TEST(FuzzTargets, AcceptTheirSamplesAndRefuseNoise) {
  for (const FuzzTarget& target : fuzzTargets()) {
    EXPECT_TRUE(target.accepts(target.sample())) << target.name;
    EXPECT_FALSE(target.accepts("\xc1 ] ?")) << target.name;
  }
}

// A kept input is named TARGET.VERDICT.WHAT-IT-BROKE, and its verdict is `accepted` or `refused`.
TEST(FuzzTargets, GiveEachKeptInputItsVerdict) {
  const auto targets = fuzzTargets();
  for (const auto& entry : std::filesystem::directory_iterator(projectPath("tests/fuzz/inputs"))) {
    const std::string name = entry.path().filename();
    const auto target = std::ranges::find(targets, name.substr(0, name.find('.')), &FuzzTarget::name);
    ASSERT_NE(target, targets.end()) << name;
    EXPECT_EQ(target->accepts(readFile(entry.path())), name.find(".accepted.") != std::string::npos) << name;
  }
}

TEST(FuzzTargets, ACompiledModelWithAnyByteChangedIsRefused) {
  const FuzzTarget& target = *std::ranges::find(fuzzTargets(), "program", &FuzzTarget::name);
  const std::string whole = target.sample();
  for (std::size_t at = 0; at < whole.size(); at += whole.size() / 40) {
    std::string changed = whole;
    changed[at] ^= 1;
    EXPECT_FALSE(target.accepts(changed)) << at;
  }
}

}  // namespace
}  // namespace arche::test
