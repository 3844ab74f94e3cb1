// A diagnostic is suspect when it stands in a damaged declaration, or speaks of a name that skipped text may declare.
#include "engine/check/follow_on_errors.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "engine/syntax/lexer.h"

namespace arche {
namespace {

// The text may be in any language, or broken, so this goes by characters and not by tokens.
std::vector<std::string_view> wordsIn(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const std::size_t length = nameLength(text);
    if (length > 0) words.push_back(text.substr(0, length));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return words;
}

}  // namespace

void dropFollowOnErrors(std::vector<Diagnostic>& diagnostics, const Sources& sources,
                        const std::deque<FileTree>& files) {
  // Gather the names that may be missing. A damaged declaration counts too, since it may lack a field or a port.
  std::set<std::string_view> suspects;
  for (const FileTree& file : files) {
    for (const Span& skipped : file.damage.skipped) {
      for (const std::string_view word : wordsIn(sources.text(skipped))) suspects.insert(word);
    }
    for (const Span& declaration : file.damage.declarations) {
      const std::vector<std::string_view> words = wordsIn(sources.text(declaration));
      if (words.size() > 1) suspects.insert(words[1]);
    }
  }

  // What a file that was never read declares is anybody's guess.
  const auto lacksText = [](const FileTree& file) { return file.damage.lacksText; };
  if (suspects.contains("import") || std::ranges::any_of(files, lacksText)) return diagnostics.clear();

  const auto namesSuspect = [&](std::string_view text) {
    return std::ranges::any_of(wordsIn(text), [&](std::string_view word) { return suspects.contains(word); });
  };
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    const Span& span = diagnostic.span;
    if (span.file == kNone) return true;
    const auto holdsIt = [&](const Span& damaged) { return span.begin >= damaged.begin && span.begin < damaged.end; };
    // After the semicolon comes a cure, whose examples name things that the error is not about.
    const std::string_view problem = std::string_view(diagnostic.message).substr(0, diagnostic.message.find(';'));
    return std::ranges::any_of(files[span.file].damage.declarations, holdsIt) || namesSuspect(sources.text(span)) ||
           namesSuspect(problem);
  });
}

}  // namespace arche
