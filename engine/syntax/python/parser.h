// A recursive-descent parser of Python 3.12. What the subset has becomes a tree; the rest is only checked.
#pragma once

#include <functional>

#include "engine/syntax/diagnostics.h"
#include "engine/syntax/python/tokens.h"

namespace arche::python {

class Parser {
 public:
  Parser(const Sources& sources, const Span& range, PythonText text, Index nesting = 0)
      : sources_(sources), tokens_(tokenize(sources, range, text)), nesting_(nesting) {}

  PythonBody wholeBody();
  PythonExpression wholeExpression();

 private:
  // Counts one level of nesting for as long as it lives.
  class Nested {
   public:
    explicit Nested(Parser& parser);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --parser_.nesting_; }

   private:
    Parser& parser_;
  };

  // parser.cpp: the cursor.
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  [[nodiscard]] bool at(std::string_view text) const { return peek().is(text); }
  [[nodiscard]] bool at(TokenKind kind) const { return peek().kind == kind; }
  bool accept(std::string_view text);
  bool accept(TokenKind kind);
  void expect(std::string_view text);
  Name name();
  [[nodiscard]] Span since(const Span& first) const;
  [[nodiscard]] SourceError unexpected(std::string_view what) const;
  // Reads `item, item,` and the closer after them.
  void commaList(std::string_view closer, const std::function<void()>& item);
  // Notes a construct outside the subset, and gives a tree to stand for it.
  Expr outside(const Span& span, std::string_view construct);
  Expr node(ExprKind kind, const Span& start, std::vector<Expr> operands) const;

  // expressions.cpp
  [[nodiscard]] bool atExpression() const;
  Expr expressionList();
  Expr assignedValue();
  Expr listOf(Expr (Parser::*item)());
  Expr starredOrNamed();
  Expr expression();
  Expr lambda();
  Expr disjunction() { return logical(Operator::Or); }
  Expr logical(Operator op);
  Expr inversion();
  Expr comparison();
  Expr arithmetic(int loosest = 0);
  Expr factor();
  Expr target();
  void requireTarget(const Expr& written) const;
  void parameters(std::string_view closer);

  // atoms.cpp
  Expr primary();
  Expr call(const Expr& callee);
  void arguments(Expr& called);
  Expr subscript(Expr owner);
  Expr atom();
  Expr constant();
  Expr strings();
  Expr stringField(const StringField& field);
  Expr sequence(std::string_view closer);
  Expr dictionaryOrSet();
  // Reads the clauses after an element, if there are any, and makes a Comprehension of it.
  bool comprehension(Expr& element);

  // statements.cpp
  void statement(Block& into);
  void simpleLine(Block& into);
  void simpleStatement(Block& into);
  [[nodiscard]] bool atStatementEnd(std::size_t ahead = 0) const;
  bool skipDocstring();
  void assignmentOrExpression(Block& into);
  Block block();
  Statement ifChain();
  Statement loop();
  Statement assertion();
  Statement deletion();
  Statement with();

  // unsimulated_statements.cpp: these say whether one was there.
  bool otherSimpleStatement();
  bool otherCompoundStatement();
  void importStatement();
  void tryStatement();

  void definition();
  void typeParameters();

  // patterns.cpp
  [[nodiscard]] bool atMatch() const;
  Statement match();
  Expr pattern();
  Expr closedPattern();
  Expr namedPattern();

  const Sources& sources_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  Index nesting_;
  Index loops_ = 0;
  std::optional<Unsupported> unsupported_;
};

// The binary operator with this symbol, among those that also have an `op=` form.
std::optional<Operator> arithmeticOperator(std::string_view symbol);

}  // namespace arche::python
