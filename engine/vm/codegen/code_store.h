// Owns compiled code. Graphs that come to the same code share it, as the equations of like networks do.
#pragma once

#include <map>
#include <string>

#include "engine/vm/codegen/graph.h"
#include "engine/vm/routine.h"

namespace arche::codegen {

class CodeStore {
 public:
  CodeStore() = default;
  CodeStore(const CodeStore&) = delete;
  CodeStore& operator=(const CodeStore&) = delete;
  ~CodeStore();

  // Null when it cannot be compiled, or the store is full. The interpreter then carries on.
  vm::Routine add(const Graph& graph);
  [[nodiscard]] Index count() const { return sizeOf(routines_); }

 private:
  std::map<std::string, vm::Routine> routines_;  // by their bytes
  std::size_t bytes_ = 0;
};

}  // namespace arche::codegen
