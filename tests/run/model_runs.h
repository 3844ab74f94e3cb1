// Every run that an example or a test model describes: with the flags of each of its `//$ sim` and `//$ run` lines, and
// under each of its test cases.
#pragma once

#include <functional>

#include "engine/drive/core/driver.h"
#include "engine/run/trace_printing.h"
#include "tests/support/model.h"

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

using RunVisitor = std::function<void(const Program&, const RunSpec&)>;

// From the project's root.
Lines runnableModels();
void forEachRunOf(const std::string& file, const RunVisitor& visit);

}  // namespace arche::test
