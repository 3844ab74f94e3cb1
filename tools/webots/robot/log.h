// The bridge's log, on standard error, which Webots shows in its console.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace arche::webots {

enum class Level : std::uint8_t { Trace, Debug, Info, Warn, Error, Off };

// The lowest level that is written, of the bridge's own lines and of Zenoh's.
struct LogFilter {
  Level bridge = Level::Info;
  Level zenoh = Level::Error;
};

// From ARCHE_LOG, else RUST_LOG, such as `debug,zenoh=warn`.
const LogFilter& logFilter();

void log(Level level, std::string_view text);
// Whatever the filter says.
void writeLogLine(Level level, std::string_view text);

// Warns of what may happen at every step: the first time, and then every ten seconds while it goes on.
class RecurringWarnings {
 public:
  // `topic` must be one of a few fixed texts.
  void warn(std::string_view topic, std::string_view text);

 private:
  std::map<std::string, std::chrono::steady_clock::time_point, std::less<>> quietUntil_;
};

}  // namespace arche::webots
