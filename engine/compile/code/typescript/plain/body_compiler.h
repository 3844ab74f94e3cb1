// One pass over a body. A `let` has one shape for all its life, and a pass that finds one too narrow widens it and must
// be made again. Any of its functions may throw NotPlain.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>

#include "engine/compile/code/typescript/bindings.h"
#include "engine/compile/code/typescript/plain/conversions.h"
#include "engine/compile/code/waiting.h"

namespace arche::typescript {

// What one pass hands to the next, for each declaration.
struct LocalShape {
  Shape shape;
  Index widenings = 0;
  bool isUnbounded = false;  // the counter of a `for` whose end has no bound
};
using LocalShapes = std::map<const void*, LocalShape>;

// What only the other bodies can show to be plain.
struct Reliance {
  struct Call {
    Index function = kNone;
    bool isAwaited = false;
    Span span;
  };

  std::vector<Call> calls;
  std::optional<Span> waits;
  // The part's variables that it keeps a view of, and those in which it replaces a record or an array. JavaScript would
  // leave such a view with the old contents.
  std::map<Index, Span> viewed;
  std::map<Index, Span> viewedInCalls;  // only while it calls a function
  std::set<Index> replaced;
};

class BodyCompiler {
 public:
  // `replaced` has the globals that some body may change.
  BodyCompiler(Unit& unit, ComponentInfo& component, const BodyContext& context, Emitter& emitter, LocalShapes& shapes,
               const std::set<std::string>& replaced);

  // Says whether the shapes were all wide enough.
  bool compile(const Syntax& body, const Span& opening);
  Reliance& reliance() { return reliance_; }

 private:
  using Kind = Syntax::Kind;
  using Jumps = std::vector<Index>;

  struct Local {
    std::string name;
    const void* declaration = nullptr;  // null for a `const`
    std::optional<JsValue> value;       // nothing before its declaration
  };
  // What `break` and `continue` may leave.
  struct Exitable {
    std::vector<std::string> labels;
    bool isLoop = false;
    bool takesBareBreak = true;
    Jumps breaks;
    Jumps continues;
  };
  // What can be assigned: a local, one of the part's variables, or a field or an element of one.
  struct Reference {
    std::size_t local = kNone;
    JsValue owner;
    std::optional<JsValue> key;
    Value place;
    Text name;
  };

  // statements.cpp
  void statement(const Syntax& node, std::vector<std::string> labels = {});
  void block(std::span<const Syntax> statements);
  void announce(std::span<const Syntax> statements);
  void declare(const Syntax& declarator, bool isConstant, const JsValue& first, Index top);
  void bindLocal(const std::string& name, const void* declaration, const JsValue& first, Index top);
  void ifStatement(const Syntax& node);
  void switchStatement(const Syntax& node, std::vector<std::string> labels);
  void exitStatement(const Syntax& node);
  void returnStatement(const Syntax& node);
  void throwStatement(const Syntax& node);
  Local* findLocal(const std::string& name);
  void storeLocal(std::size_t local, const JsValue& value);
  bool widen(LocalShape& known, const Shape& shape);

  // loops.cpp
  void forLoop(const Syntax& node, std::vector<std::string> labels);
  bool countedLoop(const Syntax& node, std::vector<std::string>& labels);
  void doWhileLoop(const Syntax& node, std::vector<std::string> labels);
  void forOfLoop(const Syntax& node, std::vector<std::string> labels);
  // Emits the body, then `rest` and the jump back to `start`. The jumps that end the loop land after that.
  void loopBody(const Syntax& loop, const Syntax& body, std::vector<std::string> labels, Index start, Jumps ends,
                const std::function<void(Jumps&)>& rest);

  // expressions.cpp
  JsValue value(const Syntax& node, ZeroSign sign = ZeroSign::Matters);
  JsValue evaluate(const Syntax& node, ZeroSign sign);
  void branch(const Syntax& test, bool jumpsWhen, Jumps& jumps);
  JsValue held(const JsValue& value, const Syntax& later);
  JsValue keptAsView(const JsValue& value, bool onlyInCalls = false);
  std::vector<JsValue> valuesOf(std::span<const Syntax> nodes);
  JsValue binary(const Syntax& node, ZeroSign sign);
  JsValue logical(std::string_view op, const JsValue& left, const Values::Maker& right);
  JsValue conditional(const Syntax& node, ZeroSign sign);
  JsValue literal(const Syntax& node);
  JsValue assignment(const Syntax& node, bool isUsed);
  JsValue update(const Syntax& node);
  void effect(const Syntax& node);

  // names.cpp
  JsValue name(const Syntax& node);
  std::optional<Binding> bindingOf(const Syntax& node);
  bool isApi(const Syntax& node, std::string_view name);
  std::string builtInNameOf(const Syntax& node);
  std::optional<std::string> pathInSelf(const Syntax& node);
  const Member* memberOfSelf(const Syntax& node, Member::Kind kind);
  std::optional<JsValue> ofSelf(const Syntax& node);
  std::optional<Expr> pathExpression(const Syntax& node);
  Value placeOfVariable(const std::string& path);
  void takeMessage(const Syntax& body);
  Index typeNamed(const Syntax& node);

