// The cursor over tokens, and the pieces of syntax that every kind of block has. Tokens are read one at a time, so that
// the cursor can step over a guard or a body in another language.
#include "engine/syntax/parser.h"

#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace arche {
namespace {

std::string describe(const Token& token) {
  constexpr std::size_t kLongestQuoted = 40;
  if (token.kind == TokenKind::End) return "the end";
  if (token.kind == TokenKind::Body) return "a body";
  if (token.text.size() <= kLongestQuoted) return concat('`', token.text, '`');
  return token.kind == TokenKind::String ? "a string" : "a long word";
}

// The length of the quoted text at the front of `text`, or 1 when its line does not close it.
std::size_t quotedLength(std::string_view text) {
  for (std::size_t i = 1; i < text.size() && text[i] != '\n'; ++i) {
    if (text[i] == text[0]) return i + 1;
    if (text[i] == '\\') ++i;
  }
  return 1;
}

}  // namespace

std::optional<Language> languageNamed(std::string_view name) {
  if (name == "python" || name == "py") return Language::Python;
  if (name == "typescript" || name == "ts") return Language::TypeScript;
  return name == "arche" ? std::optional(Language::Arche) : std::nullopt;
}

Parser::Parser(const Sources& sources, Diagnostics& diagnostics, Span range, Layout* layout)
    : sources_(sources),
      diagnostics_(&diagnostics),
      range_(range),
      token_(readToken(sources, range, range.begin)),
      previousEnd_(range.begin),
      layout_(layout) {}

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
  if (parser.nesting_ >= limits::kNesting) {
    parser.diagnostics_->fatal(parser.token_.span, concat("this is nested more than ", limits::kNesting,
                                                          " levels deep; split it into smaller pieces"));
  }
  ++parser.nesting_;
}

Token Parser::take() {
  Token taken = std::move(token_);
  seek(taken.span.end);
  return taken;
}

void Parser::seek(Index offset) {
  previousEnd_ = offset;
  token_ = readToken(sources_, range_, offset);
}

void Parser::takeAsOneWord(Index end) {
  if (layout_ != nullptr && end != token_.span.end) layout_->words[token_.span.begin] = end;
  seek(end);
}

void Parser::noteToken(std::set<Index> Layout::* role) const {
  if (layout_ != nullptr) (layout_->*role).insert(token_.span.begin);
}

void Parser::noteForeign(Index begin, Index end) const {
  if (layout_ != nullptr && begin < end)
    layout_->foreign[begin] = std::max(layout_->foreign[begin], endOfText(begin, end));
}

Index Parser::endOfText(Index begin, Index end) const {
  return begin + static_cast<Index>(sources_.text({range_.file, begin, end}).find_last_not_of(" \t\n\f\v") + 1);
}

bool Parser::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

bool Parser::acceptKeyword(std::string_view word) { return atKeyword(word) && accept(word); }

bool Parser::acceptPair(std::string_view pair) {
  if (!sources_.text({range_.file, token_.span.begin, range_.end}).starts_with(pair)) return false;
  takeAsOneWord(token_.span.begin + 2);
  return true;
}

void Parser::expect(std::string_view text, std::string_view purpose) {
  if (!accept(text)) throw unexpected(concat('`', text, '`', purpose.empty() ? "" : " ", purpose));
}

void Parser::expectEnd() const {
  if (!atEnd()) throw unexpected("an operator or the end");
}

std::string_view Parser::peekWord() const {
  if (token_.kind != TokenKind::Name) return {};
  const std::string_view rest = sources_.text({range_.file, token_.span.begin, range_.end});
  std::size_t length = token_.text.size();
  while (rest.substr(length).starts_with('-')) {
    const std::size_t more = nameLength(rest.substr(length + 1));
    if (more == 0) break;
    length += 1 + more;
  }
  return rest.substr(0, length);
}

Name Parser::name(std::string_view what) {
  if (token_.kind != TokenKind::Name) throw unexpected(what);
  const Token taken = take();
  return {std::string(taken.text), taken.span};
}

Name Parser::word(std::string_view what) {
  const std::string_view text = peekWord();
  if (text.empty()) throw unexpected(what);
  const Span span{range_.file, token_.span.begin, token_.span.begin + sizeOf(text)};
  takeAsOneWord(span.end);
  return {std::string(text), span};
}

Name Parser::dottedName(std::string_view what) {
  Name whole = name(what);
  while (accept(".")) append(whole.text, '.', name(what).text);
  whole.span = since(whole.span);
  return whole;
}

void Parser::extendToPath(Name& name) {
  for (;;) {
    const Token next = peekAfter(token_);
    if (at(".") && next.kind == TokenKind::Name) {
      take();
      append(name.text, '.', take().text);
    } else if (at("[") && next.kind == TokenKind::Integer && peekAfter(next).is("]")) {
      take();
      append(name.text, '[', take().text, ']');
      take();
    } else {
      name.span = since(name.span);
      return;
    }
  }
}

std::string Parser::optionalTitle() { return token_.kind == TokenKind::String ? take().detail : ""; }

void Parser::heading(Named& named, std::string_view what) {
  named.name = name(what);
  if (sources_.isFmu(range_.file)) extendToPath(named.name);
  named.title = optionalTitle();
}

