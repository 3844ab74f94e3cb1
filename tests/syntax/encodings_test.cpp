// One model, saved as editors and web pages save it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "engine/base/encoding.h"
#include "tests/support/model.h"

namespace arche::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::u16string_view kBlinker =
    uR"(message BLINK { on: bool }  // naïve 💡
component Blinker "Blinker" {
  out led: data sends BLINK
  var blinks: int32 = 0
  states {
    state Off {
      on-enter ```arche
        send led BLINK { on: false }
      ```
    }
    state On {
      on-enter ```arche
        blinks += 1
        send led BLINK { on: true }
      ```
    }
    Off -> On on "after 500ms"
    On -> Off on "after 500ms"
  }
}
component Led "LED" {
  in pin: data receives BLINK { handler BLINK -> show }
  var lit: bool = false
  fn show(on: bool) ```arche
    lit = on
  ```
}
system Desk { part blinker: Blinker part led: Led blinker.led -> led.pin }
)";

std::u16string replaced(std::u16string_view text, char16_t old, std::u16string_view replacement) {
  std::u16string result;
  for (const char16_t unit : text) result += unit == old ? replacement : std::u16string_view(&unit, 1);
  return result;
}

std::string utf16(std::u16string_view text, bool bigEndian) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + std::u16string(text)) {
    bytes += static_cast<char>(bigEndian ? unit >> 8U : unit);
    bytes += static_cast<char>(bigEndian ? unit : unit >> 8U);
  }
  return bytes;
}

std::string utf8(std::u16string_view text) {
  const std::u8string bytes = std::filesystem::path(text).u8string();
  return {bytes.begin(), bytes.end()};
}

std::map<std::string, std::string> savings(std::u16string_view text) {
  const std::u16string windows = replaced(text, '\n', u"\r\n");
  return {{"UTF-8", utf8(text)},
          {"CRLF", utf8(windows)},
          {"CR", utf8(replaced(text, '\n', u"\r"))},
          {"byte-order mark", "\xEF\xBB\xBF" + utf8(windows)},
          {"UTF-16 LE", utf16(windows, false)},
          {"UTF-16 BE", utf16(text, true)},
          {"no-break spaces", utf8(replaced(text, ' ', u"\u00A0"))},
          {"tabs", utf8(replaced(text, ' ', u"\t"))}};
}

TEST(Encodings, TheBlinkerPrintsItsSixLinesHoweverItIsSaved) {
  for (const auto& [name, bytes] : savings(kBlinker)) {
    EXPECT_THAT(Simulation(bytes).runTo("1s").trace(),
                ElementsAre("0.000 ms blinker: Off", R"(0.000 ms blinker.led → led.pin BLINK {"on":false})",
                            "500.000 ms blinker: Off → On", R"(500.000 ms blinker.led → led.pin BLINK {"on":true})",
                            "1.000 s blinker: On → Off", R"(1.000 s blinker.led → led.pin BLINK {"on":false})"))
        << name;
  }
}

TEST(Encodings, AnErrorHasTheSamePlaceHoweverItIsSaved) {
  for (const auto& [name, bytes] : savings(u"// one\n\nconst größe: int32 = größer\n")) {
    EXPECT_THAT(diagnosticsOf(bytes), ElementsAre(HasSubstr("3:22: error: unknown name `größer`"))) << name;
  }
}

TEST(Encodings, WhatIsNotUnicodeIsRefusedAtItsPlace) {
  const std::string cure = "error: this is not UTF-8 text; save the file as UTF-8";
  EXPECT_THAT(diagnosticsOf("\nconst A = \"25 \xB0\""), ElementsAre("2:15: " + cure));
  EXPECT_THAT(diagnosticsOf(utf16(u"const", false).substr(2)), ElementsAre("1:2: " + cure));
  EXPECT_THAT(diagnosticsOf(utf16(u"const", false) + 'x'), ElementsAre("1:6: " + cure));
}

TEST(Encodings, EachByteThatMakesNoSenseBecomesOneReplacementCharacter) {
  // Too long a form, half a surrogate pair, past the last code point, and cut short.
  for (const std::string bytes : {"\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xF0\x9F\x92"}) {
    const DecodedText decoded = decodeText("é" + bytes + "z");
    EXPECT_EQ(decoded.text, "é" + utf8(std::u16string(bytes.size(), u'\uFFFD')) + "z");
    EXPECT_EQ(decoded.firstFault, 2U);
  }
}

TEST(Encodings, HalfASurrogatePairTakesNothingElseWithIt) {
  for (const char16_t half : {char16_t{0xD83D}, char16_t{0xDCA1}}) {
    EXPECT_EQ(decodeText(utf16(u"a" + std::u16string(1, half) + u"b💡", true)).text, "a\uFFFDb💡");
    EXPECT_EQ(decodeText(utf16(u"a" + std::u16string(1, half), false)).text, "a\uFFFD");
  }
}

}  // namespace
}  // namespace arche::test
