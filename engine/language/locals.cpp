#include "engine/language/locals.h"

#include <algorithm>

namespace arche {
namespace {

class LocalFinder {
 public:
  LocalFinder(const Site& site, Symbols& symbols)
      : site_(site),
        symbols_(symbols),
        words_(*site.words),
        isInBody_(site.at(site.blockOpener).kind == Word::Kind::Fence),
        language_(site.language()) {}

  SymbolList find() {
    SymbolList locals;
    const auto add = [&](Index word) { locals.push_back(&symbols_.localAt(words_[word].span, sourceOf(word))); };
    // A generator's name is declared after its use, so the search goes to the end of the line.
    Index end = site_.word;
    while (end < words_.size() &&
           (end == site_.word || !words_[end].startsLine || words_[end].opener != site_.blockOpener) &&
           end != words_[site_.blockOpener].partner && words_[end].opener != kNone)
      ++end;
    for (Index word = isInBody_ ? site_.blockOpener + 1 : site_.statement; word < end; ++word) {
      if (declares(word) && isSeen(word)) add(word);
    }
    // Python's first assignment declares a name. Elsewhere the last declaration hides the others.
    if (language_ != Language::Python) std::ranges::reverse(locals);
    for (Index opener = site_.blockOpener; opener != kNone; opener = words_[opener].opener) {
      const Index head = siteOf(words_, opener).statement;
      if (words_[head].is("for") && words_[head + 2].is("in")) add(head + 1);
    }
    return locals;
  }

 private:
  [[nodiscard]] bool declares(Index word) const {
    const Word& before = words_[word - 1];
    const Word& after = words_[word + 1];
    if (!words_[word].isName() || before.is(".")) return false;
    if (before.is("for") && after.isAnyOf({"in", ","})) return true;
    if (before.is(",") && words_[word - 3].is("for")) return true;
    if (!isInBody_) return false;
    if (language_ == Language::Arche) return before.is("let");
    if (language_ == Language::TypeScript)
      return before.isAnyOf({"let", "const", "var", "function", "class"}) || after.is("=>") || isParameter(word);
    const bool startsStatement =
        words_[word].opener == site_.blockOpener &&
        (words_[word].startsLine || before.kind == Word::Kind::Fence || before.isAnyOf({";", ","}));
    return before.is("as") || after.is(":=") || (startsStatement && after.isAnyOf({"=", ","}));
  }

  // Of a TypeScript function; or a name in `const [a, b] = …`.
  [[nodiscard]] bool isParameter(Index word) const {
    const Index opener = words_[word].opener;
    if (word - 1 != opener && !words_[word - 1].isAnyOf({",", "..."})) return false;
    if (words_[opener].is("[")) return words_[opener - 1].isAnyOf({"let", "const"});
    const Word& after = words_[words_.endOf(opener)];
    if (!words_[opener].is("(") || words_[opener - 1].isAnyOf({"if", "while", "for", "switch"})) return false;
    return after.isAnyOf({"=>", "{"}) || words_[word + 1].is(":");
  }

  [[nodiscard]] bool isSeen(Index word) const {
    const bool isGenerators = words_[word - 1].is("for") || words_[word - 3].is("for");
    if (word > site_.word && !isGenerators) return false;
    Index scope = words_[word].opener;
    if (language_ == Language::Python && scope == site_.blockOpener) return true;
    if (language_ == Language::TypeScript && words_[scope].kind == Word::Kind::Symbol && !words_[scope].is("{")) {
      // A name in the brackets of a function or a `for` belongs to the block that follows them, if one does.
      Index next = words_.endOf(scope);
      next += words_[next].is("=>") ? 1 : 0;
      if (words_[next].is("{")) return site_.word < words_.endOf(next);
      scope = words_[scope].opener;
    }
    return scope == kNone || (scope < site_.word && site_.word < words_.endOf(scope));
  }

  [[nodiscard]] Index sourceOf(Index word) const {
    // After `let m;` it is the first assignment that tells.
    if (isInBody_ && words_[word + 1].is(";")) {
      const std::string_view name = words_[word].text;
      while (word < site_.word && !(words_[word].is(name) && words_[word + 1].is("="))) ++word;
    }
    if (!words_[word + 1].isAnyOf({":", "=", "in", "of"})) return kNone;
    Index first = word + 2;
    first += words_[first].is("await") ? 1 : 0;
    if (!words_[first].isName()) return kNone;
    if (!words_[first].isAnyOf({"recv", "call"})) return words_.endOfPath(first);

    // What is received is the last message that the line names, as in `call tx READ -> DATA` or `recv(self.rx, ACK)`.
    Index last = kNone;
    for (Index next = first + 1; next < words_.size() && !words_[next].startsLine && !words_[next].is(";"); ++next) {
      const Span written = words_[words_.startOfPath(next)].span.through(words_[next].span);
      if (words_[next].isName() && symbols_.isMessage(written)) last = next;
      if (words_[next].closes && words_[next].partner <= first + 1) break;
    }
    return last;
  }

  const Site& site_;
  Symbols& symbols_;
  const Words& words_;
  bool isInBody_;
  Language language_;
};

}  // namespace

SymbolList localsAt(const Site& site, Symbols& symbols) { return LocalFinder(site, symbols).find(); }

}  // namespace arche
