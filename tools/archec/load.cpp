#include "tools/archec/load.h"

#include <utility>

#include "engine/base/text.h"
#include "tools/archec/commands.h"
#include "tools/archec/console.h"
#include "tools/archec/files.h"
#include "tools/archec/unsimulated.h"

namespace arche {
namespace {

void printUnsimulated(const Program& program, const std::vector<Index>& things) {
  std::string text;
  for (const Index thing : things) {
    appendPrintable(text, unsimulatedLine(program, thing));
    text += '\n';
  }
  printError(text);
}

}  // namespace

Model openModel(const std::string& file, std::vector<std::string>& paths) {
  bool isInputNext = file == "-";
  const FileReader read = [&](const std::string& path) {
    if (!std::exchange(isInputNext, false)) return readSourceFile(paths.emplace_back(path));
    paths.emplace_back(file);
    return SourceFile{"", readFileOrInput(file)};
  };
  return {isInputNext ? "<stdin>" : file, read};
}

Model openModel(const std::string& file) {
  std::vector<std::string> unused;
  return openModel(file, unused);
}

void printDiagnostics(const Model& model) {
  const bool colour = errorsHaveColour();
  for (const Diagnostic& diagnostic : model.diagnostics())
    printError(renderDiagnostic(model.sources(), diagnostic, colour));
}

std::optional<LoadedModel> loadModel(const std::string& file, const Selection& selection, PlantIs plant) {
  std::vector<std::string> paths;
  Model model = openModel(file, paths);
  std::optional<BuiltSystem> built = buildWholeModel(model, selection, plant);
  printDiagnostics(model);
  if (!built) return std::nullopt;
  printUnsimulated(built->program, built->program.listedUnsimulated);
  return LoadedModel{std::move(model), std::move(built->program), std::move(built->cases), std::move(paths)};
}

int check(const std::string& file) {
  Model model = openModel(file);
  checkWholeModel(model);
  printDiagnostics(model);
  if (model.hasErrors()) return kExitRefused;
  const Program& program = model.components();
  std::vector<Index> all(program.unsimulated.size());
  for (Index i = 0; i < all.size(); ++i) all[i] = i;
  printUnsimulated(program, all);
  return kExitOk;
}

}  // namespace arche
