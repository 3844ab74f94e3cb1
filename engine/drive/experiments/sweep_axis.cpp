// A range is counted in whole numbers of its last decimal place, so `0..0.3:0.1` ends at 0.3 exactly.
#include "engine/drive/experiments/sweep_axis.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/program/tuning.h"

namespace arche {
namespace {

// At the commas that are outside brackets and strings.
std::vector<std::string_view> splitValues(std::string_view text) {
  std::vector<std::string_view> pieces;
  int depth = 0;
  bool isQuoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (isQuoted && c == '\\') ++at;
    if (c == '"') isQuoted = !isQuoted;
    if (isQuoted) continue;
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == ')' || c == ']' || c == '}') --depth;
    if (c != ',' || depth > 0) continue;
    pieces.push_back(trimmed(text.substr(start, at - start)));
    start = at + 1;
  }
  pieces.push_back(trimmed(text.substr(start)));
  return pieces;
}

bool hasUnit(std::string_view text) { return !text.empty() && text.back() >= 'a' && text.back() <= 'z'; }

double readNumber(std::string_view text) {
  const std::string whole(text);
  char* end = nullptr;
  const double value = std::strtod(whole.c_str(), &end);
  if (whole.empty() || *end != '\0' || !std::isfinite(value))
    throw Refusal(concat('`', text, "` is not a number; a range is written 5..9:0.5 or 1ms..5ms:500us"));
  return value;
}

[[noreturn]] void refuseLength() {
  throw Refusal(concat("a sweep has ", limits::kSweepPoints, " points at most; take a longer step or a shorter range"));
}

// The first value, the last and the step.
template <typename Text>
void addRange(std::vector<std::string>& values, const std::array<Slot, 3>& range, Text textOf) {
  const auto [first, last, step] = range;
  if (step <= 0) throw Refusal("a range's step must be more than 0");
  if (first > last) throw Refusal("this range is backwards, and so has no values; write its low end first");
  if ((last - first) / step >= limits::kSweepPoints) refuseLength();
  for (Slot turn = 0; turn <= (last - first) / step; ++turn) values.push_back(textOf(first + turn * step));
}

void addNumbers(std::vector<std::string>& values, const std::array<double, 3>& range) {
  constexpr double kLargestExactPower = 1e22;
  const auto fits = [](double number) { return std::fabs(number) <= static_cast<double>(kLargestExactInteger); };
  if (range[2] > 0 && (range[1] - range[0]) / range[2] > 2 * limits::kSweepPoints) refuseLength();
  double scale = 1;
  const auto isWhole = [&](double number) { return std::round(number * scale) / scale == number; };
  while (scale < kLargestExactPower && !std::ranges::all_of(range, isWhole)) scale *= 10;
  std::array<Slot, 3> whole{};
  for (std::size_t i = 0; i < range.size(); ++i) {
    if (!isWhole(range[i]) || !fits(range[i] * scale)) throw Refusal("this range has too many digits; list its values");
    whole[i] = static_cast<Slot>(std::round(range[i] * scale));
  }
  addRange(values, whole, [&](Slot count) { return concat(static_cast<double>(count) / scale); });
}

void addValues(std::vector<std::string>& values, std::string_view text) {
  if (text.empty()) throw Refusal("a value is missing; write name=5,7,9 or name=5..9:0.5");
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos || text.find_first_of("+-.0123456789") != 0)
    return void(values.emplace_back(text));
  const std::size_t colon = text.find(':', dots);
  const bool hasStep = colon != std::string_view::npos;
  const std::array parts{trimmed(text.substr(0, dots)), trimmed(text.substr(dots + 2, colon - dots - 2)),
                         hasStep ? trimmed(text.substr(colon + 1)) : std::string_view("1")};
  if (std::ranges::none_of(parts, hasUnit))
    return addNumbers(values, {readNumber(parts[0]), readNumber(parts[1]), readNumber(parts[2])});
  if (!hasStep) throw Refusal("a range of durations needs a step, as in 1ms..5ms:500us");
  addRange(values, {parseDuration(parts[0]), parseDuration(parts[1]), parseDuration(parts[2])}, durationText);
}

}  // namespace

SweepAxis readSweepAxis(std::string_view text) {
  const std::size_t equals = text.find('=');
  SweepAxis axis{std::string(nameInSetting(text))};
  if (equals == std::string_view::npos || axis.name.empty())
    throw Refusal("write a name and its values, as in src.rate=5,7,9 or src.rate=5..9:0.5");
  for (const std::string_view piece : splitValues(text.substr(equals + 1))) {
    addValues(axis.values, piece);
    if (axis.values.size() > limits::kSweepPoints) refuseLength();
  }
  return axis;
}

}  // namespace arche
