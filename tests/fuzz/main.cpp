// libFuzzer's way in. ARCHE_FUZZ_TARGET names the target; ARCHE_FUZZ_SAMPLE, a file for its sample.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "tests/fuzz/targets.h"

namespace {

const arche::test::FuzzTarget& chosenTarget() {
  const char* name = std::getenv("ARCHE_FUZZ_TARGET");
  const auto targets = arche::test::fuzzTargets();
  const auto found = std::ranges::find(targets, name == nullptr ? "" : name, &arche::test::FuzzTarget::name);
  if (found != targets.end()) return *found;
  std::cerr << "ARCHE_FUZZ_TARGET names no target\n";
  std::_Exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  if (std::getenv("ARCHE_FUZZ_SAMPLE") == nullptr) return 0;
  std::ofstream(std::getenv("ARCHE_FUZZ_SAMPLE"), std::ios::binary) << chosenTarget().sample();
  std::_Exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const arche::test::FuzzTarget& kTarget = chosenTarget();
  kTarget.accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}
