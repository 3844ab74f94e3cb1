// Cuts the text into pieces, and chooses the gap before each from the piece, the one before and the brackets around it.
#include "engine/language/formatter.h"

#include <algorithm>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/syntax/layout.h"
#include "engine/syntax/lexer.h"

namespace arche {
namespace {

constexpr std::size_t kIndent = 2;
constexpr std::string_view kBlanks = " \t\n\f\v";

// A token, a comment, or a stretch of foreign text.
struct Piece {
  Span span;
  std::string_view text;
  bool isComment = false;
  bool isSymbol = false;
  bool startsItem = false;

  [[nodiscard]] bool isAnyOf(std::string_view symbols) const {
    return isSymbol && text.size() == 1 && symbols.find(text[0]) != std::string_view::npos;
  }
  [[nodiscard]] bool isDots() const { return isSymbol && (text == "." || text == ".."); }
};

void addComments(const Sources& sources, Span gap, std::vector<Piece>& pieces) {
  const std::string_view text = sources.text(gap.file).substr(0, gap.end);
  for (std::size_t at = text.find_first_not_of(kBlanks, gap.begin); at != std::string_view::npos;) {
    const bool isLine = text[at + 1] == '/';
    const std::size_t end =
        isLine ? text.find_last_not_of(kBlanks, text.find('\n', at)) + 1 : text.find("*/", at + 2) + 2;
    pieces.push_back({{gap.file, static_cast<Index>(at), static_cast<Index>(end)}, text.substr(at, end - at), true});
    at = text.find_first_not_of(kBlanks, end);
  }
}

std::vector<Piece> piecesOf(const Sources& sources, Index file, const Layout& layout) {
  std::vector<Piece> pieces;
  for (Index at = 0;; at = pieces.back().span.end) {
    const Token token = readToken(sources, sources.whole(file), at);
    Span span = token.span;
    addComments(sources, {file, at, span.begin}, pieces);
    if (token.kind == TokenKind::End) return pieces;
    const auto foreign = layout.foreign.find(span.begin);
    if (const auto word = layout.words.find(span.begin); word != layout.words.end()) span.end = word->second;
    if (foreign != layout.foreign.end()) span.end = foreign->second;
    pieces.push_back({.span = span,
                      .text = sources.text(span),
                      .isSymbol = token.kind == TokenKind::Symbol && foreign == layout.foreign.end(),
                      .startsItem = layout.items.contains(span.begin)});
  }
}

class Formatter {
 public:
  Formatter(const Sources& sources, Index file, const Layout& layout)
      : sources_(sources), file_(file), layout_(layout), pieces_(piecesOf(sources, file, layout)) {}

  std::vector<Edit> format() {
    Index at = 0;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      const Span gap{file_, at, pieces_[i].span.begin};
      replace(gap, gapBefore(i, sources_.text(gap)));
      pass(i);
      at = pieces_[i].span.end;
    }
    replace({file_, at, sources_.whole(file_).end}, pieces_.empty() ? "" : "\n");
    return std::move(edits_);
  }

 private:
  // The file, or a bracket that is open. These are columns, from 0.
  struct Level {
    std::size_t closer = 0;
    std::size_t inside = 0;
    bool hasItem = false;
    std::size_t item = 0;      // of its latest item
    std::size_t itemLine = 0;  // of that item's line
  };

  void replace(const Span& gap, std::string text) {
    if (const std::size_t lineEnd = text.rfind('\n'); lineEnd != std::string::npos)
      lineIndent_ = text.size() - lineEnd - 1;
    advanceOver(text);
    if (sources_.text(gap) != text) edits_.push_back({gap, std::move(text)});
  }

  void advanceOver(std::string_view text) {
    const std::size_t lineEnd = text.rfind('\n');
    column_ = (lineEnd == std::string_view::npos ? column_ : 0) + countCharacters(text.substr(lineEnd + 1));
  }

