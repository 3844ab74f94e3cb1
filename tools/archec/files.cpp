#include "tools/archec/files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

#include "engine/program/limits.h"
#include "engine/program/text.h"
#include "tools/archec/console.h"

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

}  // namespace

std::string readFile(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw Refusal(whyUnreadable(path));
  std::string bytes;
  std::array<char, 1U << 16U> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), count);
    if (bytes.size() > limits::kFileBytes)
      throw Refusal(concat("the file is larger than ", limits::kFileBytes >> 20U, " MB"));
  }
  if (std::ferror(file.get()) != 0)
    throw Refusal(errno == EISDIR ? "this is a folder; name a file in it" : std::strerror(errno));
  return bytes;
}

SourceFile readSourceFile(const std::string& path) {
  std::string bytes = readFile(path);
  std::error_code failed;
  const fs::path canonical = fs::canonical(path, failed);
  return {failed ? path : canonical.string(), std::move(bytes)};
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  const bool isStandardOutput = path_ == "-" || path_ == "/dev/stdout";
  if (isStandardOutput) {
    file_ = fdopen(dup(STDOUT_FILENO), "wb");
  } else if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_ = std::fopen(path_.c_str(), "wb");
  } else {
    // Through a symbolic link, the file that it leads to is the one replaced.
    destination_ = fs::exists(status) ? fs::canonical(path_, ignored).string() : path_;
    temporary_ =
        (fs::path(destination_).parent_path() / concat(".archec-", getpid(), '-', std::hash<std::string>()(path_)))
            .string();
    file_ = std::fopen(temporary_.c_str(), "wbx");
    if (file_ != nullptr && fs::exists(status)) fs::permissions(temporary_, status.permissions(), ignored);
  }
  if (file_ == nullptr) throw failure();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

Refusal OutputFile::failure() const {
  if (errno == EPIPE) throw OutputClosed{};
  return Refusal(
      concat("cannot write ", path_, ": ", errno == ENOENT ? "its folder does not exist" : std::strerror(errno)));
}

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_) != text.size()) throw failure();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) throw failure();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), destination_.c_str()) != 0) throw failure();
  temporary_.clear();
}

void refuseOverwritingSources(const std::string& output, const Sources& sources) {
  for (Index file = 0; file < sources.count(); ++file) {
    std::error_code ignored;
    if (!fs::is_regular_file(output, ignored) || !fs::equivalent(output, sources.name(file), ignored)) continue;
    throw Refusal(concat(output, " is one of the model's own files; write to another"));
  }
}

}  // namespace arche
