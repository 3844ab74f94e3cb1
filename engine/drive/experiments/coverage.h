// Counts how often each state and transition that a model's text has was reached, over any number of runs. They are
// known by their places, so all the parts of a component count together, whichever Program they are in.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/base/json_writer.h"
#include "engine/run/run.h"

namespace arche {

// Hears the states that one run enters.
class StateCounter final : public TraceSink {
 public:
  explicit StateCounter(const Program& program);
  void write(const TraceEvent& event) override;

 private:
  friend class Coverage;

  const Program& program_;
  std::vector<std::vector<std::int64_t>> entries_;  // of each component's states
};

class Coverage {
 public:
  // After the run's end.
  void add(const StateCounter& counter, const Run& run);
  void add(const Coverage& other);

  // The totals, and a line for each thing that was never reached.
  [[nodiscard]] std::string text() const;
  void write(JsonWriter& json) const;
  [[nodiscard]] std::string lcov() const;

 private:
  struct Item {
    std::string file;
    Index line = 0;
    Index column = 0;
    bool isState = false;
    std::string name;

    auto operator<=>(const Item&) const = default;
    [[nodiscard]] std::string place() const;
    [[nodiscard]] std::string_view kind() const { return isState ? "state" : "transition"; }
  };
  struct Totals {
    std::int64_t reached = 0;
    std::int64_t all = 0;
  };

  [[nodiscard]] Totals totalsOf(bool states) const;

  std::map<Item, std::int64_t> counts_;
};

}  // namespace arche
