// What a page starts with: its speed and its plots.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/program/program.h"

namespace arche {

// The time that one second shows at 1×.
struct Pace {
  Time time = kSecond;
  std::string_view reason;
};

bool hasNetwork(const Program& program);
Pace paceOf(const Program& program, Time end);
std::vector<std::string> defaultPlots(const Program& program, std::span<const Index> standIns);

}  // namespace arche
