// The page: one file that holds the player, the engine and a model, so that it opens offline and can be sent to
// someone.
#pragma once

#include <string>
#include <string_view>

#include "engine/replay/page_setup.h"

namespace arche {

// For an element or a quoted attribute.
std::string escapeHtml(std::string_view text);

// Throws a Refusal for a name that cannot be plotted, or when this archec was built without its page.
std::string renderPage(const Program& program, const PageSetup& setup);

// The page of a sweep. `data` is JSON that holds no `<`: see player/src/sweep/data.ts.
std::string renderSweepPage(std::string_view title, std::string data);

}  // namespace arche
