// The one set of names behind `final`, plots, `--watch`, `--set` and test plans: `part.state`, `part.var`,
// `part.port.field` and `part.port.field.output`, each with any `.field` or `[i]` after it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/program/program.h"

namespace arche {

// Where to read a named value in a run.
struct Probe {
  enum class Kind : std::uint8_t { State, Param, Var, Continuous, PortField, Output };

  // Several messages on a port may have a field of one name; the one that passed last gives the value.
  struct Carrier {
    Index stamp = 0;
    Index slot = 0;
    Index type = kNone;
  };

  Kind kind = Kind::Var;
  Index part = kNone;
  Index type = kNone;  // kNone for a state
  Index slot = 0;      // in the run's data; an output's Drive
  std::vector<Carrier> carriers;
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
  // Follows delegated ports to the innermost one.
  [[nodiscard]] Index port(std::string_view path) const;
  [[nodiscard]] Index message(std::string_view name) const;
  [[nodiscard]] Probe probe(std::string_view name) const;

 private:
  struct Split {
    Index part;
    std::string member;
  };

  [[nodiscard]] Split split(std::string_view name) const;
  [[nodiscard]] Index takePort(Index part, std::string_view& member) const;
  [[nodiscard]] Probe portProbe(Index port, std::string_view rest, std::string_view name) const;
  [[nodiscard]] Refusal noMember(Index part, std::string_view member, std::vector<std::string> candidates) const;

  const Program& program_;
  std::unordered_map<std::string_view, Index> parts_;
  std::unordered_map<std::string, Index> delegations_;
};

// Whether `path` is `name`, or something in it: `pose.x` and `pose[0]` start with `pose`, and `poses` does not.
bool startsWithName(std::string_view path, std::string_view name);
// Follows `rest`, the `.field`s and `[i]`s that end `name`, into a value.
void descend(const Program& program, Index& type, Index& slot, std::string_view rest, std::string_view name);

// A part's state, vars, quantities, signals and outputs: what `final` holds.
std::vector<NamedProbe> finalProbes(const Program& program, Index part);

}  // namespace arche
