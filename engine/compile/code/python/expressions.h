// Compiles Python's expressions. Names, fields, elements and records are looked up as in the action language.
#pragma once

#include <functional>
#include <set>

#include "engine/compile/code/expressions.h"
#include "engine/compile/code/python/locals.h"
#include "engine/compile/code/python/operators.h"
#include "engine/compile/code/waiting.h"

namespace arche::python {

// A value, or a tuple whose parts are still apart. So `a, b = b, a` and `enumerate` make no tuple.
struct Item {
  Item() = default;
  Item(Dynamic only) : value(std::move(only)) {}  // NOLINT(google-explicit-constructor): every Dynamic is one

  Dynamic value;  // it has no cases when this is a tuple
  std::vector<Item> parts;

  [[nodiscard]] bool isTuple() const { return value.cases.empty(); }
};

// What a `for` goes through. Both functions emit code.
struct Iterable {
  std::function<Value()> count;
  std::function<Item(const Value& index)> at;
  std::uint64_t most = 0;  // 0 when that is not known
};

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
  // Only a body has these.
  Actions* actions = nullptr;
  Waiting* waiting = nullptr;
  std::vector<Diagnostic> warnings;

  // targets.cpp
  void assignTo(const Expr& target, const Item& item, const Span& source);
  void writeLocal(const Name& name, const Dynamic& value);
  void remove(const Expr& target);
  // Notes that the local will hold a copy of what the expression names, where Python would share one object.
  void noteCopy(const Name& local, const Dynamic& value, const Expr* source);
  // The place of a target. A list in a local first widens to what `wider` makes of the target's type.
  using Widening = std::function<Index(Index type)>;
  Value placeToChange(const Expr& target, const Widening& wider = {});
  void store(const Expr& target, const Value& place, const Dynamic& value, const Span& span);
  // Has a local's list hold the value, which has been stored in the target, from the next pass on.
  void widenFor(const Expr& target, const Dynamic& value);

  // iteration.cpp
  Item item(const Expr& expr);
  // With `mustCopy`, a list is gone through as it is now.
  Iterable iterable(const Expr& expr, bool mustCopy = false);
  // `body` gives the jumps that go on to the next item.
  void loop(const Iterable& items, const Span& span, const std::function<std::vector<Index>(const Item&)>& body);

  // methods.cpp: the result of one that returns nothing has no cases.
  Dynamic method(const Expr& call);
  // `push`, `pop`, `clear` and `observe`, when they are the built-ins.
  [[nodiscard]] bool isStatementCall(const Expr& call) const;
  Dynamic statementCall(const Expr& call);
  void extend(const Expr& target, const Expr& added);

  // patterns.cpp: adds to `misses` the jumps that are taken unless the subject fits.
  void match(const Expr& pattern, const Item& subject, std::vector<Index>& misses);

  // waits.cpp
  // A message's name alone, or a value that may be one of several messages.
  Dynamic message(const Expr& written);

  // calls.cpp
  // Whether the call is of a `fn` of the model's. The result of one that returns nothing has no type.
  [[nodiscard]] bool isOwnCall(const Expr& call) const { return functionCalled(call).has_value(); }
  Value ownCall(const Expr& call);
  void requirePositional(const Expr& call, std::size_t fewest, std::size_t most) const;

  // formats.cpp: the first gives a format's number, and where its values are.
  std::pair<Index, Operand> printed(const Expr& call);
  Value textOf(const Dynamic& value, const std::string& spec, const Span& span);

 private:
  // expressions.cpp
  Dynamic anyValue(const Expr& expr, Reach reach);
  Value indexValue(const Expr& expr, const Value& length) override;
  Value observable(const Expr& expr) override;
  [[nodiscard]] const Dynamic* findBound(const std::string& name) const;
  [[nodiscard]] bool isLocal(const std::string& name) const { return findBound(name) != nullptr || locals_.has(name); }
  Dynamic none() { return Value::scalar(unit().noneType(), 0); }
  Dynamic trigger(const Span& span);
  Dynamic fieldOf(const Dynamic& owner, const Name& field);
  Dynamic either(const Expr& expr, Reach reach);
  Value compared(Operator op, const Dynamic& left, const Expr& written, Dynamic& right, const Name& symbol);
  Dynamic named(const Expr& expr);
  Dynamic field(const Expr& expr);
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

