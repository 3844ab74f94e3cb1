#pragma once

#include <memory>

#include "engine/script/host.h"

namespace arche {

std::unique_ptr<ScriptHost> makeQuickJsHost(std::size_t stackBytes, std::size_t mostBytes);

}  // namespace arche
