// `archec fmt`. A file that cannot be formatted is reported and left as it is, and the others are still done.
#include <algorithm>
#include <filesystem>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/language/formatter.h"
#include "engine/syntax/parser.h"
#include "tools/archec/commands.h"
#include "tools/host/console.h"
#include "tools/host/files.h"
#include "tools/host/naming.h"

namespace arche {
namespace {

namespace fs = std::filesystem;

// Links, and folders that are hidden or hold other people's packages, are passed over.
std::vector<std::string> modelsIn(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.') || name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (name.ends_with(".arche") && fs::is_regular_file(entry->symlink_status())) {
      paths.push_back(entry->path().string());
    }
  }
  if (failure) throw Refusal(failure.message());
  if (paths.empty()) throw Refusal("there is no .arche file in this folder");
  std::ranges::sort(paths);
  return paths;
}

// Prints them.
bool hasSyntaxErrors(const Sources& sources, Index file) {
  Diagnostics diagnostics;
  FileTree unused{.file = file};
  diagnostics.attemptWhole([&] { parseFile(sources, diagnostics, unused); });
  for (const Diagnostic& each : diagnostics.sorted()) printError(renderDiagnostic(sources, each, errorsHaveColour()));
  return diagnostics.hasErrors();
}

ExitStatus formatFile(const std::string& path, bool onlyChecks) {
  const std::string name = path == "-" ? "<stdin>" : path;
  const std::string bytes = naming(name, [&] { return readFileOrInput(path); });
  DecodedText decoded = decodeText(bytes);
  if (decoded.firstFault) throw Refusal(concat(name, ": this is not UTF-8 text; save the file as UTF-8"));
  Sources sources;
  const Index file = sources.add(name, std::move(decoded.text));
  if (hasSyntaxErrors(sources, file)) return kExitRefused;

  const std::vector<Edit> edits = formatEdits(sources, file);
  if (onlyChecks && !edits.empty()) {
    const Place first = sources.place(file, edits[0].span.end);
    std::string line;
    appendPrintable(line, name);
    writeFile("-", concat(line, ':', first.line, ':', first.column, ": not formatted\n"));
    return kExitRunFailed;
  }
  if (!onlyChecks && (path == "-" || !edits.empty()))
    writeFile(path, encodeLike(bytes, edited(sources.text(file), edits)));
  return kExitOk;
}

}  // namespace

int formatFiles(const FormatOptions& options) {
  ExitStatus worst = kExitOk;
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const Refusal& refusal) {
      printMessage("error", refusal.what());
      worst = kExitRefused;
    }
  };
  for (const std::string& given : options.paths) {
    std::error_code ignored;
    std::vector<std::string> paths;
    attempt([&] {
      paths = fs::is_directory(given, ignored) ? naming(given, [&] { return modelsIn(given); }) : std::vector{given};
    });
    for (const std::string& path : paths)
      attempt([&] { worst = std::max(worst, formatFile(path, options.onlyChecks)); });
  }
  return worst;
}

}  // namespace arche
