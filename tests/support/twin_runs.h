// For holding two runs together that must be the same.
#pragma once

#include <optional>
#include <string>

#include "engine/drive/core/driver.h"
#include "engine/run/trace_printing.h"

namespace arche::test {

// Keeps the start of a stretch of the trace. Its length and what it led to are in the run's hash.
class StretchOfTrace final : public TraceSink {
 public:
  explicit StretchOfTrace(const Run& run) : run_(run) {}

  void write(const TraceEvent& event) override {
    if (json.size() < 200'000) appendEventJson(json, run_.program(), run_.values(), event);
  }

  std::string json;

 private:
  const Run& run_;
};

Program withCompilation(Program program, Compilation compilation);

// Runs it interpreted and compiled side by side, with pauses at random. Says what first differs, if anything does.
std::optional<std::string> findDifferenceWhenCompiled(const Program& program, const RunSpec& spec,
                                                      std::int64_t mostEffort);

}  // namespace arche::test
