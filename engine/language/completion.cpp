#include "engine/language/completion.h"

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "engine/language/descriptions.h"
#include "engine/language/libraries.h"
#include "engine/syntax/lexer.h"

namespace arche {
namespace {

class Completer {
 public:
  Completer(Resolver& resolver, const Site& site) : resolver_(resolver), site_(site) {}

  std::vector<Completion> list() {
    const Expected expected = resolver_.expectedAt(site_);
    // The mark after a label may be there already.
    const bool isMarked = site_.at(site_.word).isName() && site_.at(site_.word + 1).isAnyOf({":", "="});
    for (const Symbol* label : expected.labels)
      add(resolver_, *label, label->name.text.substr(expected.prefix.size()), isMarked ? "" : expected.labelMark);
    for (const std::string& name : expected.properties) add({name, "property", concat(name, isMarked ? "" : ": ")});
    for (const Symbol* symbol : expected.symbols) {
      // A local that is being declared is no name for itself.
      if (symbol->name.span.begin != site_.at(site_.word).span.begin || symbol->kind != NameKind::Local)
        add(resolver_, *symbol, symbol->name.text.substr(expected.prefix.size()));
    }
    addTopLevel(expected.topLevel, expected.library);
    for (const std::string& keyword : expected.keywords) add({keyword, "keyword", keyword});
    for (const std::string& name : expected.functions) add({name, "function", name, "built in"});
    if (expected.library.empty()) addUnimported(expected.topLevel & kindsOf(NameKind::Component, NameKind::Connector));
    return std::move(list_);
  }

 private:
  void add(Completion completion) {
    if (labels_.insert(completion.label).second) list_.push_back(std::move(completion));
  }

  static Completion describe(Resolver& owner, const Symbol& symbol, const std::string& label,
                             std::string_view mark = "") {
    return {label, kindName(symbol.kind), concat(label, mark), signatureOf(owner, symbol),
            documentationOf(owner, symbol)};
  }

  void add(Resolver& owner, const Symbol& symbol, const std::string& label, std::string_view mark = "") {
    if (!labels_.contains(label)) add(describe(owner, symbol, label, mark));
  }

  // Each goes by its own name where that means it, and otherwise after its library's.
  void addTopLevel(Kinds kinds, const std::string& library) {
    if (kinds == 0) return;
    const std::vector<std::string> libraries = resolver_.symbols.librariesSeenFrom(site_.file);
    for (const Symbol* symbol : resolver_.symbols.atTop(kinds)) {
      const auto nameIn = [&](const std::string& prefix) {
        return concat(prefix, prefix.empty() ? "" : ".", symbol->name.text);
      };
      const auto isFoundIn = [&](const std::string& prefix) {
        return resolver_.symbols.find(kindsOf(symbol->kind), {nameIn(prefix), {site_.file}}) == symbol;
      };
      if (isFoundIn(library)) {
        add(resolver_, *symbol, symbol->name.text);
      } else if (const auto prefix = std::ranges::find_if(libraries, isFoundIn);
                 library.empty() && prefix != libraries.end()) {
        add(resolver_, *symbol, nameIn(*prefix));
      }
    }
    for (const std::string& name : library.empty() ? libraries : std::vector<std::string>())
      add({name, "library", name});
  }

  void addUnimported(Kinds kinds) {
    if (kinds == 0) return;
    for (const auto& [library, symbol] : unimportedSymbols(resolver_.model, kinds)) {
      // A name that is taken already needs its library's.
      const std::string& name = symbol->name.text;
      Completion completion =
          describe(allLibraries(), *symbol, labels_.contains(name) ? concat(library, '.', name) : name);
      completion.detail = concat("std.", library, ": ", completion.detail);
      completion.import = importEdit(resolver_, site_.file, library);
      list_.push_back(std::move(completion));
    }
  }

  Resolver& resolver_;
  const Site& site_;
  std::set<std::string> labels_;
  std::vector<Completion> list_;
};

}  // namespace

Completions completionsAt(Resolver& resolver, Index file, Index offset) {
  const Words& words = resolver.wordsOf(file);
  const Index last = words.from(offset) - 1;
  const bool touches = last != kNone && words[last].span.end >= offset;
  const bool isInFence = touches && words[last].kind == Word::Kind::Fence;
  if (isInFence && words[last].opens && offset >= words[last].span.begin + kFence.size()) {
    Completions languages{{file, words[last].span.begin + sizeOf(kFence), offset}};
    for (const char* name : {"arche", "python", "typescript"}) languages.list.push_back({name, "keyword", name});
    return languages;
  }
  const bool isInOther = touches && !words[last].isName() && words[last].span.end > offset;
  if (words.isInProse(offset) || isInFence || isInOther || (touches && words[last].kind == Word::Kind::Number))
    return {{file, offset, offset}};

  // A keyword such as `on-enter` is three words until it is whole.
  const bool endsInHyphen = touches && words[last].is("-");
  if (const Index first = last - (endsInHyphen ? 1 : 2); touches && words[first + 1].is("-") && words[first].isName()) {
    Completions hyphenated{{file, words[first].span.begin, offset}, Completer(resolver, siteOf(words, first)).list()};
    const std::string_view typed = resolver.model.sources().text(hyphenated.typed);
    std::erase_if(hyphenated.list, [&](const Completion& each) { return !each.label.starts_with(typed); });
    if (!hyphenated.list.empty()) return hyphenated;
  }
  if (touches && words[last].isName())
    return {{file, words[last].span.begin, offset}, Completer(resolver, siteOf(words, last)).list()};
  return {{file, offset, offset},
          Completer(resolver, siteBetweenWords(words, resolver.model.sources(), file, offset)).list()};
}

}  // namespace arche
