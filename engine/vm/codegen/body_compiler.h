// Compiles a Program's bodies as they become hot, for any thread that finds one so.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>

#include "engine/vm/codegen/code_store.h"
#include "engine/vm/decoding.h"

namespace arche::codegen {

struct Bytecode;
class Spaces;

class BodyCompiler {
 public:
  BodyCompiler(const Program& program, std::span<const vm::DecodedInstruction> decoded, std::span<vm::HotSpot> spots);
  ~BodyCompiler();

  // These settle the spot, and give its routine or null.
  vm::Routine compile(Index position);
  // `lower` adds the routine's nodes, and says whether it could.
  vm::Routine compile(vm::HotSpot& spot, const std::function<bool(Bytecode&, const Spaces&)>& lower);

  struct Tally {
    Index compiled = 0;
    Index refused = 0;
  };
  [[nodiscard]] Tally tally() const { return tally_; }

 private:
  const Program& program_;
  std::span<const vm::DecodedInstruction> decoded_;
  std::span<vm::HotSpot> spots_;
  std::mutex mutex_;
  std::unique_ptr<Bytecode> code_;  // null until something is hot
  CodeStore store_;
  Tally tally_;
};

}  // namespace arche::codegen
