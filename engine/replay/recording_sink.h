// Takes the events of a timeline's own run to all that keep them or look out for them.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "engine/replay/breakpoint.h"
#include "engine/replay/error_log.h"
#include "engine/replay/trace_window.h"

namespace arche {

class RecordingSink final : public NumberedSink {
 public:
  // With no window it hears of errors only, which spares the run the making of the rest.
  RecordingSink(ErrorLog& errors, TraceWindow* window, std::span<const Breakpoint> breakpoints = {})
      : errors_(errors), window_(window), breakpoints_(breakpoints) {}

  [[nodiscard]] bool wantsEverything() const override { return window_ != nullptr; }

  void write(const TraceEvent& event) override {
    if (window_ != nullptr) window_->record(next++, event, *run);
    if (event.kind() == TraceKind::Error) errors_.note(event, *run);
    for (std::size_t i = 0; i < breakpoints_.size() && !met; ++i) {
      if (breakpoints_[i].matches(run->program(), event)) met = i;
    }
  }

  // The position of the first breakpoint that an event has met.
  std::optional<std::size_t> met;

 private:
  ErrorLog& errors_;
  TraceWindow* window_;
  std::span<const Breakpoint> breakpoints_;
};

}  // namespace arche
