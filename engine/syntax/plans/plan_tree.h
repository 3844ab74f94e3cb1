// The cases of a test plan, as written. Times and paths are expressions of the model's own language. Conditions, values
// and calls are Python, which needs no fences here.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/syntax/diagnostics.h"
#include "engine/syntax/python/python.h"

namespace arche {

// `set target = value`. The value stays text, because it is read exactly as one given to `--set`.
struct SettingDecl {
  Expr target;
  Span value;
  Index loop = kNone;
};

// A line that acts or checks at some time, such as `at 1s do a.x = 2` or `from 1s to 2s expect never: a.x > 9`.
struct LineDecl {
  enum class Timing : std::uint8_t { At, Within, From, Whenever, Every, Throughout };
  enum class Kind : std::uint8_t { Assign, Call, Expect, ExpectAlways, ExpectNever };

  Timing timing = Timing::At;
  Kind kind = Kind::Expect;
  Span span;
  std::vector<Expr> times;  // two after `from`; one or none after `whenever`; none for an invariant; else one
  Span timesSpan;
  Name name;                   // of an invariant
  PythonExpression trigger;    // of a `whenever`
  Index loop = kNone;          // the innermost around it
  Expr target;                 // of an assignment
  std::optional<Operator> op;  // of `+=` and the like
  Span codeSpan;
  PythonExpression code;  // the value, the call or the condition
  // The rest of the line was not read. It waits here because a bad time before it is the better thing to report: in
  // `at 10 ticks expect`, the user should hear that 10 needs a unit, not that `ticks` is unexpected.
  std::optional<SourceError> syntaxError;

  [[nodiscard]] bool isReaction() const { return timing == Timing::Whenever || timing == Timing::Every; }
  [[nodiscard]] bool isAction() const { return kind == Kind::Assign || kind == Kind::Call; }
};

// `for counter in from..to { … }`. The lines in it stay in one list with the rest, and name it.
struct LoopDecl {
  Name counter;
  Expr from;
  Expr to;
  Index outer = kNone;
};

// The lines of a case, or the invariants that a plan gives all its cases.
struct PlanLines {
  std::vector<LoopDecl> loops;
  std::vector<SettingDecl> settings;
  std::vector<LineDecl> lines;
};

struct CaseDecl {
  Name name;
  std::string title;
  std::optional<Name> keyframe;
  bool allowsUnsimulated = false;
  bool allowsMisses = false;
  PlanLines body;
};

}  // namespace arche
