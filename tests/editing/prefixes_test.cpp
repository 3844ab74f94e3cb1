// A model is a prefix of itself for as long as it is being typed, so every service must take every prefix.
#include <gtest/gtest.h>

#include "engine/base/encoding.h"
#include "tests/editing/every_service.h"
#include "tests/support/model.h"
#include "tools/host/files.h"

namespace arche::test {
namespace {

#ifdef NDEBUG
constexpr std::size_t kStride = 1;
#else
// The sanitizers make each prefix a hundred times as slow.
constexpr std::size_t kStride = 401;
#endif

class Prefixes : public testing::TestWithParam<std::string> {};

TEST_P(Prefixes, SurviveEveryService) {
  const std::string path = projectPath(GetParam());
  const std::string text = readFile(path);
  std::size_t offered = 0;
  for (std::size_t length = 0; length <= text.size(); length += kStride) {
    const std::string prefix = decodeText(text.substr(0, length)).text;
    const Model model(path, [&](const std::string& wanted) {
      return wanted == path ? SourceFile{path, prefix} : readSourceFile(wanted);
    });
    ASSERT_NO_THROW(offered += askEveryService(model, sizeOf(prefix))) << "after " << length << " bytes";
  }
  EXPECT_GT(offered, 0U);
}

INSTANTIATE_TEST_SUITE_P(Examples, Prefixes, testing::ValuesIn(modelsUnder("examples")),
                         [](const auto& named) { return testNameOf(named.param); });

}  // namespace
}  // namespace arche::test
