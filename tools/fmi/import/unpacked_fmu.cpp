// Only plain files are made, each under a name with no `..` in it and in a folder that is new. So nothing can lead
// outside.
#include "tools/fmi/import/unpacked_fmu.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>

#include "engine/base/limits.h"
#include "engine/fmi/archive.h"
#include "engine/fmi/native/zip.h"
#include "tools/fmi/contents/platform.h"
#include "tools/host/shell.h"

namespace arche {
namespace {

namespace fs = std::filesystem;

// Sources, documents and the binaries of other platforms stay packed.
bool isNeeded(const ZipReader& entry, FmiVersion version) {
  const std::string& name = entry.name();
  return name == kDescriptionFile || name.starts_with("resources/") || name.starts_with(binariesFolder(version));
}

void requireHarmless(const ZipReader& entry) {
  const fs::path path(entry.name());
  if (path.is_absolute() || std::ranges::count(path, "..") > 0)
    throw Refusal(concat("its entry ", shortened(entry.name()), " leads out of its folder, so none of it is unpacked"));
}

Refusal noBinary(const std::string& wanted, const std::set<std::string>& platforms) {
  const std::vector<std::string> names(platforms.begin(), platforms.end());
  return Refusal(concat("it has no binary for this platform, ", wanted, names.empty() ? "" : ", but has some for ",
                        shortened(listed(names)), "; export it for this one, or compile its sources"));
}

void inspect(const LoadedFmu& fmu) {
  constexpr std::string_view kBinaries = "binaries/";
  const FmiVersion version = fmu.description.version;
  const std::string binary = binaryPath(version, fmu.description.identifier);
  std::set<std::string> platforms;
  bool hasBinary = false;
  std::uint64_t room = limits::kFmuUnpackedBytes;
  std::set<std::size_t> made;  // the hashes of the files' and the folders' paths
  for (ZipReader zip(fmu.archive); zip.next();) {
    requireHarmless(zip);
    const std::string& name = zip.name();
    const bool isFile = zip.kind() == ZipReader::Kind::File;
    if (isFile && name.starts_with(kBinaries) && !name.starts_with(binariesFolder(version)))
      platforms.insert(name.substr(kBinaries.size(), name.find('/', kBinaries.size()) - kBinaries.size()));
    if (!isNeeded(zip, version)) continue;
    if (zip.kind() == ZipReader::Kind::Link)
      throw Refusal(concat("its entry ", shortened(name), " is a link, which FMI forbids; pack the file itself"));
    hasBinary = hasBinary || name == binary;
    // Each step of its path may be one more folder.
    for (std::size_t end = name.size(); end != std::string::npos && end > 0; end = name.rfind('/', end - 1)) {
      if (!made.insert(std::hash<std::string_view>()(std::string_view(name).substr(0, end))).second) break;
    }
    if (zip.size() > room || made.size() > limits::kFmuUnpackedFiles) {
      throw Refusal(concat("unpacked, it would have more than ", limits::kFmuUnpackedBytes >> 20U, " MB or ",
                           limits::kFmuUnpackedFiles, " files and folders; that is the limit"));
    }
    room -= zip.size();
  }
  if (!hasBinary) throw noBinary(binary, platforms);
}

void unpackEntry(ZipReader& zip, const fs::path& path) {
  if (zip.kind() == ZipReader::Kind::Folder) return void(fs::create_directories(path));
  if (fs::exists(path)) throw damagedArchive(concat(shortened(zip.name()), " is in it twice"));
  fs::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  zip.read([&](std::string_view block) { file << block; });
  if (!file.flush()) throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  // Some FMUs start a program that they carry.
  fs::permissions(path, fs::perms::owner_all);
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::absolute(fs::temp_directory_path() / "archec-fmu-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot make " + pattern);
  path_ = pattern;
  // If this process is killed, the sweeper's input closes. It is a subshell, since a child itself dies with its parent.
  try {
    sweeper_.emplace(concat("exec 3<&0; (read _ <&3; rm -rf -- ", shellWord(pattern), ") 2>&- & wait"));
  } catch (const std::system_error&) {
    rmdir(pattern.c_str());
    throw;
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  // It ends by itself, so that its shell collects it.
  sweeper_->closeInput();
  (void)sweeper_->waitForEnd(std::chrono::seconds(1));
}

UnpackedFmu::UnpackedFmu(const LoadedFmu& fmu) {
  inspect(fmu);
  fs::create_directory(folder_.emplace().path() / "resources");
  for (ZipReader zip(fmu.archive); zip.next();) {
    if (isNeeded(zip, fmu.description.version)) unpackEntry(zip, folder() / zip.name());
  }
}

}  // namespace arche
