// LZ77 over the differences between neighbours. The window is short, which keeps writing linear in the length.
#include "engine/program/number_runs.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "engine/base/json.h"
#include "engine/base/json_writer.h"

namespace arche {
namespace {

constexpr std::size_t kFurthestRepeat = 256;
constexpr std::size_t kShortestRepeat = 4;

}  // namespace

void writeNumberRuns(JsonWriter& json, std::span<const std::int64_t> numbers) {
  // Unsigned, so that a step between any two numbers wraps round and comes back.
  std::vector<std::uint64_t> steps(numbers.begin(), numbers.end());
  std::adjacent_difference(steps.begin(), steps.end(), steps.begin());
  json.beginArray();
  for (std::size_t at = 0; at < steps.size();) {
    std::size_t longest = 0;
    std::size_t distance = 0;
    for (std::size_t back = 1; back <= std::min(at, kFurthestRepeat) && longest < kFurthestRepeat; ++back) {
      std::size_t length = 0;
      while (at + length < steps.size() && steps[at + length] == steps[at + length - back]) ++length;
      if (length > longest) distance = back;
      longest = std::max(longest, length);
    }
    if (longest < kShortestRepeat) {
      json.value(static_cast<std::int64_t>(steps[at++]));
    } else {
      json.array(std::array{longest, distance});
      at += longest;
    }
  }
  json.endArray();
}

std::uint64_t mostNumbersIn(const Json& json) {
  std::uint64_t count = json.size();
  for (const Json& item : json) {
    const bool isRepeat = item.is_array() && item.size() == 2 && item[0].is_number_unsigned();
    if (isRepeat) count += std::min<std::uint64_t>(item[0].get<std::uint64_t>(), kNone);
  }
  return count;
}

std::optional<std::vector<std::int64_t>> readNumberRuns(const Json& json, std::size_t count) {
  if (!json.is_array()) return std::nullopt;
  std::vector<std::uint64_t> steps;
  for (const Json& item : json) {
    if (item.is_number_integer()) {
      steps.push_back(static_cast<std::uint64_t>(item.get<std::int64_t>()));
      continue;
    }
    if (!item.is_array() || item.size() != 2 || !item[0].is_number_unsigned() || !item[1].is_number_unsigned()) {
      return std::nullopt;
    }
    const auto length = item[0].get<std::size_t>();
    const auto distance = item[1].get<std::size_t>();
    if (length > count || steps.size() > count || distance == 0 || distance > steps.size()) return std::nullopt;
    for (std::size_t i = 0; i < length; ++i) steps.push_back(steps[steps.size() - distance]);
  }
  if (steps.size() != count) return std::nullopt;
  std::partial_sum(steps.begin(), steps.end(), steps.begin());
  return std::vector<std::int64_t>(steps.begin(), steps.end());
}

}  // namespace arche
