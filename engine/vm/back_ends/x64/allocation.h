// Gives each value one place for all its life. Around a call, the registers that the callee may change are saved.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "engine/vm/codegen/graph.h"

namespace arche::codegen::x64 {

struct Place {
  enum class In : std::uint8_t { Nowhere, General, Vector, Stack, Code };

  In in = In::Nowhere;
  Slot number = 0;  // the register's, an offset from rsp, or a constant's bits

  bool operator==(const Place&) const = default;
};

// The registers by their numbers in instructions. rax, rdx, xmm14 and xmm15 are left for the assembler's own use. The
// calling convention is that of System V.
enum General : std::uint8_t {
  kRax,
  kRcx,
  kRdx,
  kRbx,
  kRsp,
  kRbp,
  kRsi,
  kRdi,
  kR8,
  kR9,
  kR10,
  kR11,
  kR12,
  kR13,
  kR14,
  kR15
};
constexpr std::array kArgumentRegisters{kRdi, kRsi, kRdx};

constexpr Place inGeneral(General which) { return {Place::In::General, which}; }

struct Allocation {
  struct Saved {
    Place from;
    Place to;
  };

  std::vector<Place> places;  // beside the nodes
  std::map<NodeId, std::vector<Saved>> aroundCalls;
  std::vector<General> preserved;  // for the routine's caller
  Index stackBytes = 0;
};

Allocation allocate(const Graph& graph);

}  // namespace arche::codegen::x64
