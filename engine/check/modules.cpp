// A file is read once, so one that two modules import is in both, and its types are the same in both.
#include "engine/check/modules.h"

#include <algorithm>

#include "engine/base/text.h"

namespace arche {

void Modules::add(const std::deque<FileTree>& files, Index first, std::string prefix) {
  Module& module = modules_.emplace_back(Module{std::move(prefix), std::vector<bool>(files.size())});
  for (std::vector<Index> open{first}; !open.empty();) {
    const Index file = open.back();
    open.pop_back();
    if (file >= files.size() || module.files[file]) continue;
    module.files[file] = true;
    if (homes_[file] == kNone) homes_[file] = sizeOf(modules_) - 1;
    for (const ImportDecl& import : files[file].imports) {
      if (!import.alias) open.push_back(import.file);
    }
  }
}

void Modules::gather(const std::deque<FileTree>& files, const Sources& sources, Diagnostics& diagnostics) {
  homes_.assign(files.size(), kNone);
  add(files, 0, "");
  std::map<Index, Index> moduleOfFile;
  std::map<std::string_view, Index> uses;
  std::map<std::pair<Index, std::string_view>, Span> places;
  for (const FileTree& file : files) {
    for (const ImportDecl& import : file.imports) {
      if (!import.alias || (!import.isStandard && import.file == kNone)) continue;
      const auto& [alias, span] = *import.alias;
      Target target{.library = import.isStandard ? std::string_view(import.path.text) : ""};
      if (!import.isStandard) {
        const auto [known, isNew] = moduleOfFile.try_emplace(import.file, sizeOf(modules_));
        // Two modules may give one alias to different files, and a trace must still tell their messages apart.
        if (isNew) add(files, import.file, ++uses[alias] == 1 ? alias + '.' : concat(alias, uses[alias], '.'));
        target.module = known->second;
      }
      const Index home = homeOf(file.file);
      const Span first = places.try_emplace({home, alias}, span).first->second;
      if (modules_[home].aliases.try_emplace(alias, target).first->second != target)
        diagnostics.error(span, alreadyDeclared(sources, alias, first));
    }
  }
}

bool Modules::meet(Index file, Index other) const {
  return std::ranges::any_of(modules_, [&](const Module& module) { return module.files[file] && module.files[other]; });
}

const Modules::Target* Modules::findAlias(Index file, std::string_view alias) const {
  const auto& aliases = modules_[homeOf(file)].aliases;
  const auto found = aliases.find(alias);
  return found == aliases.end() ? nullptr : &found->second;
}

}  // namespace arche
