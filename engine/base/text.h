// Text that must come out the same in every build: numbers, times, JSON strings and suggestions.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/base/basics.h"

namespace arche {

// Why a time past kLongestRun is refused.
constexpr std::string_view kLongestRunRule = "a run lasts 100 years (36525d) at most";

void appendInteger(std::string& out, std::int64_t value);
void appendUnsigned(std::string& out, std::uint64_t value);
// As JavaScript prints it: the shortest digits that read back, `1e-7`, `NaN`, `Infinity`.
void appendNumber(std::string& out, double value);
// The same, with NaN and the infinities as JSON strings.
void appendJsonNumber(std::string& out, double value);
// `<` is escaped too, so that the result is safe inside a script element.
void appendJsonString(std::string& out, std::string_view text);
// Keeps a user's text on one line and away from the terminal's control codes.
void appendPrintable(std::string& out, std::string_view text);
// `500.000 ms`, `1.000 s` or, past 2^53 ns, `365d 06:00:00.000`, with more digits only when they are needed.
void appendTime(std::string& out, Time time);

std::string timeText(Time time);
// As a model would write it: `25ms`, `2s`, `48h` or, past 2^53 ns, `365d`.
std::string durationText(Time duration);
// Reads `1.5ms` exactly. Throws a Refusal that says how to write it.
Time parseDuration(std::string_view text);
// The nanoseconds in a unit such as `ms`.
std::optional<Time> durationUnit(std::string_view unit);

std::string_view trimmed(std::string_view text);
// Cuts a text that has more bytes than `most`, between characters and numbers, and ends it with an ellipsis.
std::string shortened(std::string text, std::size_t most = 100);
// `a`, `a and b`, `a, b and c`; past `most` names, `a, b and 7 more`.
std::string listed(std::span<const std::string> names, std::size_t most = 8);
// The candidate that `name` is most likely a slip for.
std::optional<std::string> nearestName(std::string_view name, std::span<const std::string> candidates);
// "did you mean `x`?", else what there is to choose from, else nothing.
std::string suggestion(std::string_view name, std::span<const std::string> candidates);

namespace detail {
inline void appendPiece(std::string& out, std::string_view piece) { out += piece; }
inline void appendPiece(std::string& out, char piece) { out += piece; }
inline void appendPiece(std::string& out, double piece) { appendNumber(out, piece); }
template <std::integral Integer>
void appendPiece(std::string& out, Integer piece) {
  if constexpr (std::signed_integral<Integer>) {
    appendInteger(out, piece);
  } else {
    appendUnsigned(out, piece);
  }
}
}  // namespace detail

template <typename... Pieces>
void append(std::string& out, const Pieces&... pieces) {
  (detail::appendPiece(out, pieces), ...);
}

template <typename... Pieces>
std::string concat(const Pieces&... pieces) {
  std::string out;
  append(out, pieces...);
  return out;
}

// `1 step`, `2 steps`.
inline std::string counted(std::int64_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

// A message and, when there is one, its cure.
inline std::string withCure(std::string_view message, std::string_view cure) {
  return cure.empty() ? std::string(message) : concat(message, "; ", cure);
}

}  // namespace arche
