// What every parser of our own syntax shares: a cursor over tokens, recovery from errors, and expressions.
// All of it throws a SourceError on bad input.
#pragma once

#include <array>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/syntax/diagnostics.h"
#include "engine/syntax/layout.h"
#include "engine/syntax/lexer.h"
#include "engine/syntax/model_tree.h"

namespace arche {

// The words that start an item. A slip is compared with them, and an editor offers them.
constexpr auto kDeclarationKeywords =
    std::to_array<std::string_view>({"import", "const", "enum", "record", "message", "connector", "component", "sensor",
                                     "actuator", "system", "active", "deployment", "simulation", "test-plan", "table"});
constexpr auto kMemberKeywords = std::to_array<std::string_view>(
    {"param",     "var",      "in",     "out",   "port", "fn",     "part",       "states", "quantity", "source",
     "equations", "keyframe", "solver", "plant", "for",  "symbol", "persistent", "stat",   "lock",     "invariant"});
constexpr auto kStateKeywords = std::to_array<std::string_view>(
    {"state", "initial", "parallel", "pseudo", "on-enter", "on-exit", "final", "defer"});
constexpr auto kCaseKeywords = std::to_array<std::string_view>(
    {"at", "within", "from", "whenever", "every", "invariant", "for", "set", "keyframe", "allow"});
constexpr auto kStatementKeywords = std::to_array<std::string_view>(
    {"let",  "if",     "else", "while",    "for",     "loop",   "break",  "send", "reply", "wait",
     "goto", "return", "log",  "continue", "consume", "assert", "select", "recv", "call",  "with"});

// As it stands after an opening fence.
std::optional<Language> languageNamed(std::string_view name);

class Parser {
 public:
  // With a `layout`, it notes there what it reads.
  Parser(const Sources& sources, Diagnostics& diagnostics, Span range, Layout* layout = nullptr);
  // For the inside of a block that `outer` has stepped over.
  Parser(const Parser& outer, Diagnostics& diagnostics, Span range)
      : Parser(outer.sources_, diagnostics, range, outer.layout_) {}
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() = default;

  [[nodiscard]] const Token& peek() const { return token_; }
  [[nodiscard]] Token peekAfter(const Token& token) const { return readToken(sources_, range_, token.span.end); }
  [[nodiscard]] bool atEnd() const { return token_.kind == TokenKind::End; }
  [[nodiscard]] bool at(std::string_view text) const { return token_.is(text); }
  // Keywords are contextual: a word is one only when a name follows.
  [[nodiscard]] bool atKeyword(std::string_view word) const {
    return at(word) && peekAfter(token_).kind == TokenKind::Name;
  }
  // The name at the cursor with any hyphenated rest, such as `on-enter`; empty when there is no name.
  [[nodiscard]] std::string_view peekWord() const;
  // From `first` through the last token taken.
  [[nodiscard]] Span since(const Span& first) const { return {first.file, first.begin, previousEnd_}; }
  [[nodiscard]] const Sources& sources() const { return sources_; }
  [[nodiscard]] const Span& range() const { return range_; }
  [[nodiscard]] Diagnostics& diagnostics() const { return *diagnostics_; }

  Token take();
  void seek(Index offset);
  bool accept(std::string_view text);
  bool acceptKeyword(std::string_view word);
  // Two symbols that touch, such as `--`, which is no token because it means nothing in an expression.
  bool acceptPair(std::string_view pair);
  void expect(std::string_view text, std::string_view purpose = "");
  void expectEnd() const;
  // `what` completes "expected ...".
  Name name(std::string_view what);
  Name word(std::string_view what);
  Name dottedName(std::string_view what);
  std::string optionalTitle();
  void heading(Named& named, std::string_view what);
  [[nodiscard]] SourceError unexpected(std::string_view what, const std::vector<std::string>& keywords = {}) const;

  // Calls `item` until the closing brace, going on at the next line after an error. `separators` may stand between.
  void braces(std::string_view separators, const std::function<void()>& item);
  // The same, until the end of the text.
  void items(std::string_view separators, const std::function<void()>& item);
  // A line break, `;` or the block's end must come next.
  void endLine(std::string_view what) const;
  // Skips brackets whose contents may be in any language, and gives the span inside.
  Span rawBrackets();
  Span rawBlock();
  // Tells the layout that this text is not made of our tokens.
  void noteForeign(Index begin, Index end) const;
  Body body();
  // The language of the first body that is not `arche`, among those since `forgetLanguages`.
  [[nodiscard]] Language firstForeignLanguage() const { return firstForeignLanguage_; }
  void forgetLanguages() { firstForeignLanguage_ = Language::Arche; }
  Properties optionalProperties();
  // `seen` holds the names of those so far. `special` may read a value that is no expression.
  void property(Properties& properties, std::set<std::string>& seen,
                const std::function<std::optional<Expr>(const Name& key)>& special = {});
  // `counter in from..to`
  void loopHead(Name& counter, Expr& from, Expr& to);

