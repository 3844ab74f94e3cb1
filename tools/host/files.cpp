// A file is read in blocks up to a limit, since it may be a pipe with no end. One is written under a temporary name in
// its own folder, where renaming it replaces the old one in a single step.
#include "tools/host/files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "tools/host/console.h"

namespace arche {
namespace {

namespace fs = std::filesystem;

std::string whyUnreadable(const fs::path& path) {
  if (errno != ENOENT) return std::strerror(errno);
  std::vector<std::string> beside;
  std::error_code ignored;
  for (fs::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", ignored), end;
       !ignored && entry != end; entry.increment(ignored)) {
    beside.push_back(entry->path().filename().string());
  }
  std::ranges::sort(beside);
  const std::string name = path.filename().string();
  const auto near = std::ranges::count(beside, name + ".arche") > 0 ? name + ".arche" : nearestName(name, beside);
  return withCure("there is no such file", near ? concat("did you mean `", *near, "`?") : "");
}

std::string readToEnd(std::FILE* file, std::size_t mostBytes = limits::kFileBytes) {
  std::string bytes;
  std::array<char, 1U << 16U> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file)) {
    bytes.append(block.data(), count);
    if (bytes.size() > mostBytes) throw Refusal(concat("the file is larger than ", mostBytes >> 20U, " MB"));
    // At a terminal, one more read would wait for a second Ctrl-D.
    if (count < block.size()) break;
  }
  if (std::ferror(file) != 0)
    throw Refusal(errno == EISDIR ? "this is a folder; name a file in it" : std::strerror(errno));
  return bytes;
}

}  // namespace

std::string readFile(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw Refusal(whyUnreadable(path));
  return readToEnd(file.get(), path.ends_with(".fmu") ? limits::kFmuBytes : limits::kFileBytes);
}

std::string readFileOrInput(const std::string& path) { return path == "-" ? readToEnd(stdin) : readFile(path); }

bool isStandardOutput(std::string_view path) { return path == "-" || path == "/dev/stdout"; }

SourceFile readSourceFile(const std::string& path) {
  std::string bytes = readFile(path);
  std::error_code failed;
  const fs::path canonical = fs::canonical(path, failed);
  return {failed ? path : canonical.string(), std::move(bytes)};
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (isStandardOutput(path_)) {
    file_ = fdopen(dup(STDOUT_FILENO), "wb");
  } else if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_ = std::fopen(path_.c_str(), "wb");
  } else {
    // Through a symbolic link, the file that it leads to is the one replaced.
    destination_ = fs::exists(status) ? fs::canonical(path_, ignored).string() : path_;
    temporary_ =
        (fs::path(destination_).parent_path() / concat(".archec-", getpid(), '-', std::hash<std::string>()(path_)))
            .string();
    beginTemporary(temporary_);
    file_ = std::fopen(temporary_.c_str(), "wbx");
    if (file_ == nullptr) endTemporary(temporary_);
    if (file_ != nullptr && fs::exists(status)) fs::permissions(temporary_, status.permissions(), ignored);
  }
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (temporary_.empty()) return;
  std::remove(temporary_.c_str());
  endTemporary(temporary_);
  if (!hasFailed_) printMessage("note", concat(path_, " was not written"));
}

fs::path makeFolder(const fs::path& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) throw Refusal(concat("cannot make the folder ", path.string(), ": ", failure.message()));
  return path;
}

void writeFile(const std::string& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

void OutputFile::fail() {
  isClosed_ = errno == EPIPE;
  if (isClosed_) return;
  hasFailed_ = true;
  throw Refusal(
      concat("cannot write ", path_, ": ", errno == ENOENT ? "its folder does not exist" : std::strerror(errno)));
}

void OutputFile::write(std::string_view text) {
  if (isClosed_) return;
  bytesWritten_ += text.size();
  if (std::fwrite(text.data(), 1, text.size(), file_) != text.size()) fail();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (temporary_.empty()) return;
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) fail();
  endTemporary(temporary_);
  temporary_.clear();
}

}  // namespace arche
