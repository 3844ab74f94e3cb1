// Writes a graph as x86-64, through Xbyak. The code refers to itself only by distance, so it can be copied anywhere.
#pragma once

#include <xbyak/xbyak.h>

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "engine/vm/back_ends/x64/allocation.h"

namespace arche::codegen::x64 {

class Assembler : private Xbyak::CodeGenerator {
 public:
  // Throws an Xbyak::Error if the buffer is too small.
  Assembler(const Graph& graph, std::span<std::uint8_t> buffer);
  using Xbyak::CodeGenerator::getSize;

 private:
  // Each is followed by its opposite.
  enum class Flags : std::uint8_t { E, Ne, L, Ge, G, Le, B, Ae, A, Be, O, No };
  static Flags opposite(Flags flags) { return static_cast<Flags>(static_cast<unsigned>(flags) ^ 1U); }

  struct Move {
    Place to;
    Place from;
  };
  using OperandUser = std::function<void(const Xbyak::Operand&)>;

  // assembler.cpp: the routine's frame, its jumps and its calls.
  void enter();
  void leave();
  void writeNodes();
  void writeJump(NodeId id, NodeId& next);
  void takeEdge(const Edge& edge, bool mayFallThrough);
  [[nodiscard]] std::vector<Move> movesOf(const Edge& edge) const;
  [[nodiscard]] bool isBare(const Edge& edge) const;
  [[nodiscard]] NodeId nextAfter(NodeId id) const;
  void writeCall(NodeId id);
  void jumpIf(Flags flags, const Xbyak::Label& label);

  // operands.cpp: getting at values, wherever they are. None of these changes the flags.
  [[nodiscard]] const Place& placeOf(NodeId id) const { return allocation_.places[id]; }
  [[nodiscard]] std::optional<std::int32_t> immediateOf(NodeId id) const;
  Xbyak::Address inMemory(const Place& place, const Xbyak::AddressFrame& size);
  void move(const Place& to, const Place& from);
  void moveAll(std::vector<Move> moves);
  Xbyak::Reg64 inRegister(NodeId id, General spare);
  void withInteger(NodeId id, General spare, const OperandUser& use);
  Xbyak::Xmm inVector(NodeId id, int spare, bool isWide = false);
  void withFloat(NodeId id, int spare, bool isWide, const OperandUser& use);
  Xbyak::RegExp addressOf(NodeId base, NodeId index, Slot offset);
  void store(const Xbyak::RegExp& address, NodeId value);

  // operations.cpp
  void writeOperation(NodeId id);
  Flags writeTest(const Test& test);
  void writeSelect(NodeId id);
  void writeInteger(NodeId id);
  void writeTwoAddress(const Node& node, const Xbyak::Reg64& result);
  void writeShift(const Node& node, const Xbyak::Reg64& result);
  General writeDivision(const Node& node);
  void divideByConstant(const Node& node, std::uint64_t divisor, const Xbyak::Operand& dividend);
  void writeFloat(NodeId id);
  void computeFloat(const Node& node, const Xbyak::Xmm& result);

  static constexpr int kSpareVector = 15;
  static constexpr int kOtherSpareVector = 14;

  const Graph& graph_;
  Allocation allocation_;
  Index frameBytes_ = 0;
  bool usesWideVectors_ = false;
  std::vector<Xbyak::Label> labels_;                        // beside the graph's
  std::deque<std::pair<Xbyak::Label, const Edge*>> exits_;  // which go after all the rest, out of the way
  Xbyak::Label end_;
  Xbyak::Label pool_;
  std::map<Slot, Index> poolRows_;
  std::vector<Slot> constants_;
};

}  // namespace arche::codegen::x64
