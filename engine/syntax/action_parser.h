// The statements of the action language. No word is reserved, so a statement is told from an assignment by looking one
// token ahead.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "engine/syntax/parser.h"

namespace arche {

class ActionParser : Parser {
 public:
  ActionParser(const Sources& sources, Diagnostics& diagnostics, Span code,
               const std::function<bool(const Name&)>& isModels)
      : Parser(sources, diagnostics, code), isModels_(isModels) {}

  Block parse();

 private:
  // action_parser.cpp
  Block block();
  void statementInto(Block& statements);
  [[nodiscard]] bool atAssignmentTarget() const;
  [[nodiscard]] bool atLineEnd() const { return peek().startsLine || atEnd() || at(";") || at("}"); }
  [[nodiscard]] bool isHidden(const Token& keyword) const;
  [[nodiscard]] bool atKeywordBeforeValue(std::string_view keyword) const;
  StatementKind keywordStatement(Statement& statement);
  bool atCallOfConsume();
  static StatementKind withValue(Statement& statement, Expr value, StatementKind kind);
  Expr valueOnThisLine(std::string_view what);
  Name localName(std::string_view what);
  StatementKind let(Statement& statement);
  StatementKind ifChain(Statement& statement);
  Block elseBlock();
  StatementKind forLoop(Statement& statement);
  StatementKind assertion(Statement& statement);
  StatementKind assignmentOrCall(Statement& statement);
  [[nodiscard]] SourceError notAStatement(const Token& first, const Expr& value) const;
  Expr message();
  Expr format(Expr logged);
  Expr formatField(const Span& inside);

  // waiting_parser.cpp
  [[nodiscard]] bool atReceiving() const;
  [[nodiscard]] bool atTimedReceiving() const;
  Expr receiving();
  Expr arrivalAt(Span start);
  Expr valueOrReceiving();
  void readTimeout(Statement& statement);
  StatementKind timedReceiving(Statement& statement);
  StatementKind whileReceiving(Statement& statement);
  StatementKind select(Statement& statement);
  StatementKind waitUntil(Statement& statement);
  StatementKind with(Statement& statement);

  const std::function<bool(const Name&)>& isModels_;
  std::set<std::string, std::less<>> locals_;  // all so far
};

}  // namespace arche
