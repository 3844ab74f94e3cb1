// The few terms that a model's syntax tree and its compiled Program both use. They stand here so that neither layer
// has to include the other.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "engine/base/basics.h"

namespace arche {

// Lines and columns count from 1; columns count characters.
struct Place {
  Index file = 0;
  Index line = 0;
  Index column = 0;
};

enum class ComponentKind : std::uint8_t { Component, Sensor, Actuator, System };

enum class VariableKind : std::uint8_t { Param, Var, Quantity, InSignal, OutSignal, Potential, Flow };

enum class StateKind : std::uint8_t { Leaf, Compound, Parallel, Choice, ShallowHistory, DeepHistory };

// The state that holds all the others of a machine.
constexpr Index kRootState = 0;

enum class FaultKind : std::uint8_t { Crash, Restart, Freeze, Resume, Partition, Cut, Stuck, Heal };
inline constexpr auto kFaultNames =
    std::to_array<std::string_view>({"crash", "restart", "freeze", "resume", "partition", "cut", "stuck", "heal"});
constexpr std::string_view nameOf(FaultKind kind) { return kFaultNames[static_cast<std::size_t>(kind)]; }

}  // namespace arche
