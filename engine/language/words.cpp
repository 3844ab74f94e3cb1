// A scanner that refuses nothing. A bracket that is never closed ends with the one around it, or at the next
// declaration.
#include "engine/language/words.h"

#include <algorithm>
#include <array>

#include "engine/base/encoding.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

class WordScanner {
 public:
  WordScanner(const Sources& sources, Index file, Words& owner, std::vector<Word>& words)
      : sources_(sources), file_(file), text_(sources.text(file)), owner_(owner), words_(words) {}

  void scan() { scanUntil(text_.size()); }

 private:
  void scanUntil(std::size_t end) {
    while (at_ < end) scanWord(text_.substr(at_, end - at_));
  }

  void scanWord(std::string_view rest) {
    if (static_cast<unsigned char>(rest[0]) <= ' ') {
      startsLine_ = startsLine_ || rest[0] == '\n';
      ++at_;
    } else if (const std::size_t length = commentLength(rest)) {
      owner_.comments.push_back(next(length));
      at_ += length;
    } else if (fence_ == kNone && rest.starts_with(kFence)) {
      body(rest);
    } else if (rest[0] == '"' || rest[0] == '\'' || (rest[0] == '`' && language_ == Language::TypeScript)) {
      string(rest);
    } else if (nameLength(rest) > 0) {
      nameOrNumber(rest);
    } else {
      symbol(rest);
    }
  }

  [[nodiscard]] std::size_t commentLength(std::string_view rest) const {
    // In a guard, `//` may be Python's division. In a string, `#` may start a format spec.
    if (at_ < guardEnd_ || isInString_) return 0;
    const bool isPython = language_ == Language::Python;
    if (rest.starts_with(isPython ? "#" : "//")) return std::min(rest.find('\n'), rest.size());
    if (isPython || !rest.starts_with("/*")) return 0;
    return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
  }

  [[nodiscard]] Span next(std::size_t length) const {
    return {file_, static_cast<Index>(at_), static_cast<Index>(at_ + length)};
  }

  Word& add(Word::Kind kind, std::size_t length) {
    words_.push_back({.kind = kind,
                      .span = next(length),
                      .text = text_.substr(at_, length),
                      .startsLine = std::exchange(startsLine_, false),
                      .opener = opener_});
    at_ += length;
    return words_.back();
  }

  Index open(Word::Kind kind, std::size_t length) {
    add(kind, length).opens = true;
    return opener_ = sizeOf(words_) - 1;
  }

  // With no length, its end is missing.
  void close(Index opener, std::size_t length) {
    opener_ = words_[opener].opener;
    if (length == 0) return;
    Word& closer = add(words_[opener].kind, length);
    closer.closes = true;
    closer.partner = opener;
    words_[opener].partner = sizeOf(words_) - 1;
  }

  void nameOrNumber(std::string_view rest) {
    std::size_t length = nameLength(rest);
    if (rest[0] >= '0' && rest[0] <= '9') {
      if (rest.substr(length).starts_with('.')) {
        const std::size_t fraction = nameLength(rest.substr(length + 1));
        length += fraction > 0 ? fraction + 1 : 0;
      }
      add(Word::Kind::Number, length);
      return;
    }
    const auto& hyphenated = owner_.layout.words;
    if (const auto word = hyphenated.find(static_cast<Index>(at_)); word != hyphenated.end())
      length = std::min(word->second - at_, rest.size());
    if (fence_ == kNone && startsDeclaration(at_, rest.substr(0, length))) opener_ = kNone;
    add(Word::Kind::Name, length);
  }

  // Only at the left margin, where no member of a formatted file stands.
  [[nodiscard]] bool startsDeclaration(std::size_t at, std::string_view word) const {
    if (at == 0 || text_[at - 1] != '\n' || std::ranges::count(kDeclarationKeywords, word) == 0) return false;
    const std::string_view after = text_.substr(at + word.size());
    return after.starts_with(' ') && (nameLength(after.substr(1)) > 0 || after.starts_with(" {"));
  }

