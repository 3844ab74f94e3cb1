// `archec check`. It builds every system and compiles every case, so it finds what one run of `sim` would not meet.
#include "engine/compile/code/typescript/bodies.h"
#include "tools/archec/commands.h"
#include "tools/host/console.h"
#include "tools/host/load.h"

namespace arche {

namespace {

void explainTypeScript(const Instance& checked) {
  const Unit& unit = checked.unit();
  const std::vector<Diagnostic> notes = typescript::explainBodies(unit);
  Output output;
  for (const Diagnostic& note : notes) output.text() += renderDiagnostic(checked.sources(), note);
  if (unit.scriptBodies.empty()) {
    output.text() = "The model has no TypeScript.\n";
  } else if (notes.empty()) {
    output.text() =
        "All the TypeScript is plain. It is compiled as the other languages are, and a page needs no QuickJS.\n";
  }
  output.flush();
}

}  // namespace

int check(const std::string& file, bool explains) {
  const Instance checked = checkWholeModel(openModel(file));
  printDiagnostics(checked);
  if (checked.hasErrors()) return kExitRefused;
  const Program& program = checked.program();
  std::vector<Index> all(program.unsimulated.size());
  for (Index i = 0; i < all.size(); ++i) all[i] = i;
  printUnsimulated(program, all);
  if (explains) explainTypeScript(checked);
  return kExitOk;
}

}  // namespace arche