  Expr expression();
  // Before a block, where `name {}` is a name and then an empty block.
  Expr headExpression();
  // Where line breaks mean nothing: inside brackets, and in a declaration.
  Expr bracketed();
  // `left = right`, which may go on over lines that start with an operator.
  EquationDecl equation();
  // `name`, `name.field` or `name[i]`, and so on.
  Expr path(std::string_view what);
  // `{ field: value, ... }` as a Record called `name`.
  Expr fields(Name name);
  TypeExpr type();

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

 protected:
  // For a whole file: keeps all that it can of a block that is never closed, and lists in `damage` what it skips.
  void keepDamagedBlocks(Damage& damage) { damage_ = &damage; }
  // Whether a fence or a comment was left open, so that the text at the cursor may be inside it.
  [[nodiscard]] bool isGuessing() const { return diagnostics_ == &untrusted_; }

 private:
  // Line breaks end an expression, except inside brackets.
  struct Mode {
    bool inBrackets = false;
    bool inHead = false;
    // An equation also goes on at an operator that starts a line. One that could start an equation of its own must lie
    // before `equationEnd`.
    bool inEquation = false;
    Index equationEnd = 0;
  };

  // Adds the token at the cursor to one of the layout's sets.
  void noteToken(std::set<Index> Layout::* role) const;
  void takeAsOneWord(Index end);
  // An FMU's variable may be called `body.r[1]`.
  void extendToPath(Name& name);
  // After an error the cursor may have been put at the next token, past some blanks.
  [[nodiscard]] Index endOfText(Index begin, Index end) const;

  // recovery.cpp
  void itemsUntil(bool toBrace, std::string_view separators, const std::function<void()>& item);
  void recover(const SourceError& failure, Index start, bool isInBraces);
  void skipItem(Index fault);
  void noteSkipped(Index start);
  [[nodiscard]] bool atDeclaration() const;
  [[nodiscard]] bool findsClosingBrace() const;
  [[nodiscard]] bool atEndOfOpenBlocks() const { return token_.span.begin == blocksEndAt_; }

  // equation_parser.cpp
  Index findEquationEnd(const Span& first);
  [[nodiscard]] bool atDoubtfulOperator() const;

  // expression_parser.cpp
  Expr binary(int weakest, Mode mode);
  Expr unary(Mode mode);
  Expr postfix(Expr base, Mode mode);
  Expr primary(Mode mode);
  Expr literal();
  void extendToLibrary(Name& word, Mode mode);
  Expr named(Mode mode);
  Expr conditional(Mode mode);
  Expr call(Expr callee);
  void list(Expr& owner, std::string_view closer);
  [[nodiscard]] bool atRecordLiteral(Mode mode) const;
  [[nodiscard]] bool continues(Mode mode) const { return mode.inBrackets || !token_.startsLine; }
  [[nodiscard]] bool continuesAtOperator(Mode mode) const {
    return continues(mode) || (mode.inEquation && (token_.span.begin < mode.equationEnd || !atDoubtfulOperator()));
  }

  const Sources& sources_;
  Diagnostics* diagnostics_;
  Span range_;
  Token token_;
  Index previousEnd_;
  Index nesting_ = 0;
  Language firstForeignLanguage_ = Language::Arche;
  Damage* damage_ = nullptr;
  Layout* layout_;
  Index blocksEndAt_ = kNone;  // where every open block is taken to end, for want of its `}`
  Diagnostics untrusted_;      // takes the errors that are not to be shown
};

// Entry points. Those that give a tree go on after an error, so look at the diagnostics before using it.
// This fills `tree` from the file `tree.file`, so that what was read is kept even if the parser gives up.
void parseFile(const Sources& sources, Diagnostics& diagnostics, FileTree& tree);
ComponentDecl parseComponent(Parser& parser, ComponentKind kind);
// From its name on.
FunctionDecl parseFunction(Parser& parser);
void parseEquations(Parser& parser, std::vector<EquationDecl>& equations);
StateDecl parseMachine(Parser& parser);
DeploymentDecl parseDeployment(Parser& parser);
bool atPlatformBlock(const Parser& parser);
PlatformDecl parsePlatformBlock(Parser& parser);
PlantDecl parsePlant(Parser& parser);
TestPlanDecl parseTestPlan(Parser& parser);
LineDecl parseInvariant(Parser& parser);
// `isModels` says whether the model has a name of its own, which then hides a keyword where both would fit.
Block parseActions(const Sources& sources, Diagnostics& diagnostics, Span code,
                   const std::function<bool(const Name&)>& isModels = {});
Expr parseExpression(const Sources& sources, Diagnostics& diagnostics, Span code);

}  // namespace arche
