// Each routine is a module of its own, which shares the engine's memory and joins its table of functions. A page needs
// no more than 'wasm-unsafe-eval' for that.
#include <emscripten/em_js.h>

#include "engine/vm/codegen/back_end.h"

// clang-format off
// NOLINTBEGIN
EM_JS_DEPS(routines, "$wasmTable");

EM_JS(arche::vm::Routine, archeLoadRoutine, (const void* code, size_t size), {
  try {
    const compiled = new WebAssembly.Module(HEAPU8.slice(code, code + size));
    const routine = new WebAssembly.Instance(compiled, {e: {m: wasmMemory, t: wasmTable}}).exports["r"];
    const row = Module.freeRoutines?.pop() ?? wasmTable.grow(1);
    wasmTable.set(row, routine);
    return row;
  } catch (refusal) {
    return 0;
  }
});

EM_JS(void, archeUnloadRoutine, (arche::vm::Routine row), {
  wasmTable.set(row, null);
  (Module.freeRoutines ||= []).push(row);
});
// NOLINTEND
// clang-format on

namespace arche::codegen {

// Making a module costs far more than writing machine code.
const BackEndTraits& backEndTraits() {
  static const BackEndTraits kTraits{4'000, 2};
  return kTraits;
}

vm::Routine load(std::span<const std::uint8_t> code) { return archeLoadRoutine(code.data(), code.size()); }
void unload(vm::Routine routine, std::size_t /*size*/) { archeUnloadRoutine(routine); }

}  // namespace arche::codegen
