// What is remembered of a run's errors after their events have left the window, or never entered it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/replay/cursor.h"

namespace arche {

class ErrorLog {
 public:
  static constexpr std::size_t kMostTimes = 4096;

  struct Entry {
    EventNumber number = 0;
    Time time = 0;
    std::string text;  // as in the text trace
  };

  // Takes the error that `run` is reporting. One that a replay reports again is passed over.
  void note(const TraceEvent& event, const Run& run);
  // Forgets the errors that `run` has not had yet.
  void dropAfter(const Run& run);

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] const std::optional<Entry>& first() const { return first_; }
  // The one that ended the run.
  [[nodiscard]] const std::optional<Entry>& fatal() const { return fatal_; }
  // In order. Of very many errors, each short stretch of time keeps its first.
  [[nodiscard]] const std::vector<Time>& times() const { return times_; }

 private:
  void addTime(Time time);

  std::int64_t count_ = 0;
  std::optional<Entry> first_;
  std::optional<Entry> fatal_;
  std::vector<Time> times_;
  Time stretch_ = 1;
};

}  // namespace arche
