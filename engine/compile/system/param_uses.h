// Works out which params of a built system can be changed without building it again (program/tuning.h).
#pragma once

#include "engine/compile/unit.h"
#include "engine/program/tuning.h"

namespace arche {

ParamUses paramUsesOf(const Unit& unit);

}  // namespace arche
