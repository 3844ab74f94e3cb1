// The Python statements that are not simulated. They are read all the same, to tell them from syntax errors.
#include <utility>

#include "engine/base/text.h"
#include "engine/syntax/python/parser.h"

namespace arche::python {

bool Parser::otherSimpleStatement() {
  const Token& first = peek();
  if (at("import") || at("from")) {
    importStatement();
    return true;
  }
  if (accept("global") || accept("nonlocal")) {
    do {
      name();
    } while (accept(","));
  } else if (accept("del")) {
    requireTarget(expressionList());
  } else if (accept("assert")) {
    expression();
    if (accept(",")) expression();
  } else if (accept("raise")) {
    if (!atStatementEnd()) expression();
    if (accept("from")) expression();
  } else if (at("type") && peek(1).kind == TokenKind::Name) {
    next_ += 2;
    typeParameters();
    expect("=");
    expression();
  } else {
    return false;
  }
  outside(first.span, concat('`', first.text, '`'));
  return true;
}

void Parser::importStatement() {
  const Span start = peek().span;
  const bool isMath = peek(1).is("math");
  const auto module = [this] {
    do {
      name();
    } while (accept("."));
  };
  const auto imported = [&] {
    module();
    if (accept("as")) name();
  };
  const bool isFrom = accept("from");
  bool isRelative = false;
  while (isFrom && (accept(".") || accept("..."))) isRelative = true;
  if (isFrom && !(isRelative && at("import"))) module();
  expect("import");
  if (isFrom && accept("(")) {
    commaList(")", imported);
  } else if (!isFrom || !accept("*")) {
    do {
      imported();
    } while (accept(","));
  }
  outside(since(start), isMath ? "an `import`; `math` is there without one" : "an `import`");
}

bool Parser::otherCompoundStatement() {
  const Token& first = peek();
  std::string construct = concat('`', first.text, '`');
  const bool isAsync = accept("async");
  if (isAsync) construct = concat("`async ", peek().text, '`');
  if (at("with")) {
    withStatement();
  } else if (at("def") || (!isAsync && (at("class") || at("@")))) {
    if (!isAsync) construct = at("@") ? "a decorator" : concat("a ", construct);
    definition();
  } else if (isAsync) {
    if (!at("for")) throw unexpected("`def`, `for` or `with`");
    loop();
  } else if (at("try")) {
    tryStatement();
  } else if (atMatch()) {
    matchStatement();
  } else {
    return false;
  }
  outside(first.span, construct);
  return true;
}

void Parser::tryStatement() {
  take();
  block();
  if (!at("except") && !at("finally")) throw unexpected("`except` or `finally`");
  while (accept("except")) {
    accept("*");
    if (!at(":")) expression();
    if (accept("as")) name();
    block();
  }
  if (accept("else")) block();
  if (accept("finally")) block();
}

void Parser::withStatement() {
  take();
  const auto item = [this] {
    starredOrNamed();
    if (accept("as")) target();
  };
  // Only an `as` directly inside them tells the brackets of a list of items from those of an expression.
  bool isBracketed = false;
  for (std::size_t ahead = 1, depth = at("(") ? 1 : 0; depth > 0 && !isBracketed; ++ahead) {
    if (peek(ahead).is("(")) ++depth;
    if (peek(ahead).is(")")) --depth;
    isBracketed = peek(ahead).is("as");
  }
  if (isBracketed) {
    take();
    commaList(")", item);
  } else {
    do {
      item();
    } while (accept(","));
  }
  block();
}

void Parser::definition() {
  while (accept("@")) {
    starredOrNamed();
    if (!accept(TokenKind::Newline)) throw unexpected("the end of the line");
  }
  const bool isClass = accept("class");
  if (!isClass) {
    accept("async");
    expect("def");
  }
  name();
  typeParameters();
  if (!isClass) {
    expect("(");
    parameters(")");
    if (accept("->")) expression();
  } else if (Expr bases{.span = peek().span}; accept("(")) {
    arguments(bases);
  }
  const Index outerLoops = std::exchange(loops_, 0);
  block();
  loops_ = outerLoops;
}

void Parser::typeParameters() {
  if (accept("[")) parameters("]");
}

// `match` is also a name, but no other statement that starts with a name ends its line with a colon.
bool Parser::atMatch() const {
  if (!at("match")) return false;
  std::size_t last = 1;
  while (peek(last + 1).kind != TokenKind::Newline && peek(last).kind > TokenKind::Newline) ++last;
  return last > 1 && peek(last).is(":");
}

void Parser::matchStatement() {
  const Nested nested(*this);
  take();
  expressionList();
  expect(":");
  if (!accept(TokenKind::Newline) || !accept(TokenKind::Indent)) throw unexpected("an indented `case`");
  while (!accept(TokenKind::Dedent)) {
    expect("case");
    do {
      pattern();
    } while (accept(",") && !at(":") && !at("if"));
    if (accept("if")) starredOrNamed();
    block();
  }
}

void Parser::pattern() {
  const Nested nested(*this);
  do {
    closedPattern();
  } while (accept("|"));
  if (accept("as")) name();
}

void Parser::closedPattern() {
  const auto entry = [this] {
    if (peek(1).is("=")) next_ += 2;
    pattern();
  };
  const auto pair = [this] {
    const bool isRest = accept("**");
    closedPattern();
    if (!isRest) expect(":");
    if (!isRest) pattern();
  };
  if (accept("(")) return commaList(")", [this] { pattern(); });
  if (accept("[")) return commaList("]", [this] { pattern(); });
  if (accept("{")) {
    const Nested nested(*this);
    return commaList("}", pair);
  }
  if (accept("*") || at(TokenKind::Name)) {
    do {
      name();
    } while (accept("."));
    if (accept("(")) commaList(")", entry);
  } else if (at(TokenKind::String)) {
    strings();
  } else {
    accept("-");
    constant();
    if (accept("+") || accept("-")) constant();
  }
}

}  // namespace arche::python
