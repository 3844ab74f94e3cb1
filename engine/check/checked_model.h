// What is known of a model's text: its files, what they declare, what each name means, and what is wrong. It holds no
// Program, so an editor's services can stand on it alone.
//
// `Model` (engine/compile/model.h) makes it and hands it out as const. The types of a body are checked by the pass that
// emits its code, so that the two cannot disagree; that pass adds its findings here before the model is handed out.
#pragma once

#include <deque>
#include <vector>

#include "engine/check/declarations.h"
#include "engine/check/name_index.h"
#include "engine/syntax/diagnostics.h"
#include "engine/syntax/model_tree.h"

namespace arche {

struct CheckedModel {
  CheckedModel() = default;
  // The declarations point into the trees, so it stays where it is made.
  CheckedModel(const CheckedModel&) = delete;
  CheckedModel& operator=(const CheckedModel&) = delete;
  ~CheckedModel() = default;

  Sources sources;
  std::deque<FileTree> files;  // beside `sources`
  Declarations declarations;
  NameIndex names;
  // In the order of the text. When a file has a syntax error or cannot be read, only those faults are here.
  std::vector<Diagnostic> diagnostics;
  // In that case, what is wrong with the rest, less all that may follow from those faults. An editor shows both lists.
  std::vector<Diagnostic> furtherDiagnostics;
};

}  // namespace arche
