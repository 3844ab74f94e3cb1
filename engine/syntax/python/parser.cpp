// The cursor over Python's tokens, and the entry points for a whole body and for one expression.
#include "engine/syntax/python/parser.h"

#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace arche {
namespace python {
namespace {

std::string describe(const Token& token) {
  constexpr std::size_t kLongestQuoted = 40;
  if (token.kind == TokenKind::End || token.kind == TokenKind::Dedent) return "the end";
  if (token.kind == TokenKind::Newline) return "the end of the line";
  if (token.kind == TokenKind::String) return "a string";
  return token.text.size() <= kLongestQuoted ? concat('`', token.text, '`') : "a long word";
}

}  // namespace

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
  if (parser.nesting_ >= limits::kNesting) {
    throw SourceError(parser.peek().span, concat("this is nested more than ", limits::kNesting,
                                                 " levels deep; split it into smaller pieces"));
  }
  ++parser.nesting_;
}

PythonBody Parser::wholeBody() {
  Block statements;
  while (!at(TokenKind::End)) statement(statements);
  return {std::move(statements), unsupported_};
}

PythonExpression Parser::wholeExpression() {
  Expr whole = assignedValue();
  if (!at(TokenKind::End)) throw unexpected("an operator or the end");
  return {std::move(whole), unsupported_};
}

const Token& Parser::peek(std::size_t ahead) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }

const Token& Parser::take() {
  const Token& taken = peek();
  if (taken.kind != TokenKind::End) ++next_;
  return taken;
}

bool Parser::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

bool Parser::accept(TokenKind kind) {
  if (!at(kind)) return false;
  take();
  return true;
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) throw unexpected(concat('`', text, '`'));
}

Name Parser::name() {
  if (!at(TokenKind::Name)) throw unexpected("a name");
  const Token& taken = take();
  return {std::string(taken.text), taken.span};
}

Span Parser::since(const Span& first) const { return first.through(tokens_[next_ - 1].span); }

SourceError Parser::unexpected(std::string_view what) const {
  if (at(TokenKind::Indent)) return {peek().span, "this line is indented, but no `:` opens a block; line it up"};
  std::string_view cure;
  if (at("=")) cure = "to compare, write `==`";
  if (at("//")) cure = "a Python comment starts with `#`";
  if (at("{")) cure = "a block follows `:`, and a message is written M(k=v)";
  if (at(TokenKind::Keyword) && (peek(1).is("=") || what == "a name")) cure = "Python keeps that word for itself";
  return {peek().span, withCure(concat("expected ", what, ", but found ", describe(peek())), cure)};
}

void Parser::commaList(std::string_view closer, const std::function<void()>& item) {
  while (!at(closer)) {
    item();
    if (!accept(",")) break;
  }
  if (!accept(closer)) throw unexpected(concat("`,` or `", closer, '`'));
}

// It reaches from `start` to the last token taken.
Expr Parser::node(ExprKind kind, const Span& start, std::vector<Expr> operands) const {
  Expr whole{.kind = kind, .span = since(start)};
  for (Expr& operand : operands) whole.adopt(std::move(operand));
  return whole;
}

Expr Parser::outside(const Span& span, std::string_view construct) {
  // A construct is noted after those inside it, so of two that start together the outer is kept.
  if (!unsupported_ || span.begin <= unsupported_->span.begin) unsupported_ = {span, std::string(construct)};
  return {.kind = ExprKind::Other, .span = span, .name = {std::string(construct), span}};
}

}  // namespace python

PythonBody parsePythonBody(const Sources& sources, const Span& code) {
  return python::Parser(sources, code, PythonText::Body).wholeBody();
}

PythonExpression parsePythonExpression(const Sources& sources, const Span& code, PythonText text) {
  return python::Parser(sources, code, text).wholeExpression();
}

}  // namespace arche
