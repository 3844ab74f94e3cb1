// Compiles expressions. Whatever is constant is worked out at once, so the same code also evaluates a model's
// constants and properties.
#pragma once

#include <optional>
#include <vector>

#include "engine/base/random.h"
#include "engine/compile/code/builtins.h"
#include "engine/compile/code/scope.h"
#include "engine/compile/code/sequences.h"
#include "engine/compile/code/typing_rules.h"

namespace arche {

class Expressions {
 public:
  Expressions(Unit& unit, Emitter& emitter, Scope& scope)
      : unit_(unit), emitter_(emitter), scope_(scope), typing_(unit, emitter), sequences_(unit, emitter) {}
  Expressions(const Expressions&) = delete;
  Expressions& operator=(const Expressions&) = delete;
  virtual ~Expressions() = default;

  // `hint` is the type that is wanted, which gives a bare `[1, 2]`, `{ x: 1 }` or `Idle` its meaning.
  virtual Value value(const Expr& expr, Index hint = kNone);
  virtual Value valueAs(const Expr& expr, Index type);
  // Throws unless it can be stored to.
  Value place(const Expr& expr);
  // Its result has no type when the function returns nothing.
  Value call(const Expr& expr);
  // Fills in the fields that a Record expression gives; the rest are zero.
  Value record(const Expr& expr, Index type);
  // Lays out a Format's values, and gives its number and where they are.
  std::pair<Index, Operand> format(const Expr& expr);
  // An index that is checked to be below `length`.
  Value checkedIndex(const Expr& expr, Index length);
  // Keeps a value from being changed by any function that `later` calls.
  Value heldAcross(const Value& held, const Expr& later);

  // A call is these two, with the arguments stored at `parameter(frame, ...)` between them.
  Operand beginCall(Index function, const Span& span);
  Value finishCall(Index function, Operand frame, const Span& span);
  static Value parameter(Operand frame, const Field& field) {
    return Value::located(field.type, shifted(frame, field.offset));
  }

  void noteEffect(Effect effect, const Span& span);
  TypingRules& typing() { return typing_; }
  Sequences& sequences() { return sequences_; }

  // `can.ACK`, when the expression names something in a library.
  [[nodiscard]] std::optional<Name> libraryName(const Expr& expr) const;
  // The member of this kind that `name` or `self.name` means, or kNone.
  [[nodiscard]] Index memberNamed(const Expr& expr, Member::Kind kind) const;
  // Whether the name is `msg`, with no other meaning.
  [[nodiscard]] bool isTrigger(const Expr& expr) const;
  void observe(Index statistic, const Expr& observed);

  // Hears of each value as it is worked out, for an `assert`.
  std::function<void(const Expr&, const Value&)> witness;

 protected:
  // Python has the same names, fields and elements, and its own rules for the values between them.
  Value compile(const Expr& expr, Index hint);
  virtual Value indexValue(const Expr& expr, const Value& length);
  Value fieldIn(const Value& whole, const Name& field);
  Value elementOf(const Value& sequence, const Expr& element);
  [[nodiscard]] bool isBareField(const Name& name) const;
  [[nodiscard]] Unit& unit() const { return unit_; }
  [[nodiscard]] Emitter& emitter() const { return emitter_; }
  [[nodiscard]] Scope& scope() const { return scope_; }
  void requireSpecFits(const std::string& spec, const Value& shown, const Span& span) const;
  Value length(const Value& argument, const Span& span);
  Value fromRun(const Expr& call);
  Value draw(const Expr& call, random::Distribution distribution, const Value& first, const Value& second);
  // `observe`, and `clear` of a statistic. Says whether the call is one of them.
  bool useStatistic(const Expr& call);
  // What a statistic takes for the expression: a number, or a duration.
  virtual Value observable(const Expr& expr);
  std::optional<Value> figure(const Expr& expr);
  Value signOf(const Value& number, const Span& span);
  // The coordinates are floats.
  Value readTable(Index table, const std::vector<Value>& coordinates, const Span& span);

 private:
  // expressions.cpp
  Value callFunction(const Expr& expr, Index function);
  Value callTable(const Expr& expr, Index table);
  Value element(const Expr& expr);
  Value unary(const Expr& expr);
  Value binary(const Expr& expr);
  Value logical(const Expr& expr);
  Value conditional(const Expr& expr, Index hint);
  Value recordLiteral(const Expr& expr, Index hint);
  Value arrayLiteral(const Expr& expr, Index hint);
  struct Piece {
    const Expr* expr;
    Index type;
    Index offset;
  };
  Value listLiteral(const Expr& expr, Index type);
  Value assemble(Index type, const std::vector<Piece>& pieces, const Span& span);
  Index typeOf(const Expr& expr, Index hint);

  // lookup.cpp
  Value name(const Name& name, Index hint);
  Value member(const Expr& expr);
  [[nodiscard]] bool isUnclaimed(const Expr& expr, std::string_view word) const;
  std::optional<Value> ownVariable(const Name& name);
  [[nodiscard]] std::vector<Index> messagesWith(std::string_view field, const std::vector<Index>& among) const;
  std::optional<Value> variableOrConstant(const Name& name);
  Value messageField(const Name& field, bool isBare = false);
  Value anyMessageField(const Name& field, const std::vector<Index>& carriers, bool isBare);
  std::optional<Value> actuatorOutput(const Expr& expr);
  [[nodiscard]] SourceError unknownName(const Name& name, bool onlyOwn) const;

  // builtins.cpp
  [[nodiscard]] SourceError unknownFunction(const Expr& call) const;
  Value builtIn(const Expr& call);
  Value extreme(const Expr& call);
  Value onList(const Expr& call);

  Value secondsOf(const Value& duration, const Span& span);
  Value ofOneValue(const Expr& call, const Value& argument);
  std::vector<Value> arguments(const Expr& call, std::size_t fewest, std::size_t most);
  // run_builtins.cpp
  Value drawn(const Expr& call, random::Distribution distribution);
  Operand stream(const Expr& call);

  Unit& unit_;
  Emitter& emitter_;
  Scope& scope_;
  TypingRules typing_;
  Sequences sequences_;
  bool onlyTypes_ = false;
};

// Empty for a variable that can be stored to.
std::string_view whyReadOnly(const ComponentInfo& component, const Variable& variable, Index index);
// Adds the cure to a reason whose cure depends on the component.
std::string explainReadOnly(const Unit& unit, const ComponentInfo& component, std::string_view why);

}  // namespace arche
