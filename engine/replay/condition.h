// A condition on a run's values, such as `coil.i > 0.5 and door.state == Open`. A page has no compiler, so this is a
// small language of its own: comparisons of named values and constants, joined as in a guard.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/run/run.h"

namespace arche {

struct ValueCondition {
  __extension__ using Whole = __int128;

  // A value as it is compared. A bool, an enum and a duration are whole numbers.
  struct Scalar {
    enum class Kind : std::uint8_t { Whole, Float, Text };
    Kind kind = Kind::Whole;
    Whole whole = 0;
    double number = 0;
    std::string text;
  };

  struct Operand {
    std::optional<Probe> probe;  // else it is the constant
    Scalar constant;
  };

  enum class Kind : std::uint8_t { Any, All, Not, InState, Equal, Less, LessOrEqual };

  // Reading changes nothing in the run.
  [[nodiscard]] bool holds(Run& run) const;

  Kind kind = Kind::Equal;
  std::vector<ValueCondition> terms;  // of Any, All and Not
  Operand left;
  Operand right;
  Index state = kNone;  // of the part on the left
};

struct ParsedCondition {
  ValueCondition condition;
  std::vector<NamedProbe> values;  // that it reads
};

// Throws a Refusal that says what is wrong and how to write it.
ParsedCondition parseCondition(const Program& program, const Names& names, std::string_view text);

}  // namespace arche
