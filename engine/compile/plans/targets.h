// What a path in a test plan may name, when the run decides some of its indices. Parts and ports are looked up before
// the run, so `node[i].term` is taken as all of `node[0].term`, `node[1].term` and so on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/compile/unit.h"
#include "engine/program/names.h"

namespace arche {

struct Targets {
  struct Dimension {
    const Expr* index = nullptr;
    Index length = 0;
  };

  std::vector<Dimension> dimensions;  // outermost first
  std::vector<std::string> names;     // with the last index running fastest
};

class TargetFinder {
 public:
  // Paths start inside `owner`.
  TargetFinder(Unit& unit, const Names& names, Index owner) : unit_(unit), names_(names), owner_(owner) {}

  // A read takes an array of values whole, and indexes it itself. An assignment needs each element.
  enum class ArraysOfValues : bool { StopIt, AreExpanded };
  // Nothing when the path leads into a list, or to an element that is not expanded. `counters` are names that the run
  // gives values to.
  [[nodiscard]] std::optional<Targets> find(const Expr& path, ArraysOfValues arrays,
                                            const std::vector<std::string>& counters = {}) const;
  // Nothing unless the name is that of an array of parts or of ports.
  [[nodiscard]] std::optional<Index> countOf(const std::string& name) const;

 private:
  [[nodiscard]] const Type* typeOf(const std::string& name) const;
  [[nodiscard]] std::optional<Slot> constantIndex(const Expr& index, const std::vector<std::string>& counters) const;

  Unit& unit_;
  const Names& names_;
  Index owner_;
};

// Whether the expression uses one of the names.
bool mentions(const Expr& expr, const std::vector<std::string>& names);

}  // namespace arche
