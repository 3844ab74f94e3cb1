// What the files of bindings share. JavaScript's numbers are floats and an exception loses its text on the way there,
// so times, work and refusals are converted here.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <type_traits>

#include "engine/replay/workbench.h"

namespace arche {

// What a call that may refuse gives back. An exception would reach JavaScript without its text.
struct Answer {
  bool refused = false;
  std::string text;
};

template <typename Call>
Answer attempt(Call call) {
  try {
    if constexpr (std::is_void_v<decltype(call())>) {
      call();
      return {};
    } else {
      return {false, call()};
    }
  } catch (const std::exception& error) {
    return {true, error.what()};
  }
}

inline Time asTime(double nanoseconds) {
  return static_cast<Time>(std::min(nanoseconds, static_cast<double>(kLongestRun)));
}
inline std::int64_t asWork(double work) {
  return std::isinf(work) ? Run::kUnlimitedWork : static_cast<std::int64_t>(work);
}

// The base of `Engine`, through which other bound classes reach its run.
class LoadedRun {
 public:
  LoadedRun() = default;
  LoadedRun(const LoadedRun&) = delete;
  LoadedRun& operator=(const LoadedRun&) = delete;
  virtual ~LoadedRun() = default;

  [[nodiscard]] Timeline& timeline() const { return workbench.timeline(); }
  // The workbench has put a new Timeline in place of the last.
  virtual void followTimeline() = 0;

  Workbench workbench;
};

}  // namespace arche