  Dynamic drawn(const Expr& call, random::Distribution distribution);

  // targets.cpp
  void unpack(const Expr& targets, const Item& item, const std::function<void(const Expr&, const Item&)>& take);
  std::vector<Item> partsOf(const Item& item, const Expr& targets, std::vector<Index>* misses);
  [[nodiscard]] const Name* localAtRoot(const Expr& target) const;
  Index widenedAlong(Index type, std::span<const Expr* const> steps, const Widening& widen, const Span& span);
  void widen(const Expr& target, const Widening& wider);
  void warnIfShared(const Expr& changed);
  void assignSlice(const Expr& slice, const std::optional<Value>& source);

  // iteration.cpp
  using Visit = std::function<void(const Item&)>;
  Dynamic packed(const Item& item, const Span& span);
  Iterable range(const Expr& call);
  Iterable zipped(const Expr& call, bool mustCopy);
  // These give the most items that there can be, or 0 when that is not known.
  std::uint64_t forEachItem(const Expr& expr, const Visit& visit);
  std::uint64_t forEachTurn(std::span<const Expr> clauses, const std::function<void()>& turn);
  void bind(const Expr& target, const Item& item);
  // The type of list that holds the items.
  Index survey(const Expr& expr, Index element = kNone);
  Value collect(const Expr& expr, Index element = kNone);
  Value listLiteral(const Expr& expr);
  Value bytesLiteral(const Expr& expr);
  Value subscript(const Expr& expr);
  struct SliceBounds {
    std::optional<Value> first;
    std::optional<Value> end;
    Slot step = 1;
  };
  SliceBounds boundsOf(const Expr& slice);
  Value slice(const Expr& expr);
  Value contains(const Dynamic& wanted, const Expr& collection, const Name& symbol);

  // collection_calls.cpp: nothing when the call is of none of them.
  std::optional<Dynamic> collectionCall(const Expr& call, Reach reach);
  // The argument at `position` or with this keyword, or null.
  static const Expr* argument(const Expr& call, std::size_t position, std::string_view keyword);
  static void requireArguments(const Expr& call, std::size_t fewest, std::initializer_list<std::string_view> keywords);
  bool flag(const Expr* written);
  Value summed(const Expr& call);
  Value anyOrAll(const Expr& call);
  Dynamic extremeOf(const Expr& call);
  Value bytesOf(const Expr& call);

  Value toBytes(const Expr& call);
  Dynamic fromBytes(const Expr& call, Reach reach);
  bool isBigEndian(const Expr* order);

  // methods.cpp
  Value listToChange(const Expr& receiver, const Name& method, const Widening& widen = {});
  Widening toGrow(const Dynamic& element, const Span& span);
  Value elementToAdd(const Expr& receiver, const Dynamic& value, Index element, const Span& span);
  void append(const Expr& receiver, const Expr& added, const Expr* position, const Name& method);
  Value popped(const Expr& receiver, const Value& position, const Name& method);
  Dynamic search(const Expr& call);
  Value joinedText(const Expr& call);

  // patterns.cpp
  Value isInstance(const Dynamic& value, const Expr& written);
  void matchFields(const Expr& pattern, const Dynamic& subject, std::vector<Index>& misses);

  // waits.cpp: nothing when the call is of none of them.
  std::optional<Dynamic> waited(const Expr& call);
  [[nodiscard]] Name messageName(const Expr& written) const;
  Value patienceOf(const Expr* timeout) const;
  Dynamic outcome(const Waiting::Taken& taken, std::span<const Index> messages, bool isByArm, bool mayTimeOut,
                  const Span& span);
  Dynamic selected(const Expr& call);
  Dynamic requested(const Expr& call);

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
  std::vector<std::pair<std::string, Dynamic>> bound_;  // by the comprehensions under way
  Index surveys_ = 0;
  std::set<std::string> copies_;     // locals that hold a record or a list taken from somewhere else
  std::set<std::string> originals_;  // the paths of such lists
};

}  // namespace arche::python
