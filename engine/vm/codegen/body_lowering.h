// Bytecode as a graph. Whatever it does not do itself, and every failure, it hands to the interpreter, with the frames
// as the interpreter would have had them. So there is one text for each error, and one form of a stopped body.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "engine/vm/codegen/arithmetic_lowering.h"
#include "engine/vm/codegen/outline.h"
#include "engine/vm/codegen/slot_cache.h"
#include "engine/vm/decoding.h"
#include "engine/vm/routine.h"

namespace arche::codegen {

// What is known of a Program's code.
struct Bytecode {
  const Program& program;
  std::span<const vm::DecodedInstruction> decoded;
  std::span<vm::HotSpot> spots;
  vm::SlotUses uses;
};

// For a body that is only a piece of its routine.
struct Embedding {
  // Adds what follows the body, which must end in a jump. It is given the body's result, if that has one.
  std::function<void(NodeId)> afterReturn;
  // With this, the body does nothing that shows. Where it would, or would fail or loop, the routine ends so.
  std::optional<vm::Exit> giveUp;
};

class BodyLowering {
 public:
  // Adds the body from that position on, and says whether it could.
  static bool lower(Bytecode& code, const Spaces& spaces, Index position, const Embedding& embedding = {});

 private:
  using Doubt = ArithmeticLowering::Doubt;

  struct Loop {
    Index label = kNone;
    std::vector<SlotCache::Carried> carried;
    SlotCache top;
  };

  // A loop that is written out once for each turn.
  struct Unrolled {
    Slot counter = 0;
    Slot end = 0;
  };

  BodyLowering(Bytecode& code, const Spaces& spaces, Outline outline, const Embedding& embedding);

  // body_lowering.cpp: the way through the sites, and out of the routine.
  void lowerSites();
  void checkRoom();
  void arriveAt(Index site);
  void lowerControl(const Instruction& i);
  void jumpTo(const Test& test, Index target);
  void turnLoop(const Test& goesOn, Index position);
  void burnFuel();
  void call(const Instruction& i);
  void callRoutine(Index start, Index entry);
  void returnFromFrame();
  void wait(const Instruction& i);
  void leaveIf(const Test& test, Doubt doubt);
  void handOver(const Test& test, vm::Exit::Reason reason, Index position);
  void leaveUnlessZero(NodeId exit, Index frameStart);
  [[nodiscard]] bool isLive(Index frame, Index position, Index slot) const;
  void forgetDead(Index frame, Index position);

  // data_lowering.cpp: the instructions that move and compute values.
  void lowerData(const Instruction& i);
  void copy(const Instruction& i);
  void useList(const Instruction& i);
  void send(const Instruction& i);
  void perform(const Instruction& i);
  NodeId service(vm::Routine routine, NodeId slots = kNone, NodeId number = kNone);
  void saveOperands();
  void forgetResults();
  void forgetWhatHostChanges();
  NodeId read(Operand at);
  void write(Operand at, NodeId value) { cache_.write(inFrame(site(), at), value); }
  [[nodiscard]] Operand inFrame(const Site& site, Operand at) const;
  [[nodiscard]] std::vector<vm::Access> accessesOf(const Site& site) const;

  // loop_lowering.cpp: what stays in registers through a loop, and which loops are written out.
  struct LoopUse;
  void enterLoop(Index top);
  bool beginUnrolling(Index top, const LoopUse& use);
  void turnUnrolled(const Instruction& countUp);
  [[nodiscard]] LoopUse useOfLoop(Index top) const;
  Interval intervalInLoop(Operand at, const LoopUse& use);

  [[nodiscard]] const Site& site() const { return outline_.sites[site_]; }
  [[nodiscard]] Index frameStart() const { return outline_.frames[site().frame].start; }

  // A longer block is copied in memory.
  static constexpr Index kMostCachedBlock = 8;

  Bytecode& code_;
  const Program& program_;
  const Spaces& spaces_;
  GraphBuilder& graph_;
  Outline outline_;
  const Embedding& embedding_;
  ArithmeticLowering arithmetic_;
  SlotCache cache_;
  Index site_ = 0;
  struct Junction {
    Index label = kNone;
    std::vector<SlotCache::Arrival> arrivals;
  };
  std::map<Index, Junction> junctions_;  // by site
  std::map<Index, Loop> loops_;          // likewise
  std::map<Index, Unrolled> unrolled_;   // likewise, until its last turn
  Slot unrolledSites_ = 0;
  NodeId ownSize_;  // what the routine takes of vm::kNativeStackAllowance
};

}  // namespace arche::codegen
