// From a path as a test plan, a binding or a keyframe writes it to the name that `Names` looks up. Going through text
// lets them share one lookup, and one wording of its errors, with `--set` and `--watch`.
#pragma once

#include <functional>
#include <string>

#include "engine/compile/unit.h"
#include "engine/syntax/python/python.h"

namespace arche {

// These throw a SourceError.

// `node[2].rx`, with each index worked out.
std::string pathText(Unit& unit, const Expr& path, Language language = Language::Arche);
std::string pathText(const Expr& path, const std::function<Slot(const Expr&)>& indexOf);
// A scalar that is known before the run. The unit's Program must hold a system.
Slot pythonConstant(Unit& unit, const Expr& expr, Index type);
SourceError cannotUse(const Unsupported& unsupported);

// Runs `work`, and turns a Refusal from it into an error at `span`.
template <typename Work>
auto refusingAt(const Span& span, Work work) {
  try {
    return work();
  } catch (const Refusal& refusal) {
    throw SourceError(span, refusal.what());
  }
}

// `file:line:column`
std::string placeText(const Sources& sources, const Span& span);
// The text on one line, however it was written.
std::string oneLine(const Sources& sources, const Span& span);

}  // namespace arche
