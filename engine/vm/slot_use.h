// Which slots each instruction of a function reads and writes, and which of its frame's slots still matter there.
// Compiled code stores only those, so the rest of a frame may hold anything.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "engine/program/program.h"

namespace arche::vm {

struct SlotRange {
  Space space = Space::Frame;
  Index first = 0;
  Index size = 0;

  static SlotRange at(Operand start, Index size = 1) { return {spaceOf(start), offsetOf(start), size}; }
  [[nodiscard]] Index end() const { return first + size; }
  [[nodiscard]] bool overlaps(const SlotRange& other) const {
    return space == other.space && first < other.end() && other.first < end();
  }
};

struct Access {
  SlotRange slots;
  bool reads = false;
  bool writes = false;
  bool isIndexed = false;  // only the run tells which of the slots
};

class SlotUse {
 public:
  // Throws a verifier::Violation for code that the verifier would refuse.
  SlotUse(const Program& program, const Function& function, const Component& component);

  [[nodiscard]] std::span<const Access> accessesAt(Index position) const;
  // Whether the slot may be read before it is next written, from that instruction on.
  [[nodiscard]] bool isLive(Index position, Index slot) const;

 private:
  void addAccesses(const Instruction& i);
  void findLiveSlots(const Program& program);
  [[nodiscard]] Index segmentOf(Index slot) const;

  const Function& function_;
  std::vector<Access> accesses_;
  std::vector<Index> firstAccesses_;  // of each instruction, and then the count of all
  // The frame is cut at the ends of every access, and each segment has a bit for each instruction. A function that
  // would need too many has none, and all its slots count as live.
  std::vector<Index> cuts_;
  Index words_ = 0;
  std::vector<std::uint64_t> live_;
};

// The SlotUse of each function, worked out when it is first asked for.
class SlotUses {
 public:
  explicit SlotUses(const Program& program);

  [[nodiscard]] Index functionAt(Index position) const;
  const SlotUse& of(Index function);

 private:
  const Program& program_;
  std::vector<Index> owners_;
  std::map<Index, Index> functionsByEntry_;
  std::map<Index, SlotUse> uses_;
};

}  // namespace arche::vm
