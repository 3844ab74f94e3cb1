// Prints a run as it goes: the text trace or the JSON result on standard output, and its errors on standard error.
#pragma once

#include <set>
#include <span>

#include "engine/base/json_writer.h"
#include "engine/run/run.h"
#include "engine/syntax/source.h"
#include "tools/host/console.h"
#include "tools/host/trace_filter.h"

namespace arche {

class TracePrinter : public TraceSink {
 public:
  struct Style {
    bool json = false;
    bool quiet = false;
    bool reportsFigures = false;  // the solver's and the platform's, on standard error; JSON always has them
    EventFilter filter;
  };

  TracePrinter(Run& run, const Sources& sources, Style style, std::uint64_t seed);

  void write(const TraceEvent& event) override;
  [[nodiscard]] bool wantsEverything() const override { return !style_.quiet && !isClosed(); }
  [[nodiscard]] bool isClosed() const { return output_.isClosed(); }
  void flush() { output_.flush(); }
  // Ends the output with the final values; as text, only those of `watched`.
  void finish(std::span<const NamedProbe> watched);

 private:
  void reportProblem(const TraceEvent& event);
  void writeFinalValues(std::span<const NamedProbe> watched);

  Run& run_;
  const Sources& sources_;
  Style style_;
  Output output_;
  JsonWriter json_{output_.text()};
  std::set<Index> placesShown_;
};

}  // namespace arche
