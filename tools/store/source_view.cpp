// Colours come from the compiler's own lexer, so the store has no second grammar to keep up. They are in the HTML, so
// the page needs no highlighter.
#include "tools/store/source_view.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/syntax/lexer.h"
#include "tools/host/page/page.h"

namespace arche {
namespace {

// The language reserves no word, so this is a guess, which only decides a colour.
bool isKeyword(std::string_view word) {
  constexpr std::string_view kKeywords =
      " active actuator and break case component connector const continue deployment do else enum equations expect "
      "extends flow fmu fn for goto if import in initial keyframe let log message not on or out parallel param part "
      "plant port "
      "potential pseudo quantity receives record reply return send sends sensor signal simulation solver source "
      "state states symbol system table then thread var wait when while ";
  return kKeywords.find(concat(' ', word, ' ')) != std::string_view::npos;
}

class SourceView {
 public:
  SourceView(const Sources& sources, Index file) : sources_(sources), file_(file), text_(sources.text(file)) {
    if (text_.ends_with('\n')) text_.remove_suffix(1);
  }

  std::string render() {
    openLine();
    writeTokens(sizeOf(text_));
    return html_ + "</span>";
  }

 private:
  void writeTokens(Index end) {
    while (at_ < end) {
      const Token token = readToken(sources_, {file_, at_, end}, at_);
      if (token.kind == TokenKind::End) return writeUpTo(end, "comment");
      writeUpTo(token.span.begin, "comment");
      if (token.kind == TokenKind::Body) {
        writeBody(token);
      } else {
        writeUpTo(std::clamp(token.span.end, at_ + 1, end), styleOf(token));
      }
    }
  }

  void writeBody(const Token& token) {
    const std::string_view inside = token.text.substr(kFence.size());
    const std::string_view language = inside.substr(0, nameLength(inside));
    const Index closing = token.span.end - sizeOf(kFence);
    writeUpTo(at_ + sizeOf(kFence) + sizeOf(language), "fence");
    language == "arche" ? writeTokens(closing) : writeUpTo(closing, "");
    writeUpTo(token.span.end, "fence");
  }

  [[nodiscard]] std::string_view styleOf(const Token& token) const {
    if (token.kind == TokenKind::String) return "string";
    if (token.kind == TokenKind::Integer || token.kind == TokenKind::Float || token.kind == TokenKind::Duration) {
      return "number";
    }
    const bool isField = (at_ > 0 && text_[at_ - 1] == '.') || text_.substr(token.span.end).starts_with(':');
    return token.kind == TokenKind::Name && !isField && isKeyword(token.text) ? "keyword" : "";
  }

  void writeUpTo(Index end, std::string_view style) {
    while (at_ < end) {
      const std::string_view rest = text_.substr(at_, end - at_);
      const std::string_view piece = rest.substr(0, rest.find('\n'));
      if (style.empty() || trimmed(piece).empty()) {
        html_ += escapeHtml(piece);
      } else {
        append(html_, "<span class=\"", style, "\">", escapeHtml(piece), "</span>");
      }
      at_ += sizeOf(piece);
      if (at_ == end) return;
      ++at_;
      html_ += "\n</span>";
      openLine();
    }
  }

  void openLine() { append(html_, "<span id=\"", lineId(file_, ++line_), "\">"); }

  const Sources& sources_;
  Index file_;
  std::string_view text_;
  Index at_ = 0;
  Index line_ = 0;
  std::string html_;
};

}  // namespace

std::string renderSource(const Sources& sources, Index file) { return SourceView(sources, file).render(); }

std::string lineId(Index file, Index line) { return concat(file == 0 ? "" : concat('f', file, '-'), 'L', line); }

}  // namespace arche