  void symbol(std::string_view rest) {
    if (std::string_view("([{").find(rest[0]) != kNotFound) {
      const auto& foreign = owner_.layout.foreign;
      if (const auto guard = foreign.find(static_cast<Index>(at_)); rest[0] == '[' && guard != foreign.end())
        guardEnd_ = guard->second;
      open(Word::Kind::Symbol, 1);
      return;
    }
    if (const Index opener = openerFor(rest[0]); opener != kNone) return close(opener, 1);
    constexpr auto kLong = std::to_array<std::string_view>(
        {"===", "!==", "...", "->", "--", "..", "==", "!=", "<=", ">=", "=>", "+=", "-=", "*=", "/=", ":="});
    const auto* found = std::ranges::find_if(kLong, [&](std::string_view each) { return rest.starts_with(each); });
    std::string_view after = rest;
    takeCharacter(after);
    add(Word::Kind::Symbol, found != kLong.end() ? found->size() : rest.size() - after.size());
  }

  // A brace closes the other brackets inside it too.
  [[nodiscard]] Index openerFor(char closer) const {
    const std::size_t bracket = std::string_view(")]}").find(closer);
    if (bracket == kNotFound) return kNone;
    Index opener = opener_;
    for (Index tries = 0; opener != kNone && words_[opener].kind == Word::Kind::Symbol && tries < limits::kNesting;
         ++tries) {
      if (words_[opener].text[0] == "([{"[bracket]) return opener;
      if (closer != '}') break;
      opener = words_[opener].opener;
    }
    return kNone;
  }

  void body(std::string_view rest) {
    const Token token = readToken(sources_, next(rest.size()), static_cast<Index>(at_));
    const bool isClosed = token.kind == TokenKind::Body;
    const std::size_t end = at_ + (isClosed ? token.text.size() - kFence.size() : lengthOfOpenBody(rest));
    const Index fence = fence_ = open(Word::Kind::Fence, kFence.size() + nameLength(rest.substr(kFence.size())));
    language_ = languageOf(words_[fence]);
    scanUntil(end);
    fence_ = kNone;
    language_ = Language::Arche;
    close(fence, isClosed ? kFence.size() : 0);
  }

  // A body with no closing fence is taken to hold the lines that are indented further than its first, up to a `}` that
  // it did not open.
  [[nodiscard]] std::size_t lengthOfOpenBody(std::string_view rest) const {
    const std::string_view line = text_.substr(text_.rfind('\n', at_) + 1);
    const std::size_t indent = line.find_first_not_of(" \t");
    const std::size_t most = std::min(rest.find(kFence, kFence.size()), rest.size());
    std::size_t depth = 0;
    for (std::size_t i = kFence.size(); i < most; ++i) {
      if (rest[i] == '{') ++depth;
      if (rest[i] == '}' && depth-- == 0) return i;
      if (rest[i] != '\n') continue;
      const std::size_t first = rest.find_first_not_of(" \t", i + 1);
      if (first != kNotFound && rest[first] != '\n' && first - i - 1 <= indent) return i;
    }
    return most;
  }

  void string(std::string_view rest) {
    const bool isTriple = language_ == Language::Python && rest.size() > 2 && rest[1] == rest[0] && rest[2] == rest[0];
    const std::string_view quote = rest.substr(0, isTriple ? 3 : 1);
    std::size_t length = quote.size();
    while (length < rest.size() && !rest.substr(length).starts_with(quote) &&
           (rest[length] != '\n' || isTriple || quote == "`"))
      length += rest[length] == '\\' ? 2 : 1;
    length = std::min(length, rest.size());
    const std::size_t closing = rest.substr(length).starts_with(quote) ? quote.size() : 0;
    const std::string_view inside = rest.substr(quote.size(), length - quote.size());
    const std::size_t end = at_ + length;

    const std::string_view before = words_.empty() ? "" : words_.back().text;
    const bool isTimeout = fence_ == kNone && before == "on" && inside.starts_with("after ");
    if (!isInString_ && (isTimeout || isPath(inside))) {
      const Index opener = open(Word::Kind::Quote, quote.size() + (isTimeout ? inside.find(' ') : 0));
      scanInString(end);
      return close(opener, closing);
    }
    const bool isFormat =
        language_ == Language::Python ? before == "f" || before == "F" : before == "log" || before == ",";
    if (!isInString_ && fence_ != kNone && (language_ == Language::TypeScript ? quote == "`" : isFormat)) filledIn(end);
    add(Word::Kind::Text, end + closing - at_);
  }

