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
  if (at("def") || (!isAsync && (at("class") || at("@")))) {
    if (!isAsync) construct = at("@") ? "a decorator" : concat("a ", construct);
    definition();
  } else if (isAsync) {
    if (!at("for")) throw unexpected("`def`, `for` or `with`");
    loop();
  } else if (at("try")) {
    tryStatement();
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

}  // namespace arche::python
