// A value may be in either kind of register, on the stack or among the constants, and any instruction may need it.
#include <algorithm>

#include "engine/vm/back_ends/x64/assembler.h"

namespace arche::codegen::x64 {
namespace {

using In = Place::In;

Xbyak::Reg64 generalAt(const Place& place) { return Xbyak::Reg64(static_cast<int>(place.number)); }
Xbyak::Xmm vectorNumbered(Slot number, bool isWide = false) {
  return isWide ? Xbyak::Xmm(Xbyak::Operand::YMM, static_cast<int>(number)) : Xbyak::Xmm(static_cast<int>(number));
}

}  // namespace

std::optional<std::int32_t> Assembler::immediateOf(NodeId id) const {
  const Place& place = placeOf(id);
  const auto narrow = static_cast<std::int32_t>(place.number);
  return place.in == In::Code && narrow == place.number ? std::optional(narrow) : std::nullopt;
}

Xbyak::Address Assembler::inMemory(const Place& place, const Xbyak::AddressFrame& size) {
  if (place.in == In::Stack) return size[rsp + static_cast<std::size_t>(place.number)];
  const auto [row, isNew] = poolRows_.try_emplace(place.number, sizeOf(constants_));
  if (isNew) constants_.push_back(place.number);
  return size[rip + pool_ + static_cast<int>(row->second * sizeof(Slot))];
}

// From memory to memory, it changes rax.
void Assembler::move(const Place& to, const Place& from) {
  if (to == from) return;
  if (to.in == In::General) {
    if (from.in == In::General) return mov(generalAt(to), generalAt(from));
    if (from.in == In::Vector) return vmovq(generalAt(to), vectorNumbered(from.number));
    if (from.in == In::Code) return mov(generalAt(to), static_cast<std::uint64_t>(from.number));
    return mov(generalAt(to), inMemory(from, qword));
  }
  if (to.in == In::Vector) {
    if (from.in == In::General) return vmovq(vectorNumbered(to.number), generalAt(from));
    if (from.in == In::Vector) return vmovapd(vectorNumbered(to.number), vectorNumbered(from.number));
    return vmovsd(vectorNumbered(to.number), inMemory(from, qword));
  }
  if (from.in == In::General) return mov(inMemory(to, qword), generalAt(from));
  if (from.in == In::Vector) return vmovsd(inMemory(to, qword), vectorNumbered(from.number));
  move(inGeneral(kRax), from);
  move(to, inGeneral(kRax));
}

// As if all at once. A move waits while its place has yet to be read, and a ring of them is broken through a spare.
void Assembler::moveAll(std::vector<Move> moves) {
  std::erase_if(moves, [](const Move& next) { return next.to == next.from; });
  while (!moves.empty()) {
    const auto ready = std::ranges::find_if(
        moves, [&](const Move& next) { return std::ranges::find(moves, next.to, &Move::from) == moves.end(); });
    if (ready != moves.end()) {
      move(ready->to, ready->from);
      moves.erase(ready);
      continue;
    }
    const Place spare{In::Vector, kSpareVector};
    const Place blocked = moves.front().to;
    move(spare, blocked);
    for (Move& next : moves) next.from = next.from == blocked ? spare : next.from;
  }
}

Xbyak::Reg64 Assembler::inRegister(NodeId id, General spare) {
  if (placeOf(id).in == In::General) return generalAt(placeOf(id));
  move(inGeneral(spare), placeOf(id));
  return Xbyak::Reg64(spare);
}

void Assembler::withInteger(NodeId id, General spare, const OperandUser& use) {
  placeOf(id).in >= In::Stack ? use(inMemory(placeOf(id), qword)) : use(inRegister(id, spare));
}

Xbyak::Xmm Assembler::inVector(NodeId id, int spare, bool isWide) {
  const Place& place = placeOf(id);
  if (place.in == In::Vector) return vectorNumbered(place.number, isWide);
  isWide ? vmovupd(vectorNumbered(spare, true), inMemory(place, ptr)) : move({In::Vector, spare}, place);
  return vectorNumbered(spare, isWide);
}

void Assembler::withFloat(NodeId id, int spare, bool isWide, const OperandUser& use) {
  placeOf(id).in >= In::Stack ? use(inMemory(placeOf(id), ptr)) : use(inVector(id, spare, isWide));
}

// It may use rax and rdx.
Xbyak::RegExp Assembler::addressOf(NodeId base, NodeId index, Slot offset) {
  const Xbyak::RegExp start = inRegister(base, kRax) + static_cast<std::size_t>(offset);
  return index == kNone ? start : start + inRegister(index, kRdx) * sizeof(Slot);
}

void Assembler::store(const Xbyak::RegExp& address, NodeId value) {
  if (graph_.nodes[value].kind == Kind::Vector) return vmovupd(ptr[address], inVector(value, kSpareVector, true));
  if (placeOf(value).in == In::General) return mov(qword[address], generalAt(placeOf(value)));
  if (const std::optional<std::int32_t> immediate = immediateOf(value))
    return mov(qword[address], static_cast<std::uint64_t>(Slot{*immediate}));
  vmovsd(qword[address], inVector(value, kSpareVector));
}

}  // namespace arche::codegen::x64
