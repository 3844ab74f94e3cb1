#include "tools/host/load.h"

#include <utility>

#include "engine/base/text.h"
#include "tools/host/console.h"
#include "tools/host/files.h"
#include "tools/host/unsimulated.h"

namespace arche {

void printUnsimulated(const Program& program, const std::vector<Index>& things) {
  std::string text;
  for (const Index thing : things) {
    appendPrintable(text, unsimulatedLine(program, thing));
    text += '\n';
  }
  printError(text);
}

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

}  // namespace arche
