// How the parser goes on after a syntax error. Text is read as lists of items: declarations, members, statements. An
// item that fails is reported and skipped, and its list goes on. A whole file gets more care, because an editor checks
// it while it is being typed: a missing `}` or fence must not cost the declarations that follow.
#include <algorithm>
#include <array>

#include "engine/syntax/parser.h"

namespace arche {

void Parser::braces(std::string_view separators, const std::function<void()>& item) {
  const Nested nested(*this);
  const Span opening = token_.span;
  expect("{");
  itemsUntil(true, separators, item);
  if (accept("}")) return;
  constexpr std::string_view kNeverClosed = "this `{` is never closed; add its `}`";
  if (damage_ == nullptr) throw SourceError(opening, std::string(kNeverClosed));
  // The block ends here, and keeps what it has.
  diagnostics_->error(opening, std::string(kNeverClosed));
  blocksEndAt_ = token_.span.begin;
  noteSkipped(blocksEndAt_);
}

void Parser::items(std::string_view separators, const std::function<void()>& item) {
  itemsUntil(false, separators, item);
}

void Parser::itemsUntil(bool toBrace, std::string_view separators, const std::function<void()>& item) {
  while (!atEnd() && !(toBrace && (at("}") || atEndOfOpenBlocks()))) {
    if (token_.kind == TokenKind::Symbol && separators.find(token_.text) != std::string_view::npos) {
      take();
      continue;
    }
    const Index start = token_.span.begin;
    const std::size_t gaps = damage_ == nullptr ? 0 : damage_->skipped.size();
    blocksEndAt_ = kNone;
    try {
      item();
    } catch (const SourceError& failure) {
      recover(failure, start, toBrace);
    }
    if (layout_ != nullptr && previousEnd_ > start) layout_->items[start] = endOfText(start, previousEnd_);
    if (!toBrace && damage_ != nullptr && damage_->skipped.size() > gaps) {
      damage_->declarations.push_back({range_.file, start, token_.span.begin});
      noteForeign(start, previousEnd_);
    }
  }
}

// Reports the failure of the item at `start`, and moves the cursor to where reading can go on.
void Parser::recover(const SourceError& failure, Index start, bool isInBraces) {
  // An item that lacks its end because a block in it was never closed has been reported already.
  if (atEndOfOpenBlocks()) return noteSkipped(start);
  // Of a block that is read by itself, that is all from brace to brace.
  if (damage_ == nullptr) noteForeign(range_.begin - 1, range_.end + 1);
  diagnostics_->error(failure.span(), failure.message());

  if (token_.kind == TokenKind::Invalid && (token_.text == kFence || token_.text == "/*")) {
    // After an open fence or comment there is no telling what is text, so no later error can be trusted.
    if (damage_ == nullptr) throw GiveUp{};
    diagnostics_ = &untrusted_;
    const std::string_view text = sources_.text(range_.file);
    do {
      take();
    } while (!atEnd() && !(text[token_.span.begin - 1] == '\n' && atDeclaration()));
    blocksEndAt_ = token_.span.begin;
    return noteSkipped(start);
  }

  // A declaration among a block's members most likely follows a forgotten `}`.
  const Index fault = previousEnd_;
  seek(start);
  if (isInBraces && damage_ != nullptr && atDeclaration() && !findsClosingBrace()) {
    blocksEndAt_ = start;
    return;
  }
  skipItem(fault);
  noteSkipped(start);
}

// Goes on at the first line past the fault that is outside the item's own braces.
void Parser::skipItem(Index fault) {
  int depth = 0;
  do {
    if (at("{")) ++depth;
    if (at("}")) depth = std::max(0, depth - 1);
    take();
  } while (!atEnd() && (depth > 0 || token_.span.begin < fault || !(token_.startsLine || at("}"))));
}

void Parser::noteSkipped(Index start) {
  if (damage_ != nullptr) damage_->skipped.push_back({range_.file, start, token_.span.begin});
}

bool Parser::atDeclaration() const {
  const Token next = peekAfter(token_);
  const bool isHeading = next.kind == TokenKind::Name || next.kind == TokenKind::String || next.is("{") || next.is("-");
  return isHeading && std::ranges::count(kDeclarationKeywords, peekWord()) > 0;
}

// Whether the rest of the text has a `}` for the block that the cursor is in.
bool Parser::findsClosingBrace() const {
  std::size_t depth = 0;
  for (Token token = token_; token.kind != TokenKind::End; token = peekAfter(token)) {
    if (token.is("{")) ++depth;
    if (token.is("}") && depth-- == 0) return true;
  }
  return false;
}

}  // namespace arche
