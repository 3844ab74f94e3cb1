// Reads all of a body's tokens at once, since an indent or a dedent depends on every line before it.
#include "engine/syntax/python/tokens.h"

#include <algorithm>
#include <array>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/syntax/diagnostics.h"
#include "engine/syntax/lexer.h"

namespace arche::python {
namespace {

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
     "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
     "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
     "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"});

// Longest first.
constexpr auto kSymbols = std::to_array<std::string_view>(
    {"**=", "//=", ">>=", "<<=", "...", "**", "//", ">>", "<<", "<=", ">=", "==", "!=", "->", ":=", "+=",
     "-=",  "*=",  "/=",  "%=",  "&=",  "|=", "^=", "@=", "+",  "-",  "*",  "/",  "%",  "&",  "|",  "^",
     "~",   "@",   "<",   ">",   "=",   "(",  ")",  "[",  "]",  "{",  "}",  ",",  ":",  ";",  "."});

constexpr std::string_view kOpeners = "([{";
constexpr std::string_view kClosers = ")]}";

// A line's indentation, measured with tabs of two widths. Python refuses lines whose order depends on the width.
struct Indentation {
  Index wide = 0;
  Index narrow = 0;
};

class Tokenizer {
 public:
  Tokenizer(const Sources& sources, const Span& range, PythonText text)
      : sources_(sources), range_(range), text_(text), at_(range.begin) {}

  std::vector<Token> run() {
    for (skipBlanks(); at_ < range_.end; skipBlanks()) {
      if (rest().front() == '\n') {
        endLine();
        lineStart_ = ++at_;
        continue;
      }
      if (text_ == PythonText::Body && !lineHasTokens_) indent();
      lineHasTokens_ = true;
      readToken();
    }
    if (!open_.empty()) throw neverClosed(open_.back());
    endLine();
    for (; !levels_.empty(); levels_.pop_back()) add(TokenKind::Dedent, 0);
    add(TokenKind::End, 0);
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] Span remaining() const { return {range_.file, at_, range_.end}; }
  [[nodiscard]] std::string_view rest() const { return sources_.text(remaining()); }
  [[nodiscard]] Span here(Index length) const { return {range_.file, at_, at_ + length}; }

  void add(TokenKind kind, Index length) {
    tokens_.push_back({kind, here(length), rest().substr(0, length)});
    at_ += length;
  }

  void skipTo(std::size_t length) { at_ += static_cast<Index>(std::min(length, rest().size())); }

  void skipBlanks() {
    const bool joinsLines = text_ != PythonText::Body || !open_.empty();
    const bool inModel = text_ == PythonText::InModel;
    while (at_ < range_.end) {
      const std::string_view text = rest();
      if (text[0] == ' ' || text[0] == '\t' || text[0] == '\f' || (text[0] == '\n' && joinsLines)) {
        ++at_;
      } else if (text.starts_with("\\\n")) {
        at_ += 2;
      } else if (text[0] == '#' || (inModel && text.starts_with("//"))) {
        skipTo(text.find('\n'));
      } else if (inModel && text.starts_with("/*")) {
        skipTo(std::min(text.find("*/", 2), text.size()) + 2);
      } else {
        return;
      }
    }
  }

  void endLine() {
    if (!lineHasTokens_ || text_ != PythonText::Body) return;
    lineHasTokens_ = false;
    opensBlock_ = tokens_.back().is(":");
    const Index end = tokens_.back().span.end;
    tokens_.push_back({TokenKind::Newline, {range_.file, end, end}});
  }

  [[nodiscard]] Indentation measure() const {
    constexpr Index kTab = 8;
    Indentation found;
    for (const char c : sources_.text({range_.file, *lineStart_, at_})) {
      if (c != ' ' && c != '\t') continue;
      found.wide = c == '\t' ? (found.wide / kTab + 1) * kTab : found.wide + 1;
      ++found.narrow;
    }
    return found;
  }

