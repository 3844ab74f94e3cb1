// Every read goes through `resolve`, which follows links and refuses a path that ends up outside the folder.
#include "tools/store/packages_folder.h"

#include <algorithm>

#include "engine/base/text.h"
#include "tools/host/files.h"

namespace arche {

namespace fs = std::filesystem;

bool isWithin(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

PackagesFolder::PackagesFolder(const std::string& path) {
  std::error_code failure;
  root_ = fs::canonical(path, failure);
  if (failure || !fs::is_directory(root_, failure)) {
    throw Refusal(concat("there is no folder ", path, "; name the one that holds OWNER/NAME/main.arche"));
  }
}

fs::path PackagesFolder::resolve(const std::string& path) const {
  constexpr const char* kOutside = "it leads outside the packages folder; copy what it needs into the package";
  // First by its text alone, so that the answer tells nothing of what exists out there.
  const fs::path written = fs::path(path).lexically_normal();
  if (written.is_absolute() || (!written.empty() && *written.begin() == "..")) throw Refusal(kOutside);
  std::error_code failure;
  fs::path real = fs::canonical(root_ / path, failure);
  if (failure == std::errc::no_such_file_or_directory) throw Refusal("there is no such file");
  if (failure) throw Refusal(failure.message());
  if (!isWithin(real, root_)) throw Refusal(kOutside);
  return real;
}

std::vector<fs::path> PackagesFolder::entriesOf(const std::string& path) const {
  std::vector<fs::path> entries;
  std::error_code failure;
  for (fs::directory_iterator entry(resolve(path), failure), end; !failure && entry != end; entry.increment(failure)) {
    if (!entry->path().filename().string().starts_with('.')) entries.push_back(entry->path());
  }
  if (failure) throw Refusal(failure.message());
  std::ranges::sort(entries);
  return entries;
}

std::vector<std::string> PackagesFolder::foldersIn(const std::string& path, const fs::path& skipped) const {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::path& entry : entriesOf(path)) {
    if (entry != skipped && fs::is_directory(entry, ignored)) names.push_back(entry.filename().string());
  }
  return names;
}

std::vector<std::string> PackagesFolder::filesIn(const std::string& path) const {
  std::vector<std::string> names;
  try {
    for (const fs::path& entry : entriesOf(path)) names.push_back(entry.filename().string());
  } catch (const Refusal&) {
    return {};
  }
  std::erase_if(names, [&](const std::string& name) { return !hasFile(concat(path, '/', name)); });
  return names;
}

fs::path PackagesFolder::placeOf(const std::string& path) const { return resolve(path).lexically_relative(root_); }

bool PackagesFolder::hasFile(const std::string& path) const {
  try {
    std::error_code ignored;
    return fs::is_regular_file(resolve(path), ignored);
  } catch (const Refusal&) {
    return false;
  }
}

bool PackagesFolder::has(const std::string& path) const {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(root_ / path, ignored));
}

SourceFile PackagesFolder::read(const std::string& path) const {
  const fs::path real = resolve(path);
  std::error_code ignored;
  // Opening a pipe would wait for ever.
  if (!fs::is_regular_file(real, ignored)) throw Refusal("this is not a plain file");
  return {real.string(), readFile(real.string())};
}

}  // namespace arche