SourceError Parser::unexpected(std::string_view what, const std::vector<std::string>& keywords) const {
  if (token_.kind == TokenKind::Invalid) return {token_.span, token_.detail};
  // A missing piece is shown where it belongs, not on the next line.
  const bool afterLine = atEnd() || (token_.startsLine && keywords.empty());
  const Span span = afterLine ? Span{range_.file, previousEnd_, previousEnd_} : token_.span;
  const std::string message = concat("expected ", what, ", but found ", describe(token_));

  const std::string_view text = sources_.text(range_.file);
  const auto isDigitAt = [&](Index i) { return i < text.size() && text[i] >= '0' && text[i] <= '9'; };
  const Index begin = token_.span.begin;
  const auto isDecimalComma = [&](Index i) { return isDigitAt(i - 1) && isDigitAt(i + 1) && text[i] == ','; };
  if (isDecimalComma(begin) || isDecimalComma(begin - 1))
    return {span, withCure(message, "write a decimal point, as in 1.5")};
  if (at(".") && isDigitAt(begin + 1)) return {span, withCure(message, "write a digit before the point, as in 0.5")};
  if (at("**")) return {span, withCure(message, "write pow(x, y)")};
  const std::optional<std::string> near = nearestName(peekWord(), keywords);
  return {span, near ? concat(message, "; did you mean `", *near, "`?") : message};
}

void Parser::endLine(std::string_view what) const {
  if (!token_.startsLine && !atEnd() && !at(";") && !at("}"))
    throw unexpected(concat("a line break or `;` after ", what));
}

Span Parser::rawBrackets() {
  const Span opening = token_.span;
  const char opener = token_.text.front();
  const char closer = opener == '[' ? ']' : '}';
  const std::string_view text = sources_.text(range_.file).substr(0, range_.end);
  std::size_t depth = 0;
  for (std::size_t i = opening.begin; i < text.size();) {
    const std::string_view rest = text.substr(i);
    if (rest.starts_with(kFence) && opener == '[') break;
    if (rest[0] == opener) ++depth;
    if (rest[0] == closer && --depth == 0) {
      seek(static_cast<Index>(i + 1));
      if (opener == '[') noteForeign(opening.begin, previousEnd_);
      return {range_.file, opening.end, static_cast<Index>(i)};
    }
    if (rest[0] == '"' || rest[0] == '\'' || rest[0] == '`') {
      i += quotedLength(rest);
    } else if (rest.starts_with("/*")) {
      i += std::min(rest.find("*/", 2), rest.size());
    } else {
      // In a guard, `//` may be Python's division.
      i += rest.starts_with("//") && opener == '{' ? std::min(rest.find('\n'), rest.size()) : 1;
    }
  }
  throw SourceError(opening, concat("this `", opener, "` is never closed; add its `", closer, '`'));
}

Span Parser::rawBlock() {
  if (!at("{")) throw unexpected("`{`");
  return rawBrackets();
}

Body Parser::body() {
  if (token_.kind != TokenKind::Body) throw unexpected("a body between ```arche and ```");
  const Token fenced = take();
  const std::string_view inside = fenced.text.substr(kFence.size());
  const std::string_view language = inside.substr(0, nameLength(inside));
  Body body;
  body.opening = {range_.file, fenced.span.begin, fenced.span.begin + sizeOf(kFence) + sizeOf(language)};
  body.code = {range_.file, body.opening.end, fenced.span.end - sizeOf(kFence)};
  if (const std::optional<Language> known = languageNamed(language)) {
    body.language = *known;
  } else {
    const std::vector<std::string> languages{"arche", "python", "typescript"};
    const std::string problem = language.empty() ? "a body's language must touch its opening fence"
                                                 : concat("a body cannot be in `", language, '`');
    throw SourceError(body.opening, withCure(problem, suggestion(language, languages)));
  }
  if (firstForeignLanguage_ == Language::Arche) firstForeignLanguage_ = body.language;
  return body;
}

Properties Parser::optionalProperties() {
  Properties properties;
  std::set<std::string> seen;
  if (at("{")) braces(",;", [&] { property(properties, seen); });
  return properties;
}

void Parser::loopHead(Name& counter, Expr& from, Expr& to) {
  counter = name("the name of the counter");
  expect("in");
  from = headExpression();
  expect("..", "between the first value and the end");
  to = headExpression();
}

void Parser::property(Properties& properties, std::set<std::string>& seen,
                      const std::function<std::optional<Expr>(const Name& key)>& special) {
  Name key = word("a property's name");
  extendToPath(key);
  expect(":", concat("after ", key.text));
  std::optional<Expr> own = special ? special(key) : std::nullopt;
  Expr value = own ? std::move(*own) : bracketed();
  if (at("..")) {
    Expr range{.kind = ExprKind::Range, .span = take().span};
    range.adopt(std::move(value));
    range.adopt(bracketed());
    value = std::move(range);
  }
  if (!seen.insert(key.text).second) {
    throw SourceError(key.span, concat('`', key.text, "` is given twice; keep one"));
  }
  properties.push_back({std::move(key), std::move(value)});
}

}  // namespace arche
