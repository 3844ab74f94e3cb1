// Which of a run's events are printed: `--only`, `--from` and `--to`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/program/program.h"
#include "engine/run/trace.h"

namespace arche {

// An event passes when it suits one of the kinds, one of the parts and one of the messages, of those that are named.
class EventFilter {
 public:
  EventFilter() = default;
  // Each word is a kind, a part, an array of parts or a message. Throws a Refusal for one that is none.
  EventFilter(const Program& program, const std::vector<std::string>& words, Time from, Time to);

  [[nodiscard]] bool passes(const Program& program, const TraceEvent& event) const;

 private:
  std::vector<TraceKind> kinds_;
  std::vector<bool> parts_;  // with the parts inside them; empty for all
  std::vector<Index> messages_;
  Time from_ = 0;
  Time to_ = kNever;
};

}  // namespace arche
