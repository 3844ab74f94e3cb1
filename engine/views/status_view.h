// What lasts of a whole run: its errors, what ended it, and the scrubber's marks. web/src/view/frame.ts declares the
// shape of this JSON.
#pragma once

#include <string>

#include "engine/replay/timeline.h"

namespace arche {

std::string describeStatus(const Timeline& timeline);

}  // namespace arche
