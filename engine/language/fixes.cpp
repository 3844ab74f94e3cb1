// A cure is worded once, where the fault is found, and the rules here read it back. That keeps a fix from disagreeing
// with its message. tests/editing/fixes_test.cpp has a case for each rule, so rewording a cure fails there.
#include "engine/language/fixes.h"

#include <algorithm>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/language/libraries.h"
#include "engine/syntax/lexer.h"

namespace arche {
namespace {

constexpr std::size_t kMostChoices = 4;

class Fixer {
 public:
  Fixer(Resolver& resolver, const Diagnostic& diagnostic)
      : resolver_(resolver),
        message_(diagnostic.message),
        span_(diagnostic.span),
        text_(resolver.model.sources().text(span_.file)),
        words_(resolver.wordsOf(span_.file)),
        word_(words_.from(span_.begin)) {}

  std::vector<Fix> find() {
    importLibrary();
    correctName();
    rewrite();
    replaceCharacters();
    close();
    if (fixes_.empty()) insertExpected();
    declare();
    return std::move(fixes_);
  }

 private:
  [[nodiscard]] bool says(std::string_view words) const { return message_.find(words) != std::string_view::npos; }

  // What the message has after `lead`, up to `end` or its own end. Empty when it lacks the lead.
  [[nodiscard]] std::string_view after(std::string_view lead, std::string_view end = "\n") const {
    const std::size_t at = message_.find(lead);
    const std::string_view rest = at == std::string_view::npos ? "" : message_.substr(at + lead.size());
    return rest.substr(0, rest.find(end));
  }

  [[nodiscard]] Span span(std::size_t begin, std::size_t end) const {
    return {span_.file, static_cast<Index>(begin), static_cast<Index>(end)};
  }
  [[nodiscard]] std::string_view textOf(const Span& part) const { return resolver_.model.sources().text(part); }
  [[nodiscard]] std::size_t lineStart(std::size_t at) const { return text_.substr(0, at).rfind('\n') + 1; }
  [[nodiscard]] std::size_t lineEnd(std::size_t at) const { return std::min(text_.find('\n', at), text_.size()); }
  [[nodiscard]] std::string_view indentAt(std::size_t at) const {
    const std::string_view line = text_.substr(lineStart(at));
    return line.substr(0, line.find_first_not_of(" \t"));
  }

  void replace(const Span& part, std::string_view text) {
    if (!text.empty()) fixes_.push_back({concat("Change to `", text, '`'), {{part, std::string(text)}}});
  }
  void insert(std::string title, std::size_t at, std::string text) {
    fixes_.push_back({std::move(title), {{span(at, at), std::move(text)}}});
  }

  void importLibrary() {
    const std::string_view written =
        says("there is no connector") ? after("connector `", "`") : after("there is no component `", "`");
    if (written.empty()) return;
    for (const auto& [library, symbol] :
         unimportedSymbols(resolver_.model, kindsOf(NameKind::Component, NameKind::Connector))) {
      if (written == symbol->name.text || written == concat(library, '.', symbol->name.text))
        fixes_.push_back({concat("Import std.", library), {importEdit(resolver_, span_.file, library)}});
    }
  }

  void correctName() {
    if (const std::string_view meant = after("did you mean `", "`?"); !meant.empty()) return replaceName(meant);
    std::string_view rest = says("; there is only ") ? after("; there is only ") : after("; there are ");
    if (std::ranges::count(rest, ' ') > static_cast<std::ptrdiff_t>(kMostChoices)) return;
    while (!rest.empty()) {
      const std::string_view choice = rest.substr(0, rest.find_first_of(", "));
      if (choice != "and" && nameLength(choice) > 0) replaceName(choice);
      rest.remove_prefix(std::min(choice.size() + 1, rest.size()));
    }
  }

  // The span may hold more than the misspelt name, such as its quotes, its fence or the rest of its path.
  void replaceName(std::string_view meant) {
    const std::size_t begin = std::min<std::size_t>(text_.find_first_not_of("\"'`", span_.begin), span_.end);
    std::size_t end = span_.end;
    while (end > begin && (text_[end - 1] == '"' || text_[end - 1] == '\'')) --end;
    while (meant.find('-') != std::string_view::npos && text_.substr(end).starts_with('-'))
      end += 1 + nameLength(text_.substr(end + 1));
    if (begin == end) return;
    const std::string_view written = textOf(span(begin, end));
    if (nameLength(written) == written.size() || nameLength(meant) < meant.size())
      return replace(span(begin, end), meant);
    const std::string candidate(meant);
    Index found = kNone;
    for (Index word = words_.from(static_cast<Index>(begin)); word < words_.from(span_.end); ++word) {
      const bool isBlamed = says(concat('`', words_[word].text, '`')) && !words_[word].is(meant);
      if (words_[word].isName() && (isBlamed || nearestName(words_[word].text, {&candidate, 1}))) found = word;
    }
    if (found != kNone) replace(words_[found].span, meant);
  }

