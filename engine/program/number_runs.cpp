// LZ77 over the differences between neighbours. The window is short, which keeps writing linear in the length.
// A run starts with its length, which is negative for a repeat.
#include "engine/program/number_runs.h"

#include <algorithm>
#include <numeric>

namespace arche {
namespace {

constexpr std::size_t kFurthestRepeat = 256;
constexpr std::size_t kShortestRepeat = 4;

// Unsigned, so that a step between any two numbers wraps round and comes back.
using Differences = std::vector<std::uint64_t>;

void writeSteps(std::string& bytes, std::span<const std::uint64_t> steps) {
  if (steps.empty()) return;
  writeNumber(bytes, std::ssize(steps));
  for (const std::uint64_t step : steps) writeNumber(bytes, static_cast<std::int64_t>(step));
}

// With no `steps` it only checks.
bool readSteps(std::string_view& bytes, std::uint64_t count, Differences* steps) {
  for (std::uint64_t made = 0; made < count;) {
    const std::int64_t head = readNumber(bytes).value_or(0);
    const std::uint64_t length = head < 0 ? 0 - static_cast<std::uint64_t>(head) : static_cast<std::uint64_t>(head);
    if (length == 0 || length > count - made) return false;
    if (head < 0) {
      const auto distance = static_cast<std::uint64_t>(readNumber(bytes).value_or(0));
      if (distance == 0 || distance > made) return false;
      for (std::uint64_t i = 0; steps != nullptr && i < length; ++i)
        steps->push_back((*steps)[steps->size() - static_cast<std::size_t>(distance)]);
    }
    for (std::int64_t i = 0; i < head; ++i) {
      const auto step = readNumber(bytes);
      if (!step) return false;
      if (steps != nullptr) steps->push_back(static_cast<std::uint64_t>(*step));
    }
    made += length;
  }
  return true;
}

}  // namespace

void writeNumber(std::string& bytes, std::int64_t number) {
  // The sign goes in the lowest bit, so that a small negative number is short too.
  std::uint64_t bits = static_cast<std::uint64_t>(number) << 1U;
  if (number < 0) bits = ~bits;
  for (; bits >= 0x80; bits >>= 7U) bytes += static_cast<char>(bits | 0x80U);
  bytes += static_cast<char>(bits);
}

std::optional<std::int64_t> readNumber(std::string_view& bytes) {
  std::uint64_t bits = 0;
  for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const std::uint64_t byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    bits |= (byte & 0x7FU) << shift;
    if (byte < 0x80) return static_cast<std::int64_t>((bits & 1U) != 0 ? ~(bits >> 1U) : bits >> 1U);
  }
  return std::nullopt;
}

void writeNumberRuns(std::string& bytes, std::span<const std::int64_t> numbers) {
  Differences steps(numbers.begin(), numbers.end());
  std::adjacent_difference(steps.begin(), steps.end(), steps.begin());
  std::size_t written = 0;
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
      ++at;
      continue;
    }
    writeSteps(bytes, std::span(steps).subspan(written, at - written));
    writeNumber(bytes, -static_cast<std::int64_t>(longest));
    writeNumber(bytes, static_cast<std::int64_t>(distance));
    written = at += longest;
  }
  writeSteps(bytes, std::span(steps).subspan(written));
}

std::optional<std::vector<std::int64_t>> readNumberRuns(std::string_view& bytes, std::size_t count) {
  Differences steps;
  if (!readSteps(bytes, count, &steps)) return std::nullopt;
  std::partial_sum(steps.begin(), steps.end(), steps.begin());
  return std::vector<std::int64_t>(steps.begin(), steps.end());
}

bool startsWithRuns(std::string_view bytes, std::uint64_t count) { return readSteps(bytes, count, nullptr); }

}  // namespace arche
