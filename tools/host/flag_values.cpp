// A duration is decoded as a model's text is, so one that was pasted from a document, with a no-break space in it,
// still reads.
#include "tools/host/flag_values.h"

#include <charconv>

#include "engine/base/encoding.h"
#include "engine/base/text.h"

namespace arche {

Time readRunTime(const std::string& text) {
  const Time time = parseDuration(trimmed(decodeText(text).text));
  if (time > kLongestRun) throw Refusal(concat('`', text, "` is too long; ", kLongestRunRule));
  return time;
}

std::uint64_t readSeed(const std::string& text) {
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error == std::errc{} && end == text.data() + text.size()) return seed;
  throw Refusal(concat('`', text, "` is not a whole number from 0 to ", ~std::uint64_t{0}));
}

Time readPeriod(const std::string& text) {
  const Time period = readRunTime(text);
  if (period == 0) throw Refusal("a period must be longer than 0");
  return period;
}

}  // namespace arche
