// Anything that cannot be compiled is left to the interpreter, which gives the same run.
#include "engine/vm/codegen/body_compiler.h"

#include "engine/program/verifier/rules.h"
#include "engine/vm/codegen/body_lowering.h"

namespace arche::codegen {

BodyCompiler::BodyCompiler(const Program& program, std::span<const vm::DecodedInstruction> decoded,
                           std::span<vm::HotSpot> spots)
    : program_(program), decoded_(decoded), spots_(spots) {}

BodyCompiler::~BodyCompiler() = default;

vm::Routine BodyCompiler::compile(Index position) {
  return compile(spots_[position], [position](Bytecode& code, const Spaces& spaces) {
    return BodyLowering::lower(code, spaces, position);
  });
}

vm::Routine BodyCompiler::compile(vm::HotSpot& spot, const std::function<bool(Bytecode&, const Spaces&)>& lower) {
  const std::scoped_lock lock(mutex_);
  if (spot.routine() != nullptr) return spot.settle(spot.routine());
  if (!code_) code_ = std::make_unique<Bytecode>(Bytecode{program_, decoded_, spots_, vm::SlotUses(program_)});
  vm::Routine routine = nullptr;
  try {
    GraphBuilder graph;
    if (spots_.size() <= vm::Exit::kMostPositions && lower(*code_, Spaces(graph, program_)))
      routine = store_.add(graph.finish());
  } catch (const verifier::Violation&) {
    routine = nullptr;
  }
  ++(routine == nullptr ? tally_.refused : tally_.compiled);
  return spot.settle(routine);
}

}  // namespace arche::codegen
