// Reads and parses a model's file and all that it imports, and reads its tables' files and its FMUs. The engine touches
// no file itself, so the caller brings a reader: the disk for `archec`, or the open buffers for an editor.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>

#include "engine/syntax/diagnostics.h"
#include "engine/syntax/model_tree.h"

namespace arche {

struct SourceFile {
  // The same for every path that leads to this file, so that it is read once.
  std::string identity;
  std::string bytes;
};

// Throws a Refusal that says why a file cannot be read.
using FileReader = std::function<SourceFile(const std::string& path)>;

// Adds each file's text to `sources` and its tree to `files`, under the same number. The model's own file is 0.
// After any error it leaves the trees with all that could be read.
void loadFiles(const std::string& path, const FileReader& read, Sources& sources, std::deque<FileTree>& files,
               Diagnostics& diagnostics);

// `relative` as seen from the folder of the file at `base`.
std::string pathBeside(std::string_view base, std::string_view relative);

}  // namespace arche
