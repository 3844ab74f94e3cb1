// What the parts of the verifier share. Each part may rely on what those before it have proved, so the order in
// verifier.cpp matters. A broken rule throws, which keeps each check to one line.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/program/program.h"

namespace arche::verifier {

// Wide enough that sums and products of indices cannot wrap.
using Wide = std::uint64_t;

struct Violation {
  const char* rule = "";
  Index instruction = kNone;
};

inline void require(bool holds, const char* rule) {
  if (!holds) throw Violation{rule};
}

template <typename Table>
bool isRowOrNone(Index row, const Table& table) {
  return row == kNone || row < table.size();
}

// Some slots of a part's data.
struct Extent {
  Wide first = 0;
  Wide size = 0;

  [[nodiscard]] Wide end() const { return first + size; }
};

// The engine trusts what it keeps in some slots, such as sets of states. They must start as 0, and only it may write
// them. This has a flag for each slot of the Program's data.
using EngineSlots = std::vector<bool>;

inline bool isFreeToWrite(const EngineSlots& engineSlots, Index slot) {
  return slot < engineSlots.size() && !engineSlots[slot];
}

// Gives the slots that the machine keeps in a part's data.
std::vector<Extent> checkMachine(const Program& program, const Component& component);
// `machineSlots` has those extents for each component.
EngineSlots checkSystem(const Program& program, const std::vector<std::vector<Extent>>& machineSlots);
void checkNetwork(const Program& program, const EngineSlots& engineSlots);
void checkPlatform(const Program& program, const EngineSlots& engineSlots);
void checkCode(const Program& program);

}  // namespace arche::verifier
