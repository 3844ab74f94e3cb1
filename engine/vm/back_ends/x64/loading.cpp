// Each routine has pages of its own. They are written and then made executable, and are never both at once.
#include <sys/mman.h>
#include <xbyak/xbyak_util.h>

#include <algorithm>

#include "engine/vm/codegen/back_end.h"

namespace arche::codegen {

// The code takes AVX and BMI2 for granted, as processors have had them since 2013.
const BackEndTraits& backEndTraits() {
  using Xbyak::util::Cpu;
  static const BackEndTraits kTraits = Cpu().has(Cpu::tAVX | Cpu::tBMI2) ? BackEndTraits{1'000, 4} : BackEndTraits{};
  return kTraits;
}

vm::Routine load(std::span<const std::uint8_t> code) {
  void* const pages = mmap(nullptr, code.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  std::ranges::copy(code, static_cast<std::uint8_t*>(pages));
  if (mprotect(pages, code.size(), PROT_READ | PROT_EXEC) == 0) return reinterpret_cast<vm::Routine>(pages);
  munmap(pages, code.size());
  return nullptr;
}

void unload(vm::Routine routine, std::size_t size) { munmap(reinterpret_cast<void*>(routine), size); }

}  // namespace arche::codegen
