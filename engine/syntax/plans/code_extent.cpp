// The model's own lexer does the reading, since brackets, operators and line breaks look the same in both languages.
#include "engine/syntax/plans/code_extent.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/syntax/lexer.h"

namespace arche {
namespace {

bool isAnyOf(const Token& token, std::initializer_list<std::string_view> texts) {
  return std::ranges::any_of(texts, [&](std::string_view text) { return token.is(text); });
}

bool closes(const Token& token) { return isAnyOf(token, {")", "]", "}"}); }

bool wantsMore(const Token& token) {
  return (token.kind == TokenKind::Symbol && !closes(token) && !token.is(".")) || isAnyOf(token, {"and", "or", "not"});
}

// The model's tokens do not include Python's strings in single quotes.
Token readPythonToken(const Sources& sources, const Span& text, Index offset) {
  Token token = readToken(sources, text, offset);
  if (token.text != "'") return token;
  const std::string_view rest = sources.text({text.file, token.span.begin, text.end});
  for (Index i = 1; i < rest.size() && rest[i] != '\n'; i += rest[i] == '\\' ? 2 : 1) {
    if (rest[i] != '\'') continue;
    token.span.end = token.span.begin + i + 1;
    break;
  }
  return token;
}

// `n // 2 == 3` would pass for `n` and a comment.
void warnOfFloorDivision(const Sources& sources, Diagnostics& diagnostics, const Span& after) {
  std::string_view rest = sources.text(after);
  rest = rest.substr(0, rest.find('\n'));
  if (!trimmed(rest).starts_with("//")) return;
  const auto slashes = static_cast<Index>(after.begin + rest.find("//"));
  const Span comment{after.file, slashes + 2, after.begin + sizeOf(rest)};
  const Token divisor = readToken(sources, comment, comment.begin);
  const bool isNumber = divisor.kind == TokenKind::Integer || divisor.kind == TokenKind::Float;
  const Token next = readToken(sources, comment, divisor.span.end);
  const bool isCompared = isAnyOf(next, {"==", "!=", "<", "<=", ">", ">="});
  if (!isNumber || !(isCompared || next.kind == TokenKind::End)) return;
  diagnostics.warning({after.file, slashes, slashes + 2}, "`//` starts a comment here; to divide, write floor(a / b)");
}

}  // namespace

Span codeExtent(const Sources& sources, Diagnostics& diagnostics, const Span& text,
                std::initializer_list<std::string_view> enders) {
  Token token = readPythonToken(sources, text, text.begin);
  Span code{text.file, token.span.begin, token.span.begin};
  std::vector<Span> open;
  bool goesOn = true;
  bool isField = false;
  while (token.kind != TokenKind::End) {
    // Only outside brackets can anything end the code.
    const bool endsLine = token.startsLine && !goesOn && !isAnyOf(token, {"and", "or", "else"});
    const bool isEnder = !goesOn && !isField && isAnyOf(token, enders);
    if (open.empty() && (endsLine || isEnder || token.is(";") || token.is("}"))) break;
    if (token.text == "#") throw SourceError(token.span, token.detail);

    // A `}` that matches no `{` is the end of the case, and leaves some other bracket open.
    if (isAnyOf(token, {"(", "[", "{"})) open.push_back(token.span);
    if (closes(token) && !open.empty()) {
      if (token.is("}") && sources.text(open.back()) != "{") break;
      open.pop_back();
    }
    goesOn = wantsMore(token);
    isField = token.is(".");
    code.end = token.span.end;
    token = readPythonToken(sources, text, code.end);
  }
  if (!open.empty()) throw SourceError(open.back(), concat("this `", sources.text(open.back()), "` is never closed"));
  warnOfFloorDivision(sources, diagnostics, {text.file, code.end, text.end});
  return code;
}

}  // namespace arche
