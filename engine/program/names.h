// The one set of names behind `final`, plots, `--watch`, `--set` and test plans: `part.state`, `part.var`,
// `part.port.field` and `part.port.field.output`, each with any `.field` or `[i]` after it; and the measures.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/program/program.h"

namespace arche {

// A name that only `archec run` measures.
class NotMeasured : public Refusal {
 public:
  using Refusal::Refusal;
};

struct NamedProbe {
  std::string name;
  Probe probe;
};

// Each lookup throws a Refusal that says what is wrong and what may have been meant.
class Names {
 public:
  explicit Names(const Program& program);

  [[nodiscard]] Index part(std::string_view path) const;
  // kNone when there is none.
  [[nodiscard]] Index findPart(std::string_view path) const;
  // Follows delegated ports to the innermost one.
  [[nodiscard]] Index port(std::string_view path) const;
  [[nodiscard]] Index message(std::string_view name) const;
  [[nodiscard]] Probe probe(std::string_view name) const;
  // Whether it starts with a value or a port of a part, which then hides any measure of that name.
  [[nodiscard]] bool isOfPart(std::string_view name) const;
  // Those of measures.h that no value of a part hides.
  [[nodiscard]] const std::vector<NamedProbe>& measures() const { return measures_; }
  [[nodiscard]] bool hasMeasure(const std::string& name) const { return measureRows_.contains(name); }

 private:
  struct Split {
    Index part;
    std::string member;
  };

  [[nodiscard]] Split split(std::string_view name) const;
  [[nodiscard]] Index takePort(Index part, std::string_view& member) const;
  [[nodiscard]] std::optional<Refusal> noMeasure(std::string_view name) const;
  [[nodiscard]] Probe portProbe(Index port, std::string_view rest, std::string_view name) const;
  [[nodiscard]] Refusal noMember(Index part, std::string_view member, std::vector<std::string> candidates) const;

  const Program& program_;
  std::unordered_map<std::string_view, Index> parts_;
  std::unordered_map<std::string, Index> delegations_;
  std::vector<NamedProbe> measures_;
  std::unordered_map<std::string, Index> measureRows_;
};

// Whether `path` is `name`, or something in it: `pose.x` and `pose[0]` start with `pose`, and `poses` does not.
bool startsWithName(std::string_view path, std::string_view name);
// Follows `rest`, the `.field`s and `[i]`s that end `name`, into a value. A list has only its `.length`.
void descend(const Program& program, Index& type, Index& slot, std::string_view rest, std::string_view name);

// Also true of the figures of a statistic of durations, which are floats.
bool readsDuration(const Program& program, const Probe& probe);

// A part's state, vars, quantities, signals, statistics and outputs: what `final` holds.
std::vector<NamedProbe> finalProbes(const Program& program, Index part);

}  // namespace arche
