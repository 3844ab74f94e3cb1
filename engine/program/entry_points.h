// Where a run enters the bytecode. A Function does not say whose it is or what starts it. The verifier, the decoder and
// the disassembler work that out from the tables that name the function.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/program/program.h"

namespace arche {

struct EntryPoint {
  enum class Role : std::uint8_t {
    Main,
    OnReceive,
    Handler,
    OnEnter,
    OnExit,
    Guard,
    Delay,
    Action,
    Step,
    Script,
    Sampler
  };

  Role role = Role::Main;
  Index function = kNone;
  Index component = kNone;
  Index row = kNone;      // the port, state, transition, thread or statistic that names it
  Index message = kNone;  // when it is always this one that starts it
};

// Each thread's part must exist. A function may be listed several times.
std::vector<EntryPoint> entryPointsOf(const Program& program);

// For each function, the component that first reaches it, directly or through calls; kNone if none does. Every
// function that is named must exist, and lie within the code.
std::vector<Index> ownersOf(const Program& program, std::span<const EntryPoint> entryPoints);

}  // namespace arche
