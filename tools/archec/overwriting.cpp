// Files are compared by what they are and not by how they are spelt, so a link or a relative path hides no clash.
#include "tools/archec/overwriting.h"

#include <filesystem>
#include <map>

#include "engine/base/text.h"
#include "tools/host/files.h"
#include "tools/host/shell.h"

namespace arche {
namespace {

struct FileRead {
  std::string path;
  std::string_view role;
};

constexpr std::string_view kOfModel = "one of the model's own files";

void refuseIfSame(const std::string& output, const FileRead& file) {
  std::error_code ignored;
  if (std::filesystem::equivalent(output, file.path, ignored))
    throw Refusal(concat(output, " is ", file.role, "; write to another"));
}

std::vector<FileRead> filesRead(const LoadedModel& loaded, const SimOptions& options) {
  std::vector<FileRead> files;
  const auto add = [&files](const std::string& path, std::string_view role) {
    // The shell may have opened standard input on a file.
    files.push_back({path == "-" ? "/dev/stdin" : path, role});
  };
  for (const std::string& path : loaded.paths) add(path, kOfModel);
  add(options.inputsFile, "the file of --inputs");
  if (loaded.plant) add(loaded.plant->file, "the file of the model's plant");
  // What the plant reads cannot be known, but any file that its command names is likely to be among it.
  constexpr std::string_view kInCommand = "named in the command of --plant";
  files.push_back({options.plant.command, kInCommand});
  for (const std::string& word : shellWords(options.plant.command)) {
    files.push_back({word, kInCommand});
    files.push_back({word.substr(word.find('=') + 1), kInCommand});
  }
  return files;
}

// The same for every path that leads to one file, whether or not that exists yet.
std::string destinationOf(const std::string& output) {
  if (isStandardOutput(output)) return "-";
  std::error_code failed;
  const std::filesystem::path real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(output, failed), failed);
  return failed ? output : real.string();
}

}  // namespace

void refuseOverwriting(const LoadedModel& loaded, const SimOptions& options) {
  std::vector<FileRead> files;
  std::map<std::string, std::string_view> flagsByDestination;
  for (const auto& [flag, output] : options.outputsByFlag()) {
    if (output.empty() || output == "/dev/null") continue;
    if (const auto [other, isFirst] = flagsByDestination.emplace(destinationOf(output), flag); !isFirst) {
      throw Refusal(concat(other->second, " and ", flag, " cannot both write there; name two files"));
    }
    std::error_code ignored;
    if (output == "-" || !std::filesystem::is_regular_file(output, ignored)) continue;
    if (files.empty()) files = filesRead(loaded, options);
    for (const FileRead& file : files) refuseIfSame(output, file);
  }
}

void refuseOverwriting(const std::vector<std::string>& paths, const std::string& output) {
  for (const std::string& path : paths) refuseIfSame(output, {path, kOfModel});
}

}  // namespace arche
