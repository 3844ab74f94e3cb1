// A processor that there is no code generator for. Nothing becomes hot.
#include "engine/vm/codegen/back_end.h"

namespace arche::codegen {

const BackEndTraits& backEndTraits() {
  static const BackEndTraits kTraits;
  return kTraits;
}

std::vector<std::uint8_t> assemble(const Graph& /*graph*/) { return {}; }
vm::Routine load(std::span<const std::uint8_t> /*code*/) { return nullptr; }
void unload(vm::Routine /*routine*/, std::size_t /*size*/) {}

}  // namespace arche::codegen
