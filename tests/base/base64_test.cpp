// The vectors are those of RFC 4648.
#include "engine/base/base64.h"

#include <gtest/gtest.h>

namespace arche {
namespace {

TEST(Base64, FollowsTheStandard) {
  const std::pair<std::string, std::string> pairs[] = {
      {"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"foobar", "Zm9vYmFy"}, {"\xfb\xff", "+/8="}};
  for (const auto& [bytes, text] : pairs) {
    EXPECT_EQ(toBase64(bytes), text);
    EXPECT_EQ(fromBase64(text), bytes);
  }
}

}  // namespace
}  // namespace arche
