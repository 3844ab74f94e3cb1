// Reads Python. The whole grammar is parsed, so that valid Python outside the simulated subset can be told from a
// syntax error: the first gives an Unsupported, and the second throws a SourceError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/syntax/body_tree.h"

namespace arche {

struct Unsupported {
  Span span;
  std::string construct;  // "a dict"; a cure may follow, after a semicolon
  bool isError = false;   // then `construct` is an error's whole text
};

// The tree means nothing when there is an `unsupported`, which is the first in the text.
struct PythonBody {
  Block statements;
  std::optional<Unsupported> unsupported;
};

struct PythonExpression {
  Expr expr;
  std::optional<Unsupported> unsupported;
};

enum class PythonText : std::uint8_t {
  Body,
  Expression,  // line breaks are blanks
  InModel,     // likewise, with the model's comments and its durations, such as `20ms`
};

PythonBody parsePythonBody(const Sources& sources, const Span& code);
PythonExpression parsePythonExpression(const Sources& sources, const Span& code,
                                       PythonText text = PythonText::Expression);

}  // namespace arche
