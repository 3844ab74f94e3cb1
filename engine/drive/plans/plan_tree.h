// Test plans as written. Their times are worked out; their names are not looked up yet.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/compile/model.h"
#include "engine/drive/plans/test_case.h"
#include "engine/syntax/model_tree.h"
#include "engine/syntax/python/python.h"

namespace arche {

struct SettingDecl {
  Expr target;
  Span value;
};

struct LineDecl {
  enum class Kind : std::uint8_t { Assign, Call, Expect };

  Kind kind = Kind::Expect;
  Expectation expectation = Expectation::At;
  Span span;
  bool isAt = false;  // it starts with `at`, so `to` is its time
  Time from = 0;
  Time to = 0;
  Expr target;                 // of an assignment
  std::optional<Operator> op;  // of `+=` and the like
  Span codeSpan;
  PythonExpression code;  // the value, the call or the condition
};

struct CaseDecl : Named {
  std::string plan;
  std::optional<Name> keyframe;
  bool allowsUnsimulated = false;
  std::vector<SettingDecl> settings;
  std::vector<LineDecl> lines;
};

// The cases of every plan, in the order written. Faults go to the model's diagnostics.
std::vector<CaseDecl> parseTestPlans(Model& model);

}  // namespace arche