  // Code beside the opening fence has no indentation to measure, so the margin is that of the next line at its level.
  void indent() {
    if (!lineStart_) return;
    const Indentation line = measure();
    const auto innermost = [this] { return levels_.empty() ? margin_ : levels_.back(); };
    bool closed = false;
    for (; !levels_.empty() && line.wide < levels_.back().wide; levels_.pop_back()) {
      add(TokenKind::Dedent, 0);
      closed = true;
    }
    if (!innermost() && (closed || !opensBlock_)) margin_ = line;
    const std::optional<Indentation> level = innermost();
    const bool opens = !level || line.wide > level->wide;
    if (level && (line.wide < level->wide || (opens && closed))) {
      throw SourceError(here(1), "this line's indentation matches no line above it; line it up with its block");
    }
    if (level && (opens ? line.narrow <= level->narrow : line.narrow != level->narrow)) {
      throw SourceError(here(1), "this body is indented with both tabs and spaces; use one or the other");
    }
    if (!opens) return;
    levels_.push_back(line);
    add(TokenKind::Indent, 0);
  }

  void readToken() {
    std::optional<Token> literal = readString(sources_, remaining());
    if (!literal) literal = readNumber(sources_, remaining(), text_);
    if (literal) {
      at_ = literal->span.end;
      return tokens_.push_back(std::move(*literal));
    }
    const std::string_view text = rest();
    if (const std::string_view word = text.substr(0, nameLength(text)); !word.empty()) {
      return add(std::ranges::count(kKeywords, word) > 0 ? TokenKind::Keyword : TokenKind::Name, sizeOf(word));
    }
    refuseOtherLanguages();
    const auto* symbol = std::ranges::find_if(kSymbols, [&](std::string_view next) { return text.starts_with(next); });
    if (symbol == kSymbols.end()) throw strayCharacter();
    matchBracket(text[0]);
    add(TokenKind::Symbol, sizeOf(*symbol));
  }

  void refuseOtherLanguages() const {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kHabits{
        {{"&&", "and"}, {"||", "or"}, {"===", "=="}, {"!==", "!="}}};
    for (const auto& [written, wanted] : kHabits) {
      if (!rest().starts_with(written)) continue;
      throw SourceError(here(sizeOf(written)), concat("Python has no `", written, "`; write `", wanted, '`'));
    }
  }

  [[nodiscard]] SourceError strayCharacter() const {
    std::string_view after = rest();
    takeCharacter(after);
    const std::string_view character = rest().substr(0, rest().size() - after.size());
    if (const auto fault = smartQuoteFault(character)) return {here(sizeOf(character)), *fault};
    std::string message = "Python has no use for `";
    appendPrintable(message, character);
    return {here(sizeOf(character)), concat(message, "` here; ", character == "!" ? "write `not`" : "remove it")};
  }

  [[nodiscard]] SourceError neverClosed(const Span& opener) const {
    const std::string_view text = sources_.text(opener);
    return {opener, concat("this `", text, "` is never closed; add its `", kClosers[kOpeners.find(text)], '`')};
  }

  void matchBracket(char c) {
    if (kOpeners.find(c) != std::string_view::npos) return open_.push_back(here(1));
    const std::size_t kind = kClosers.find(c);
    if (kind == std::string_view::npos) return;
    if (open_.empty()) throw SourceError(here(1), concat("this `", c, "` closes nothing; remove it"));
    if (sources_.text(open_.back())[0] != kOpeners[kind]) throw neverClosed(open_.back());
    open_.pop_back();
  }

  const Sources& sources_;
  Span range_;
  PythonText text_;
  Index at_;
  std::optional<Index> lineStart_;  // none beside the opening fence
  bool lineHasTokens_ = false;
  bool opensBlock_ = false;  // the last line ended with a colon
  std::optional<Indentation> margin_;
  std::vector<Indentation> levels_;
  std::vector<Span> open_;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(const Sources& sources, const Span& range, PythonText text) {
  return Tokenizer(sources, range, text).run();
}

}  // namespace arche::python
