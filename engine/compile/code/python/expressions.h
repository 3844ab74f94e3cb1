// Compiles Python's expressions. Names, fields, elements and records are looked up as in the action language.
#pragma once

#include "engine/compile/code/expressions.h"
#include "engine/compile/code/python/locals.h"
#include "engine/compile/code/python/operators.h"

namespace arche::python {

class Expressions final : public arche::Expressions {
 public:
  Expressions(Unit& unit, Emitter& emitter, Scope& scope, Locals& locals)
      : arche::Expressions(unit, emitter, scope), operators_(unit, emitter), locals_(locals) {}

  // expressions.cpp
  Dynamic evaluate(const Expr& expr);
  // The same, but an integer may still be a long.
  Dynamic unnarrowed(const Expr& expr, Reach reach);
  // For the owner of a field or an element.
  Value value(const Expr& expr, Index hint) override;
  Value valueAs(const Expr& expr, Index type) override;
  // Keeps a value from being changed by any function that `later` calls.
  Dynamic held(const Dynamic& kept, const Expr& later);
  // Adds to `jumps` those that are taken when the truth of the expression is `when`.
  void branch(const Expr& expr, bool when, std::vector<Index>& jumps);
  Operators& operators() { return operators_; }

  // calls.cpp
  // Whether the call is of a `fn` of the model's. The result of one that returns nothing has no type.
  [[nodiscard]] bool isOwnCall(const Expr& call) const { return functionCalled(call).has_value(); }
  Value ownCall(const Expr& call);
  void requirePositional(const Expr& call, std::size_t fewest, std::size_t most) const;

  // formats.cpp: these give a format's number, and where its values are.
  std::pair<Index, Operand> printed(const Expr& call);

 private:
  // expressions.cpp
  Value indexValue(const Expr& expr, Index length) override;
  Dynamic named(const Expr& expr);
  Value field(const Expr& expr);
  [[nodiscard]] bool hasMeaning(const Name& name) const;
  Dynamic onOperands(Operator op, const Expr& expr, Reach reach);
  Dynamic andOr(const Expr& expr);
  Value chain(const Expr& expr);

  // calls.cpp
  // It holds kNone for a function whose heading has an error.
  [[nodiscard]] std::optional<Index> functionCalled(const Expr& call) const;
  [[nodiscard]] Index recordCalled(const Expr& call) const;
  Value tableAt(const Expr& call, Index table);
  Dynamic anyCall(const Expr& call, Reach reach);
  Value construct(const Expr& call, Index type);
  std::vector<Dynamic> evaluateArguments(const Expr& call, std::size_t fewest, std::size_t most);
  Dynamic pick(const Expr& call);
  Dynamic rounded(const Expr& call, Op op, Reach reach);
  Value convertible(const Expr& call, Value argument);
  Dynamic truncated(const Expr& call, Reach reach);
  Dynamic ofOneNumber(const Expr& call, std::string_view name);
  Value ofFloats(const Expr& call, const MathsFunction& function);
  Dynamic fromMath(const Expr& call, std::string_view name, Reach reach);
  [[noreturn]] void refuseCall(const Expr& call) const;

  // formats.cpp
  struct Layout {
    Format format;
    Index first = 0;
  };
  Layout beginLayout();
  void addPrinted(Layout& layout, const Expr& expr);
  void addValue(Layout& layout, Dynamic shown, const std::string& spec, const Span& span);
  Dynamic converted(const Expr& styled);
  std::pair<Index, Operand> finishLayout(Layout& layout);
  Value stringOf(Layout& layout, const Span& span);

  Operators operators_;
  Locals& locals_;
};

}  // namespace arche::python