  void pass(std::size_t i) {
    const Piece& piece = pieces_[i];
    Level& level = levels_.back();
    if (piece.startsItem) level = {level.closer, level.inside, true, column_, lineIndent_};
    if (piece.isAnyOf(")]}") && levels_.size() > 1) levels_.pop_back();
    if (piece.isAnyOf("([{")) {
      // A block lines up with its heading, however many lines that takes.
      const Piece* first = codeFrom(i + 1);
      const bool isBlock = level.hasItem && first != nullptr && first->startsItem;
      const std::size_t indent = isBlock ? level.itemLine : lineIndent_;
      levels_.push_back({indent, indent + kIndent});
    }
    advanceOver(piece.text);
  }

  // Null when only comments are left.
  const Piece* codeFrom(std::size_t i) {
    nextCode_ = std::max(nextCode_, i);
    while (nextCode_ < pieces_.size() && pieces_[nextCode_].isComment) ++nextCode_;
    return nextCode_ < pieces_.size() ? &pieces_[nextCode_] : nullptr;
  }

  std::string gapBefore(std::size_t i, std::string_view written) {
    if (i == 0) return "";
    const Piece& before = pieces_[i - 1];
    const Piece& piece = pieces_[i];
    const auto lineEnds = std::ranges::count(written, '\n');
    if (lineEnds == 0) return std::string(spacesBetween(before, piece, written), ' ');
    const bool keepsBlankLine = lineEnds > 1 && !before.isAnyOf("([{") && !piece.isAnyOf(")]}");
    return (keepsBlankLine ? "\n\n" : "\n") + std::string(indentOf(i), ' ');
  }

  std::size_t indentOf(std::size_t i) {
    const Level& level = levels_.back();
    const Piece* code = codeFrom(i);
    if (code == nullptr || code->isAnyOf(")]}")) return pieces_[i].isComment ? level.inside : level.closer;
    if (code->startsItem || !level.hasItem) return level.inside;
    // A line that goes on with an item starts to the right of it, which is also how an equation's is told from the
    // next.
    return code->text.starts_with('{') && !layout_.values.contains(code->span.begin) ? level.itemLine
                                                                                     : level.item + kIndent;
  }

  [[nodiscard]] std::size_t spacesBetween(const Piece& before, const Piece& piece, std::string_view written) const {
    // Comments at the ends of lines may have been lined up.
    if (piece.isComment) return piece.text[1] == '/' ? std::max<std::size_t>(written.size(), 2) : 1;
    if (before.isComment) return 1;
    // Items with no separator between them are told apart by a wider gap.
    if (piece.startsItem) return before.isAnyOf("{,;") ? 1 : 2;
    return touch(before, piece) ? 0 : 1;
  }

  [[nodiscard]] bool touch(const Piece& before, const Piece& piece) const {
    if (before.isAnyOf("([") || before.isDots() || layout_.prefixes.contains(before.span.begin)) return true;
    if (piece.isAnyOf(")],;:") || piece.isDots() || layout_.angles.contains(piece.span.begin)) return true;
    if (before.isAnyOf("<")) return layout_.angles.contains(before.span.begin);
    if (piece.isAnyOf("([")) return !layout_.values.contains(piece.span.begin);
    return before.isAnyOf("{") && piece.isAnyOf("}");
  }

  const Sources& sources_;
  Index file_;
  const Layout& layout_;
  std::vector<Piece> pieces_;
  std::vector<Level> levels_{1};
  std::vector<Edit> edits_;
  std::size_t column_ = 0;
  std::size_t lineIndent_ = 0;
  std::size_t nextCode_ = 0;
};

}  // namespace

std::vector<Edit> formatEdits(const Sources& sources, Index file) {
  const Layout layout = layoutOf(sources, file);
  if (!layout.isWhole) return {};
  return Formatter(sources, file, layout).format();
}

}  // namespace arche