  void scanInString(std::size_t end) {
    isInString_ = true;
    scanUntil(end);
    isInString_ = false;
  }

  static bool isPath(std::string_view text) {
    while (const std::size_t length = text.starts_with('.') ? 1 : nameLength(text)) text.remove_prefix(length);
    return text.empty();
  }

  // Takes a string up to the end of the last value that it fills in.
  void filledIn(std::size_t end) {
    const std::string_view text = text_.substr(0, end);
    for (std::size_t brace = text.find('{', at_); brace != kNotFound; brace = text.find('{', brace + 1)) {
      const bool isDoubled = language_ != Language::TypeScript && text.substr(brace).starts_with("{{");
      if (isDoubled) ++brace;
      if (isDoubled || (language_ == Language::TypeScript && text[brace - 1] != '$')) continue;
      add(Word::Kind::Text, brace - at_);
      const Index opener = open(Word::Kind::Symbol, 1);
      isInString_ = true;
      while (at_ < end && words_[opener].partner == kNone) scanWord(text.substr(at_));
      isInString_ = false;
      close(opener, 0);
      brace = at_ - 1;
    }
  }

  const Sources& sources_;
  Index file_;
  std::string_view text_;
  Words& owner_;
  std::vector<Word>& words_;
  std::size_t at_ = 0;
  bool startsLine_ = true;
  Index opener_ = kNone;
  Index fence_ = kNone;
  Language language_ = Language::Arche;
  std::size_t guardEnd_ = 0;
  bool isInString_ = false;
};

}  // namespace

bool Word::isAnyOf(std::initializer_list<std::string_view> wanted) const {
  return std::ranges::count(wanted, text) > 0;
}

Language languageOf(const Word& fence) {
  return languageNamed(fence.text.substr(kFence.size())).value_or(Language::Arche);
}

Words::Words(const Sources& sources, Index file) : layout(layoutOf(sources, file)) {
  WordScanner(sources, file, *this, words_).scan();
}

Index Words::from(Index offset) const {
  const auto found = std::ranges::lower_bound(words_, offset, {}, [](const Word& word) { return word.span.begin; });
  return static_cast<Index>(found - words_.begin());
}

Index Words::nameAt(Index offset) const {
  const Index next = from(offset);
  if ((*this)[next].isName() && words_[next].span.begin == offset) return next;
  return (*this)[next - 1].isName() && words_[next - 1].span.end >= offset ? next - 1 : kNone;
}

Index Words::stepBack(Index word) const { return (*this)[word - 1].closes ? words_[word - 1].partner : word - 1; }

Index Words::endOf(Index opener) const {
  if ((*this)[opener].partner != kNone) return words_[opener].partner + 1;
  Index end = opener + 1;
  while (end < size() && words_[end].opener != kNone && words_[end].opener >= opener) ++end;
  return end;
}

Index Words::startOfPath(Index last) const {
  for (Index at = last;; at -= 2) {
    while ((*this)[at].is("]") && words_[at].closes) at = words_[at].partner - 1;
    if (!(*this)[at].isName()) return kNone;
    if (!(*this)[at - 1].is(".")) return at;
  }
}

Index Words::endOfPath(Index first) const {
  for (Index at = first;; at += 2) {
    while ((*this)[at + 1].is("[") && !words_[at + 1].startsLine) at = endOf(at + 1) - 1;
    if (!(*this)[at + 1].is(".") || !(*this)[at + 2].isName()) return at;
  }
}

bool Words::isInProse(Index offset) const {
  const Word& before = (*this)[from(offset) - 1];
  if (before.kind == Word::Kind::Text && offset < before.span.end) return true;
  const auto after = std::ranges::lower_bound(comments, offset, {}, &Span::begin);
  return after != comments.begin() && offset <= after[-1].end;
}

Span Words::itemAround(const Span& span) const {
  // Items nest, so of those that start by then, the last to reach far enough is the innermost.
  for (auto item = layout.items.upper_bound(span.begin); item != layout.items.begin();) {
    --item;
    if (item->second >= span.end) return {span.file, item->first, item->second};
  }
  return span;
}

}  // namespace arche
