// The accesses come from the opcode table, and liveness is the usual search backwards through the code.
#include "engine/vm/slot_use.h"

#include <algorithm>
#include <utility>

#include "engine/program/entry_points.h"
#include "engine/program/verifier/operand_sizes.h"

namespace arche::vm {
namespace {

constexpr std::size_t kMostLiveWords = 1U << 21U;

bool isRead(FieldKind kind) {
  return !isWritten(kind) || kind == FieldKind::InOut || kind == FieldKind::InOutPair || kind == FieldKind::Stream ||
         kind == FieldKind::Task;
}

}  // namespace

SlotUse::SlotUse(const Program& program, const Function& function, const Component& component) : function_(function) {
  verifier::OperandSizes operands(program, function, component);
  for (Index at = function.entry; at < function.end; ++at) {
    const Instruction& i = program.code[at];
    operands.arriveAt(at);
    const verifier::OperandSizes::Sizes sizes = operands.sizesOf(i);
    operands.pass(at, sizes);

    firstAccesses_.push_back(sizeOf(accesses_));
    const auto fields = verifier::operandFieldsOf(i);
    for (std::size_t field = 0; field < fields.size(); ++field) {
      const auto [kind, start] = fields[field];
      if (sizes[field] == 0 || kind == FieldKind::Ignored) continue;
      accesses_.push_back({SlotRange::at(start, static_cast<Index>(sizes[field])), isRead(kind), isWritten(kind),
                           kind == FieldKind::InArray || kind == FieldKind::OutArray});
    }
    if (i.op == Op::Call) {
      const Function& callee = program.functions[i.n];
      const Index start = offsetOf(i.a);
      accesses_.push_back({{Space::Frame, start + callee.resultSize, callee.argumentSize}, true});
      accesses_.push_back({{Space::Frame, start - 1, std::max(function.frameSize + 1 - start, 1U)}, false, true});
    }
    addAccesses(i);
  }
  firstAccesses_.push_back(sizeOf(accesses_));
  findLiveSlots(program);
}

// Those that the function's signature implies.
void SlotUse::addAccesses(const Instruction& i) {
  if (i.op == Op::Return) accesses_.push_back({{Space::Frame, 0, function_.resultSize}, true});
  if (i.op != Op::Script) return;
  accesses_.push_back({{Space::Frame, function_.resultSize, function_.argumentSize}, true});
  accesses_.push_back({{Space::Frame, 0, function_.resultSize}, false, true});
}

std::span<const Access> SlotUse::accessesAt(Index position) const {
  const Index row = position - function_.entry;
  return std::span(accesses_).subspan(firstAccesses_[row], firstAccesses_[row + 1] - firstAccesses_[row]);
}

Index SlotUse::segmentOf(Index slot) const {
  return static_cast<Index>(std::ranges::upper_bound(cuts_, slot) - cuts_.begin());
}

void SlotUse::findLiveSlots(const Program& program) {
  for (const Access& access : accesses_) {
    if (access.slots.space == Space::Frame) cuts_.insert(cuts_.end(), {access.slots.first, access.slots.end()});
  }
  std::ranges::sort(cuts_);
  cuts_.erase(std::unique(cuts_.begin(), cuts_.end()), cuts_.end());
  words_ = sizeOf(cuts_) / 64 + 1;
  const std::uint64_t allWords = std::uint64_t{words_} * (function_.end - function_.entry);
  if (allWords > kMostLiveWords) return;
  live_.resize(static_cast<std::size_t>(allWords));

  const auto rowOf = [this](Index position) { return &live_[(position - function_.entry) * words_]; };
  std::vector<std::uint64_t> row(words_);
  const auto flowFrom = [&](Index next) {
    for (Index word = 0; word < words_; ++word) row[word] |= rowOf(next)[word];
  };
  const auto mark = [&](const SlotRange& slots, bool isLive) {
    if (slots.space != Space::Frame) return;
    for (Index segment = segmentOf(slots.first), end = segmentOf(slots.end()); segment < end;) {
      const Index count = std::min(end - segment, 64 - segment % 64);
      const std::uint64_t bits = ~std::uint64_t{0} >> (64 - count) << segment % 64;
      row[segment / 64] = isLive ? row[segment / 64] | bits : row[segment / 64] & ~bits;
      segment += count;
    }
  };
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (Index at = function_.end; at-- > function_.entry;) {
      const Instruction& i = program.code[at];
      std::ranges::fill(row, 0);
      if (!hasEffect(i.op, effects::kLeaves)) flowFrom(at + 1);
      if (isJump(i.op)) flowFrom(i.n);
      for (const Access& access : accessesAt(at)) {
        if (access.writes && !access.isIndexed) mark(access.slots, false);
      }
      for (const Access& access : accessesAt(at)) {
        if (access.reads) mark(access.slots, true);
      }
      hasChanged = hasChanged || !std::equal(row.begin(), row.end(), rowOf(at));
      std::ranges::copy(row, rowOf(at));
    }
  }
}

bool SlotUse::isLive(Index position, Index slot) const {
  if (live_.empty()) return slot < function_.frameSize;
  const Index segment = segmentOf(slot);
  return (live_[(position - function_.entry) * words_ + segment / 64] >> segment % 64 & 1U) != 0;
}

SlotUses::SlotUses(const Program& program) : program_(program), owners_(ownersOf(program, entryPointsOf(program))) {
  for (Index i = 0; i < program.functions.size(); ++i) {
    if (program.functions[i].entry < program.functions[i].end) functionsByEntry_[program.functions[i].entry] = i;
  }
}

Index SlotUses::functionAt(Index position) const { return std::prev(functionsByEntry_.upper_bound(position))->second; }

const SlotUse& SlotUses::of(Index function) {
  static const Component kNoComponent;
  const Component& component = owners_[function] == kNone ? kNoComponent : program_.components[owners_[function]];
  return uses_.try_emplace(function, program_, program_.functions[function], component).first->second;
}

}  // namespace arche::vm
