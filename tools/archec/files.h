// Reading and writing files. Each failure is a Refusal that gives the reason.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "engine/compile/model.h"

namespace arche {

std::string readFile(const std::string& path);
SourceFile readSourceFile(const std::string& path);

// A file that takes its name only when it is whole, so a failed or interrupted write leaves the earlier one as it was.
// What is not a regular file, such as /dev/stdout or `-`, is written directly.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  void commit();

 private:
  [[nodiscard]] Refusal failure() const;

  std::string path_;
  std::string destination_;
  std::string temporary_;  // empty when writing directly
  std::FILE* file_ = nullptr;
};

// Throws when writing `output` would destroy one of the model's own files.
void refuseOverwritingSources(const std::string& output, const Sources& sources);

}  // namespace arche
