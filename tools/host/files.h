// Reading and writing files, which the engine never does itself. Each failure is a Refusal that gives the reason.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#include "engine/compile/model.h"

namespace arche {

std::string readFile(const std::string& path);
SourceFile readSourceFile(const std::string& path);
// For a path from the command line, where `-` is standard input.
std::string readFileOrInput(const std::string& path);

bool isStandardOutput(std::string_view path);

// A file that takes its name only when it is whole, so a failed or interrupted write leaves the earlier one as it was.
// What is not a regular file, such as /dev/stdout or `-`, is written directly.
// One that is given up says so on standard error.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  void commit();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::uint64_t bytesWritten() const { return bytesWritten_; }
  // It is a pipe whose reader has gone. What is written from then on is dropped.
  [[nodiscard]] bool isClosed() const { return isClosed_; }

 private:
  // Throws for the present `errno`, unless that only says that the reader has gone.
  void fail();

  std::string path_;
  std::string destination_;
  std::string temporary_;  // empty when writing directly
  std::FILE* file_ = nullptr;
  std::uint64_t bytesWritten_ = 0;
  bool isClosed_ = false;
  bool hasFailed_ = false;
};

// With the folders around it, unless it is there. Gives its path.
std::filesystem::path makeFolder(const std::filesystem::path& path);

// An OutputFile, all at once.
void writeFile(const std::string& path, std::string_view text);

}  // namespace arche
