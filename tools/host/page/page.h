// The page: one file that holds the player, the engine and a model, so that it opens offline and can be sent to
// someone.
#pragma once

#include <string>
#include <string_view>

#include "tools/host/page_template.h"

namespace arche {

// Throws a Refusal for a name that cannot be plotted, or when this archec was built without its page.
std::string renderPage(const Program& program, const PageSetup& setup);

// The page of a sweep. `data` is JSON that holds no `<`: see player/src/sweep/data.ts.
std::string renderSweepPage(std::string_view title, std::string data);

// `project` is what `writeProject` gives, or `null`.
std::string renderPlayground(std::string project);
// The page of `--serve`, which asks the server for its model.
std::string renderServedPage();

}  // namespace arche
