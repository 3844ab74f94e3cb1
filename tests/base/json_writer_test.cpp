#include "engine/base/json_writer.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

namespace arche {
namespace {

TEST(JsonWriter, PutsInTheCommas) {
  JsonWriter json;
  json.beginObject();
  json.key("none").array(std::array<int, 0>{});
  json.key("some").array(std::array{1.5, -HUGE_VAL});
  json.key("text").value("a\"\\<\n\x7F é");
  json.key("empty").valueOrNull("");
  json.key("given").next() += "[true]";
  json.endObject();
  EXPECT_EQ(json.take(), R"({"none":[],"some":[1.5,"-Infinity"],"text":"a\"\\\u003c\n\u007f é",)"
                         R"("empty":null,"given":[true]})");
}

TEST(JsonWriter, GoesOnAfterItsTextIsSentAway) {
  std::string out = "before ";
  JsonWriter json(out);
  json.beginArray();
  json.newLine().value(1);
  EXPECT_EQ(std::exchange(out, {}), "before [\n1");
  json.newLine().value(2);
  json.endArray();
  EXPECT_EQ(out, ",\n2]");
}

TEST(JsonWriter, QuotesAnIntegerThatJavaScriptWouldRound) {
  constexpr std::int64_t kLargest = std::int64_t{1} << 53;
  JsonWriter json;
  json.beginArray();
  for (const std::int64_t number : {kLargest, kLargest + 1, -kLargest, -kLargest - 1}) json.exactInteger(number);
  json.exactInteger(~std::uint64_t{0});
  json.endArray();
  EXPECT_EQ(json.take(), R"([9007199254740992,"9007199254740993",-9007199254740992,"-9007199254740993",)"
                         R"("18446744073709551615"])");
}

}  // namespace
}  // namespace arche
