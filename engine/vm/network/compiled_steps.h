// The machine code for a Program's equations, made for each piece of their code once that is hot. Any number of runs
// and threads share it.
#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "engine/vm/codegen/code_store.h"

namespace arche {

class CompiledSteps {
 public:
  // The Program must outlive it.
  explicit CompiledSteps(const Program& program);

  // Runs the steps if they are compiled, and says whether it did.
  [[gnu::always_inline]] bool run(const Island& island, std::span<const Step> steps, double* values) {
    Piece& piece = pieceOf(steps);
    if (piece.spot.routine() == nullptr && !(piece.spot.visit() && compile(island, piece))) return false;
    for (const Chunk& chunk : piece.chunks) chunk.routine(values, piece.numbers.data() + chunk.firstNumber, 0);
    return true;
  }

  [[nodiscard]] Index routineCount() const { return store_.count(); }

 private:
  struct Chunk {
    vm::Routine routine = nullptr;
    Index firstNumber = 0;
  };
  // Steps that the solver runs together.
  struct Piece {
    std::span<const Step> steps;
    vm::HotSpot spot;
    std::vector<Chunk> chunks;
    std::vector<Slot> numbers;
  };

  // The pieces are a hash table that is never full. For steps that it lacks, this gives an empty piece, which is never
  // hot.
  [[gnu::always_inline]] Piece& pieceOf(std::span<const Step> steps) {
    for (std::size_t row = reinterpret_cast<std::uintptr_t>(steps.data()) * 0x9E3779B1U >> 12U;; ++row) {
      Piece& piece = pieces_[row & mask_];
      if (piece.steps.empty() || (piece.steps.data() == steps.data() && piece.steps.size() == steps.size()))
        return piece;
    }
  }
  bool compile(const Island& island, Piece& piece);

  const Program& program_;
  std::vector<Piece> pieces_;
  std::size_t mask_ = 0;
  std::mutex mutex_;
  codegen::CodeStore store_;
};

}  // namespace arche