  // These cures spell out what is to stand in the span.
  void rewrite() {
    for (const std::string_view lead :
         {"must touch its number; write ", "needs its enum; write ", "of the message; here, write "})
      replace(span_, after(lead));
    if (const std::string_view timeout = after("a timeout stands in quotes; write "); !timeout.empty())
      replace(span(words_[words_[word_ - 1].is("on") ? word_ - 1 : word_].span.begin, span_.end), timeout);
    if (says("; write self.") && words_[word_].isName())
      replace(words_[word_].span, concat("self.", words_[word_].text));
    if (says("write `final state ")) insert("Add `state`", span_.begin, "state ");
    if (says("declare a local with `let`")) replace(words_[word_].span, "let");
    if (says("; write `else if`")) replace(words_[word_].span, "else if");
    if (says("write `==`") && textOf(span_) == "=") replace(span_, "==");
    if (!says("has no unit") && !says("give it a unit")) return;
    for (Index word = word_; word < words_.from(span_.end); ++word) {
      if (words_[word].kind != Word::Kind::Number ||
          !(says(concat("write ", words_[word].text)) || textOf(span_) == words_[word].text))
        continue;
      for (const char* unit : {"ms", "s"}) replace(words_[word].span, concat(words_[word].text, unit));
      return;
    }
  }

  void replaceCharacters() {
    const bool isSmart = says("is a smart (curly) quote");
    if (isSmart || says("write strings in straight double quotes")) {
      Fix fix{"Use straight double quotes"};
      for (std::string_view rest = textOf(span(span_.begin, lineEnd(span_.begin))); !rest.empty();) {
        const auto begin = static_cast<std::size_t>(rest.data() - text_.data());
        takeCharacter(rest);
        const Span character = span(begin, static_cast<std::size_t>(rest.data() - text_.data()));
        if (isSmart ? smartQuoteFault(textOf(character)).has_value() : textOf(character) == "'" && fix.edits.size() < 2)
          fix.edits.push_back({character, "\""});
      }
      if (!fix.edits.empty()) fixes_.push_back(std::move(fix));
    }
    if (!says(" means nothing here; ")) return;
    if (says("; remove it")) fixes_.push_back({"Remove it", {{span_, ""}}});
    if (says("a comment starts with")) replace(span_, "//");
    if (!says("; write `if ")) replace(span_, after("; write `", "`"));
  }

  void close() {
    if (says("this string is never closed; end it")) insert("Close the string", span_.end, "\"");
    if (says("this comment is never closed")) insert("Close the comment", lineEnd(span_.begin), " */");
    if (says("this body is never closed")) closeAfter("Close the body", word_, words_.endOf(word_) - 1, kFence);
    if (!says("this `{` is never closed") || !words_[word_].opens) return;

    // Each `}` has closed the block inside its own, so the fault shows at the outermost. Indentation tells which it is.
    Index open = word_;
    for (Index word = word_ + 1, end = words_.endOf(word_); word < end; ++word) {
      const Word& closer = words_[words_[word].partner];
      if (words_[word].is("{") && (!closer.closes || indentAt(closer.span.begin) != indentAt(words_[word].span.begin)))
        open = word;
    }
    const std::size_t indent = indentAt(words_[open].span.begin).size();
    Index next = open + 1;
    while (next < words_.size() && !(words_[next].startsLine && indentAt(words_[next].span.begin).size() <= indent))
      next = words_[next].kind == Word::Kind::Fence && words_[next].opens ? words_.endOf(next) : next + 1;
    closeAfter("Add the `}`", open, next - 1, "}");
  }

  void closeAfter(std::string title, Index opener, Index last, std::string_view closer) {
    const Index end = words_[last].span.end;
    if (end <= lineEnd(words_[opener].span.begin)) return insert(std::move(title), end, concat(' ', closer));
    insert(std::move(title), lineEnd(end), concat('\n', indentAt(words_[opener].span.begin), closer));
  }

  void insertExpected() {
    const std::string_view wanted = message_.starts_with("expected `") ? after("expected `", "`") : "";
    if (wanted.empty() || nameLength(wanted) > 0 || wanted.size() > 2 || wanted == "{" || word_ == 0) return;
    if (span_.end > span_.begin && words_[word_].isAnyOf({"=", ":", "=>"})) {
      return replace(span(wanted == ":" ? words_[word_ - 1].span.end : span_.begin, words_[word_].span.end), wanted);
    }
    const std::string_view closer = says("`,` or `") && span_.end == span_.begin ? after("`,` or `", "`") : wanted;
    insert(concat("Add the `", closer, '`'), words_[word_ - 1].span.end,
           concat(closer == "=" || closer == "->" ? " " : "", closer));
  }

  void declare() {
    const std::string_view name = textOf(span_);
    if (name.empty() || nameLength(name) != name.size()) return;
    const Site site = siteOf(words_, word_);
    const auto addLine = [&](Index before, const std::string& line, std::string_view gap) {
      const std::size_t at = words_[before].span.begin;
      insert(concat("Add `", line, '`'), at,
             concat(line, words_[before].startsLine ? concat(gap, indentAt(at)) : "  "));
    };
    if (says("there is no state `") && site.block == BlockKind::States)
      addLine(site.statement, concat("state ", name), "\n");
    // Ahead of the first declaration that is no import, where it parts no comment from its component.
    if (says("there is no message `")) {
      const Edit place = importEdit(resolver_, span_.file, "");
      const std::string line = concat("message ", name, " {}");
      insert(concat("Add `", line, '`'), place.span.begin,
             place.text.starts_with('\n') ? "\n\n" + line : line + "\n\n");
    }
  }

  Resolver& resolver_;
  std::string_view message_;
  Span span_;
  std::string_view text_;
  const Words& words_;
  Index word_;  // the first in the span, or after it
  std::vector<Fix> fixes_;
};

}  // namespace

std::vector<Fix> fixesFor(Resolver& resolver, const Diagnostic& diagnostic) {
  const std::deque<FileTree>& files = resolver.model.checked().files;
  const Index file = diagnostic.span.file;
  if (file >= files.size() || files[file].isData || !files[file].library.empty()) return {};
  return Fixer(resolver, diagnostic).find();
}

}  // namespace arche
