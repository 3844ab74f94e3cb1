// A model with all its files, as the playground opens it. player/src/playground/project.ts reads this form, and link.ts
// beside it reads links.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/compile/model.h"
#include "tools/host/mjcf.h"

namespace arche {

// JSON that holds no `<`. The paths start at the innermost folder that holds every file, so they tell nothing of the
// rest.
std::string writeProject(const Model& model, std::string_view name, const Selection& selection,
                         std::span<const MjcfFile> worlds);

// What follows the `#` of a link to the playground. Nothing when that would be too long.
std::optional<std::string> linkFragment(std::string_view project);

}  // namespace arche
