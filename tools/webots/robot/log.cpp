// The level is set by ARCHE_LOG, or else by RUST_LOG, which Phoxal's own programs read, so that one setting serves a
// whole robot.
#include "tools/webots/robot/log.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <sstream>

#include "engine/base/text.h"

namespace arche::webots {
namespace {

constexpr std::array<std::string_view, 6> kLevelNames{"trace", "debug", "info", "warn", "error", "off"};

std::optional<Level> levelNamed(std::string_view name) {
  const auto* found = std::ranges::find(kLevelNames, name == "warning" ? "warn" : name);
  return found == kLevelNames.end() ? std::nullopt : std::optional(static_cast<Level>(found - kLevelNames.begin()));
}

// RUST_LOG is shared with Phoxal's own programs, so what it says of other targets is no fault.
LogFilter readFilter() {
  const char* own = std::getenv("ARCHE_LOG");
  const bool isOwn = own != nullptr && *own != '\0';
  const char* setting = isOwn ? own : std::getenv("RUST_LOG");
  std::istringstream directives(setting == nullptr ? "" : setting);
  LogFilter filter;
  std::optional<Level> zenoh;
  for (std::string directive; std::getline(directives, directive, ',');) {
    std::ranges::transform(directive, directive.begin(), [](unsigned char c) { return std::tolower(c); });
    const std::string_view text = trimmed(directive);
    const bool isForZenoh = text.starts_with("zenoh=");
    if (const std::optional<Level> level = levelNamed(isForZenoh ? text.substr(text.find('=') + 1) : text)) {
      isForZenoh ? zenoh = level : filter.bridge = *level;
    } else if (isOwn && !text.empty()) {
      writeLogLine(Level::Warn, concat("ARCHE_LOG: `", text, "` is ignored; write trace, debug, info, warn, error or ",
                                       "off, and the same after `zenoh=` for Zenoh's own lines"));
    }
  }
  filter.zenoh = zenoh.value_or(std::max(filter.zenoh, filter.bridge));
  return filter;
}

}  // namespace

const LogFilter& logFilter() {
  static const LogFilter kFilter = readFilter();
  return kFilter;
}

void log(Level level, std::string_view text) {
  if (level >= logFilter().bridge) writeLogLine(level, text);
}

void writeLogLine(Level level, std::string_view text) {
  const std::string_view name = level == Level::Warn ? "warning" : kLevelNames[static_cast<std::size_t>(level)];
  std::string line = concat("arche-webots: ", name, ": ");
  appendPrintable(line, text);
  line += '\n';
  // One call, which stdio keeps whole among threads.
  std::fwrite(line.data(), 1, line.size(), stderr);
}

void RecurringWarnings::warn(std::string_view topic, std::string_view text) {
  const auto now = std::chrono::steady_clock::now();
  const auto found = quietUntil_.find(topic);
  if (found != quietUntil_.end() && now < found->second) return log(Level::Debug, text);
  quietUntil_.insert_or_assign(std::string(topic), now + std::chrono::seconds(10));
  log(Level::Warn, text);
}

}  // namespace arche::webots
