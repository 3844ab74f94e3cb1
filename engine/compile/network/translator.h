// Turns one part's equations, from their trees, into nodes of the graph. Params become constants, loops are unrolled
// and functions are written out in place.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/compile/network/switches.h"

namespace arche {

class Translator {
 public:
  // With no assembly there is no part yet, and the equations are only checked.
  Translator(Unit& unit, ComponentInfo& info, Assembly* assembly, Index part, Equations& equations, bool isInitial);

  void add(const EquationDecl& equation);

 private:
  // A parameter or a local of the function that is being written out.
  struct Local {
    std::string name;
    Node value = kNone;
    bool isInteger = false;
  };

  struct Call {
    const FunctionDecl* function = nullptr;
    const Call* caller = nullptr;
    std::vector<Local> locals;
    Node hasReturned = Graph::kZero;
    Node result = kNone;
  };

  // translator.cpp
  Node value(const Expr& expr);
  Node translate(const Expr& expr);
  Node truth(const Expr& expr);
  Node constant(const Expr& expr);
  Node numberNode(Index type, Slot slot);
  void requireScalar(Index type, const Span& span) const;
  Node binary(const Expr& expr);
  // `make` translates what counts only while `condition` holds.
  void inArm(Node condition, const std::function<void()>& make);
  Node conditional(const Expr& expr);
  void forEachTurn(const Name& counter, const Expr& first, const Expr& end, const std::function<void()>& turn);
  void countTurn(const Span& span);
  Switches switchesAt(const Span& span) { return {equations_, part_, span, isTaken_}; }
  Node placeholder();

  // translator_calls.cpp
  Node call(const Expr& expr);
  std::vector<Node> arguments(const Expr& expr, std::size_t count);
  Node derivative(const Expr& expr);
  Node delayed(const Expr& expr);
  Node extreme(const Expr& expr);
  Node maths(const Expr& expr);
  Node withinDomain(Formula formula, Node x, Node exponent);
  [[nodiscard]] SourceError notCallable(const Name& name) const;

  // translator_functions.cpp
  Node writeOut(const FunctionDecl& function, const Expr& call);
  void run(const Block& block);
  void runStatement(const Statement& statement);
  void runIf(const Statement& statement, std::size_t arm);
  Local* findLocal(const Expr& expr);
  bool isInteger(const Expr& expr);
  Node stored(Node value, bool isInteger, const Expr& source);

  // translator_names.cpp
  // With `isWhole`, an array gives the sum of its elements.
  Node named(const Expr& expr, bool isWhole = false);
  Node variable(Index part, ComponentInfo& owner, Index index, std::span<const Expr* const> rest, const Span& span,
                bool isWhole);
  Node number(Index part, const ComponentInfo& owner, Index index, Index slot, Index type, const std::string& suffix);
  Node output(Index part, const ComponentInfo& owner, Index portIndex, std::span<const Expr* const> rest,
              const Span& span);
  std::string suffixOf(std::span<const Expr* const> steps);

  Unit& unit_;
  ComponentInfo& info_;
  Assembly* assembly_;
  Index part_;
  Equations& equations_;
  Graph& graph_;
  Constants constants_;
  bool isInitial_;

  // Of the expression at hand.
  Node isTaken_ = Graph::kOne;  // whether the arms that it stands in count
  bool isUnderDer_ = false;
  bool isUnderRoot_ = false;  // or under anything else that has no value below 0
  Call* call_ = nullptr;
};

// Gives a variable another value for as long as it lives.
template <typename Value>
class Temporarily {
 public:
  Temporarily(Value& variable, Value value) : variable_(variable), before_(std::exchange(variable, value)) {}
  Temporarily(const Temporarily&) = delete;
  Temporarily& operator=(const Temporarily&) = delete;
  ~Temporarily() { variable_ = before_; }

 private:
  Value& variable_;
  Value before_;
};

}  // namespace arche
