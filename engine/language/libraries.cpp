#include "engine/language/libraries.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/std/library.h"

namespace arche {

Resolver& allLibraries() {
  static const Model kModel("libraries.arche", [](const std::string& path) {
    std::string text;
    for (const std::string_view library : standardLibraryNames()) append(text, "import std.", library, '\n');
    return SourceFile{path, text};
  });
  static Resolver resolver(kModel);
  return resolver;
}

std::vector<LibrarySymbol> unimportedSymbols(const Model& model, Kinds kinds) {
  std::vector<LibrarySymbol> found;
  for (const FileTree& file : allLibraries().model.checked().files) {
    if (file.library.empty() || std::ranges::count(model.checked().files, file.library, &FileTree::library) > 0)
      continue;
    for (const Symbol* symbol : among(allLibraries().symbols.inFile(file.file), kinds))
      found.push_back({file.library, symbol});
  }
  return found;
}

Edit importEdit(Resolver& resolver, Index file, std::string_view library) {
  const std::string_view text = resolver.model.sources().text(file);
  const std::vector<ImportDecl>& imports = resolver.model.checked().files[file].imports;
  const std::string line = concat("import std.", library);
  if (!imports.empty()) {
    const auto end = static_cast<Index>(std::min(text.find('\n', imports.back().path.span.end), text.size()));
    return {{file, end, end}, '\n' + line};
  }
  // A comment that touches the first declaration is that one's.
  const Words& words = resolver.wordsOf(file);
  Index at = words[0].span.begin;
  for (auto comment = std::ranges::lower_bound(words.comments, at, {}, &Span::begin);
       comment != words.comments.begin();) {
    --comment;
    if (std::ranges::count(text.substr(comment->end, at - comment->end), '\n') > 1) break;
    at = comment->begin;
  }
  return {{file, at, at}, line + "\n\n"};
}

}  // namespace arche
