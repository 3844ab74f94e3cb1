// Assembles, loads and in the end unloads.
#include "engine/vm/codegen/code_store.h"

#include "engine/base/limits.h"
#include "engine/vm/codegen/back_end.h"

namespace arche::codegen {

CodeStore::~CodeStore() {
  for (const auto& [code, routine] : routines_) unload(routine, code.size());
}

vm::Routine CodeStore::add(const Graph& graph) {
  const std::vector<std::uint8_t> code = assemble(graph);
  std::string key(code.begin(), code.end());
  if (const auto known = routines_.find(key); known != routines_.end()) return known->second;
  if (code.empty() || count() == limits::kRoutines || bytes_ + code.size() > limits::kRoutineBytes) return nullptr;
  const vm::Routine routine = load(code);
  if (routine == nullptr) return nullptr;
  bytes_ += code.size();
  routines_.emplace(std::move(key), routine);
  return routine;
}

}  // namespace arche::codegen
