// Lists every piece of code that the solver may ask for, and compiles one.
#include "engine/vm/network/compiled_steps.h"

#include <algorithm>
#include <bit>

#include "engine/vm/codegen/step_lowering.h"

namespace arche {
namespace {

void listPieces(const Island& island, std::vector<std::span<const Step>>& pieces) {
  const auto listSystem = [&](const EquationSystem& system) {
    pieces.insert(pieces.end(), {system.residualCode, system.jacobianCode, system.driftCode});
  };
  pieces.insert(pieces.end(), {island.heldCode, island.rateCode, island.checkCode, island.outputCode});
  for (const EquationSystem* system : {&island.whole, &island.sliding, &island.constraints}) listSystem(*system);
  for (const EquationSystem& loop : island.loops) listSystem(loop);
  if (island.loops.empty()) return;
  for (std::span<const Step> rest : {std::span(island.rateCode), std::span(island.checkCode)}) {
    while (!rest.empty()) {
      const std::size_t length = pieces.emplace_back(stepsBeforeSolving(rest)).size();
      rest = rest.subspan(std::min(length + 1, rest.size()));
    }
  }
}

}  // namespace

CompiledSteps::CompiledSteps(const Program& program) : program_(program) {
  std::vector<std::span<const Step>> listed;
  for (const Island& island : program.network.islands) listPieces(island, listed);
  std::erase_if(listed, [](std::span<const Step> steps) { return steps.size() < kFewestCompiledSteps; });
  pieces_ = std::vector<Piece>(std::bit_ceil(2 * listed.size() + 1));
  mask_ = pieces_.size() - 1;
  for (const std::span<const Step> steps : listed) {
    Piece& piece = pieceOf(steps);
    piece.steps = steps;
    piece.spot.prepare(program.compilation);
  }
}

bool CompiledSteps::compile(const Island& island, Piece& piece) {
  // Compiling takes more than linear time in a routine's size.
  constexpr Index kMostTerms = 4'000;
  const std::scoped_lock lock(mutex_);
  if (piece.spot.routine() != nullptr) return true;
  piece.chunks.clear();
  piece.numbers.clear();
  for (std::span<const Step> rest = piece.steps; !rest.empty();) {
    std::size_t length = 0;
    for (Index terms = 0; length < rest.size() && terms < kMostTerms; ++length)
      terms += rest[length].isSum() ? rest[length].b : 2;
    const Index firstNumber = sizeOf(piece.numbers);
    const vm::Routine routine = store_.add(codegen::lowerSteps(program_, island, rest.first(length), piece.numbers));
    if (routine == nullptr) return piece.spot.settle(nullptr) != nullptr;
    piece.chunks.push_back({routine, firstNumber});
    rest = rest.subspan(length);
  }
  return piece.spot.settle(piece.chunks.front().routine) != nullptr;
}

}  // namespace arche