  // data.cpp
  JsValue member(const Syntax& node);
  JsValue field(const JsValue& owner, const std::string& name);
  JsValue fieldOfMessage(const JsValue& message, const std::string& name);
  Value isInstance(const JsValue& object, Index type);
  JsValue asOption(const JsValue& message, Index type);
  JsValue element(const JsValue& owner, const JsValue& key);
  Value elementPlace(const JsValue& owner, const JsValue& key);
  JsValue inside(const JsValue& owner, const Value& place, const Text& step);
  std::pair<Value, Value> indexBelow(const JsValue& key, const Value& count);
  JsValue lengthOf(const JsValue& sequence);
  void requireDefined(const JsValue& owner, const std::string& property);
  Reference reference(const Syntax& target, const Syntax& later);
  JsValue read(const Reference& reference);
  void write(const Reference& reference, const JsValue& value);
  void writeInList(const JsValue& list, const JsValue& key, const JsValue& value);
  void storeInPart(const Value& place, Index variable, const Value& value);
  void requireOwnList(const JsValue& list);
  void requireRoom(const JsValue& list, const Value& index);
  JsValue takeFromList(const JsValue& list, Sequences::End end);
  void clearList(const JsValue& list);

  // calls.cpp
  JsValue call(const Syntax& node, bool isAwaited);
  JsValue callFunction(Index function, std::span<const Syntax> arguments, bool isAwaited);
  std::optional<JsValue> callMethod(const Syntax& callee, std::span<const Syntax> arguments);
  JsValue construct(Index type, std::span<const Syntax> arguments);
  JsValue lookUp(Index table, std::span<const Syntax> arguments);
  void log(std::span<const Syntax> arguments);

  // api.cpp
  std::optional<JsValue> callApi(const std::string& name, const Syntax& node);
  std::optional<JsValue> computeApi(const std::string& name, std::span<const JsValue> arguments);
  std::optional<JsValue> onList(const std::string& name, std::span<const JsValue> arguments);
  std::optional<JsValue> onStatistic(const std::string& name, std::span<const Syntax> arguments);
  JsValue draw(random::Distribution distribution, std::span<const JsValue> arguments);
  JsValue integerOf(const JsValue& value);
  std::optional<JsValue> bitsOf(std::span<const JsValue> arguments);
  void assertion(const Syntax& node);
  [[nodiscard]] Operand stream() const;

  // messages.cpp
  struct PortElement {
    Index port = kNone;
    std::optional<Value> element;  // nothing for a whole array of ports
  };
  PortElement portOf(const Syntax& node, std::string_view user);
  Actions::Outlet outletOf(const Syntax& node, std::string_view user);
  void withPayload(const Syntax& node, const std::function<void(const Actions::Payload&)>& use);
  std::optional<JsValue> awaitApi(const std::string& name, std::span<const Syntax> arguments);
  JsValue receive(std::span<const std::span<const Syntax>> arms, const Syntax* timeout, std::string_view user);
  JsValue request(std::span<const Syntax> arguments);
  Value patienceOf(const Syntax* timeout);
  JsValue messageOf(const Value& choice, Operand payload, std::vector<std::pair<Slot, Index>> options, bool mayBeNone);

  [[noreturn]] void refuse(std::string reason) const { values_.refuse(std::move(reason)); }
  [[nodiscard]] const Span& span() const { return values_.span; }
  [[nodiscard]] const Type& typeOf(const JsValue& data) const { return unit_.type(data.type); }

  Unit& unit_;
  ComponentInfo& component_;
  const BodyContext& context_;
  Emitter& emitter_;
  LocalShapes& shapes_;
  const std::set<std::string>& replaced_;
  // The action language's own pieces. They record no effects, since the translator has listed the body's.
  Scope scope_;
  Expressions expressions_;
  Actions actions_;
  Waiting waiting_;
  Values values_;
  Operators operators_;
  Conversions conversions_;

  Span opening_;
  std::vector<Local> locals_;
  std::multimap<std::string, std::size_t> localsByName_;
  std::vector<Exitable> exitables_;
  std::optional<JsValue> message_;
  std::optional<JsValue> portElement_;
  std::vector<std::pair<std::string, JsValue>>* seen_ = nullptr;  // by the `assert` under way
  bool hasWidened_ = false;
  Reliance reliance_;

  // Forgets the locals and the slots of a block as that ends.
  class BlockScope {
   public:
    explicit BlockScope(BodyCompiler& body) : body_(body), locals_(body.locals_.size()), top_(body.emitter_.top()) {}
    BlockScope(const BlockScope&) = delete;
    BlockScope& operator=(const BlockScope&) = delete;
    ~BlockScope();

   private:
    BodyCompiler& body_;
    std::size_t locals_;
    Index top_;
  };
};

}  // namespace arche::typescript
