// The disassembler trusts the Program as a run does. Whoever dumps one may be hunting a fault in the compiler, so it is
// verified first.
#include "tools/archec/dump.h"

#include <stdexcept>

#include "engine/program/disassembler.h"
#include "engine/program/verifier.h"
#include "tools/host/console.h"
#include "tools/host/load.h"

namespace arche {

int dumpBytecode(const std::string& file, const Selection& selection) {
  const Instance instance = instantiate(openModel(file), selection);
  printDiagnostics(instance);
  if (instance.hasErrors()) return kExitRefused;
  if (const std::optional<std::string> fault = verify(instance.program())) {
    throw std::logic_error("the compiler has left " + *fault + "; please report this model");
  }
  Output output;
  output.text() = disassemble(instance.program());
  output.flush();
  return kExitOk;
}

}  // namespace arche
