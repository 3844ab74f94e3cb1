// The order of a routine: its entry, its nodes, its ways out, and its constants.
#include "engine/vm/back_ends/x64/assembler.h"

#include <algorithm>
#include <memory>

#include "engine/vm/codegen/back_end.h"

namespace arche::codegen {

std::vector<std::uint8_t> assemble(const Graph& graph) {
  if (backEndTraits().visitsUntilHot == kNone) return {};
  // Enough for every register to be saved around every node.
  std::size_t most = 1024 + 512 * graph.nodes.size();
  for (const Edge& edge : graph.edges) most += 48 * (edge.stores.size() + edge.values.size());
  const auto buffer = std::make_unique_for_overwrite<std::uint8_t[]>(most);
  const x64::Assembler assembler(graph, {buffer.get(), most});
  return {buffer.get(), buffer.get() + assembler.getSize()};
}

namespace x64 {

Assembler::Assembler(const Graph& graph, std::span<std::uint8_t> buffer)
    : CodeGenerator(buffer.size(), buffer.data()),
      graph_(graph),
      allocation_(allocate(graph)),
      usesWideVectors_(std::ranges::count(graph.nodes, Kind::Vector, &Node::kind) > 0),
      labels_(graph.labels.size()) {
  setDefaultJmpNEAR(true);
  enter();
  writeNodes();
  L(end_);
  leave();
  for (auto& [label, edge] : exits_) {
    L(label);
    takeEdge(*edge, false);
  }
  // An instruction on a whole register reads past the last constant.
  while (getSize() % sizeof(Slot) != 0) int3();
  L(pool_);
  for (const Slot constant : constants_) dq(static_cast<std::uint64_t>(constant));
  dq(0);
}

void Assembler::enter() {
  for (const General kept : allocation_.preserved) push(Xbyak::Reg64(kept));
  // With the return address, the stack must be a multiple of 16 at a call.
  frameBytes_ = allocation_.stackBytes;
  const bool calls = std::ranges::any_of(graph_.nodes, [](const Node& node) { return node.isNeeded && node.isCall(); });
  if (calls && (frameBytes_ / 8 + allocation_.preserved.size()) % 2 == 0) frameBytes_ += 8;
  if (frameBytes_ > 0) sub(rsp, frameBytes_);
  std::vector<Move> arguments;
  for (NodeId id = 0; id < Graph::kArguments; ++id) {
    if (graph_.nodes[id].isNeeded) arguments.push_back({placeOf(id), inGeneral(kArgumentRegisters[id])});
  }
  moveAll(std::move(arguments));
}

void Assembler::leave() {
  if (usesWideVectors_) vzeroupper();
  if (frameBytes_ > 0) add(rsp, frameBytes_);
  for (std::size_t i = allocation_.preserved.size(); i-- > 0;) pop(Xbyak::Reg64(allocation_.preserved[i]));
  ret();
}

// The next node that has any code, or the count of all.
NodeId Assembler::nextAfter(NodeId id) const {
  do {
    ++id;
  } while (id < graph_.nodes.size() && (!graph_.nodes[id].isNeeded || graph_.nodes[id].operation <= Operation::Phi));
  return id;
}

void Assembler::writeNodes() {
  for (NodeId id = nextAfter(0); id < graph_.nodes.size();) {
    const Node& node = graph_.nodes[id];
    NodeId next = nextAfter(id);
    if (node.operation == Operation::Label) {
      constexpr std::size_t kFetchBytes = 32;
      if (graph_.labelOf(node).loopEnd != kNone) nop((0 - getSize()) % kFetchBytes);
      L(labels_[static_cast<Index>(node.number)]);
    } else if (node.operation == Operation::Jump) {
      writeJump(id, next);
    } else {
      node.isCall() ? writeCall(id) : writeOperation(id);
    }
    id = next;
  }
}

void Assembler::writeJump(NodeId id, NodeId& next) {
  const Node& node = graph_.nodes[id];
  const Edge& edge = graph_.edgeOf(node);
  if (node.test.relation == Relation::Always)
    return takeEdge(edge, edge.label != kNone && graph_.labels[edge.label].node == next);
  const Flags flags = writeTest(node.test);
  if (isBare(edge)) return jumpIf(flags, labels_[edge.label]);

  // A loop ends with a test of its fuel and a jump back, which can be one branch.
  const Node& following = graph_.nodes[next];
  if (following.operation == Operation::Jump && following.test.relation == Relation::Always &&
      isBare(graph_.edgeOf(following))) {
    jumpIf(opposite(flags), labels_[graph_.edgeOf(following).label]);
    next = nextAfter(next);
    return takeEdge(edge, false);
  }
  if (edge.label == kNone) return jumpIf(flags, exits_.emplace_back(Xbyak::Label(), &edge).first);
  Xbyak::Label notTaken;
  jumpIf(opposite(flags), notTaken);
  takeEdge(edge, false);
  L(notTaken);
}

std::vector<Assembler::Move> Assembler::movesOf(const Edge& edge) const {
  if (edge.label == kNone) return {{inGeneral(kRax), placeOf(edge.values[0])}};
  std::vector<Move> moves;
  for (Index i = 0; i < edge.values.size(); ++i) {
    const NodeId phi = graph_.labels[edge.label].phis[i];
    if (graph_.nodes[phi].isNeeded && placeOf(phi) != placeOf(edge.values[i]))
      moves.push_back({placeOf(phi), placeOf(edge.values[i])});
  }
  return moves;
}

bool Assembler::isBare(const Edge& edge) const { return edge.stores.empty() && movesOf(edge).empty(); }

void Assembler::takeEdge(const Edge& edge, bool mayFallThrough) {
  for (const Edge::Store& stored : edge.stores) store(addressOf(stored.address, kNone, stored.offset), stored.value);
  moveAll(movesOf(edge));
  if (edge.label != kNone) {
    if (!mayFallThrough) jmp(labels_[edge.label]);
    return;
  }
  graph_.nodes[edge.jump].test.relation == Relation::Always ? leave() : jmp(end_);
}

// No lowering keeps a whole vector through a call.
void Assembler::writeCall(NodeId id) {
  const Node& node = graph_.nodes[id];
  const std::vector<Allocation::Saved>& saved = allocation_.aroundCalls[id];
  for (const auto& [from, to] : saved) move(to, from);
  std::vector<Move> moves{{inGeneral(kR11), placeOf(node.inputs[0])}};
  for (Index i = 0; i < kArgumentRegisters.size(); ++i)
    moves.push_back({inGeneral(kArgumentRegisters[i]), placeOf(node.inputs[i + 1])});
  moveAll(std::move(moves));
  if (usesWideVectors_) vzeroupper();
  call(r11);
  for (const auto& [from, to] : saved) move(from, to);
  move(placeOf(id), inGeneral(kRax));
}

void Assembler::jumpIf(Flags flags, const Xbyak::Label& label) {
  // clang-format off
  switch (flags) {
    case Flags::E: return je(label);
    case Flags::Ne: return jne(label);
    case Flags::L: return jl(label);
    case Flags::Ge: return jge(label);
    case Flags::G: return jg(label);
    case Flags::Le: return jle(label);
    case Flags::B: return jb(label);
    case Flags::Ae: return jae(label);
    case Flags::A: return ja(label);
    case Flags::Be: return jbe(label);
    case Flags::O: return jo(label);
    case Flags::No: return jno(label);
  }
  // clang-format on
}

}  // namespace x64
}  // namespace arche::codegen
