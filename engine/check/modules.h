// Which of a model's own files see each other's names. A plain `import` joins a file to its importer's module, and
// `import … as` makes a module of it, whose names are written after its alias.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/syntax/diagnostics.h"
#include "engine/syntax/model_tree.h"

namespace arche {

class Modules {
 public:
  // What an alias stands for: a module, or a standard library.
  struct Target {
    Index module = kNone;
    std::string_view library;

    bool operator==(const Target&) const = default;
  };

  // The trees must outlive this.
  void gather(const std::deque<FileTree>& files, const Sources& sources, Diagnostics& diagnostics);

  // The module whose names the text of a file means. The model's own is 0.
  [[nodiscard]] Index homeOf(Index file) const {
    return file < homes_.size() && homes_[file] != kNone ? homes_[file] : 0;
  }
  [[nodiscard]] bool holds(Index module, Index file) const { return modules_[module].files[file]; }
  // Whether some module holds both.
  [[nodiscard]] bool meet(Index file, Index other) const;
  // Null when the file has no such alias.
  [[nodiscard]] const Target* findAlias(Index file, std::string_view alias) const;
  // What stands before the file's names in a trace: `can.`, or nothing.
  [[nodiscard]] const std::string& prefixOf(Index file) const { return modules_[homeOf(file)].prefix; }

 private:
  struct Module {
    std::string prefix;
    std::vector<bool> files;
    std::map<std::string_view, Target> aliases;
  };

  void add(const std::deque<FileTree>& files, Index first, std::string prefix);

  std::vector<Module> modules_;
  std::vector<Index> homes_;  // of each file: the first module to hold it
};

}  // namespace arche
