// The page: one file that holds the player, the engine and a model, so that it opens offline and can be sent to
// someone.
#pragma once

#include <string>
#include <string_view>

#include "tools/host/page_template.h"

namespace arche {

// MuJoCo with its 3D view, as one script. A page has it in an element, unless a site keeps one copy for all its pages.
std::string_view mujocoScript();
std::string mujocoElement();

// Throws a Refusal for a name that cannot be plotted, or when this archec was built without its page.
std::string renderPage(const Program& program, const PageSetup& setup);
// With another element in place of `mujocoElement`.
std::string renderPage(const Program& program, const PageSetup& setup, std::string_view mujoco);

// The page of a sweep. `data` is JSON that holds no `<`: see player/src/sweep/data.ts.
std::string renderSweepPage(std::string_view title, std::string data);

// `project` is what `writeProject` gives, or `null`.
std::string renderPlayground(std::string project, bool hasMujoco);
// The page of `--serve`, which asks the server for its model.
std::string renderServedPage(bool hasMujoco);

}  // namespace arche
