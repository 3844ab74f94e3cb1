// The native script host. Its limits are arguments because the translator, which parses long bodies, needs other ones
// than a run does.
#pragma once

#include <memory>

#include "engine/script/host.h"

namespace arche {

std::unique_ptr<ScriptHost> makeQuickJsHost(std::size_t stackBytes, std::size_t mostBytes);

}  // namespace arche
