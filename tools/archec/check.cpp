// `archec check`. It builds every system and compiles every case, so it finds what one run of `sim` would not meet.
#include "tools/archec/commands.h"
#include "tools/host/console.h"
#include "tools/host/load.h"

namespace arche {

int check(const std::string& file) {
  const Instance checked = checkWholeModel(openModel(file));
  printDiagnostics(checked);
  if (checked.hasErrors()) return kExitRefused;
  const Program& program = checked.program();
  std::vector<Index> all(program.unsimulated.size());
  for (Index i = 0; i < all.size(); ++i) all[i] = i;
  printUnsimulated(program, all);
  return kExitOk;
}

}  // namespace arche
