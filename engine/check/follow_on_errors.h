// Tells a model's own mistakes from those that only follow from a syntax error. When the parser skips `var speed
// int32`, every use of `speed` is an unknown name, and saying so would bury the one error that matters. In doubt it
// drops a diagnostic, which comes back once the syntax is mended.
#pragma once

#include <deque>
#include <vector>

#include "engine/syntax/diagnostics.h"
#include "engine/syntax/model_tree.h"

namespace arche {

void dropFollowOnErrors(std::vector<Diagnostic>& diagnostics, const Sources& sources,
                        const std::deque<FileTree>& files);

}  // namespace arche
