// What a `for` goes through, and the expressions that make or read a collection: literals, comprehensions, subscripts,
// slices and `in`. Nothing is made that need not be: `range`, `zip` and generators become loops.
#include <algorithm>
#include <utility>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/compile/code/python/expressions.h"

namespace arche::python {
namespace {

bool hasStar(const Expr& expr) { return std::ranges::count(expr.operands, ExprKind::Starred, &Expr::kind) > 0; }

bool isConstant(const Value& value, Slot number) { return value.isConstant && value.slots[0] == number; }

Item tupleItem(std::vector<Item> parts) {
  Item tuple;
  tuple.parts = std::move(parts);
  return tuple;
}

// More than any list holds, and small enough to multiply.
std::uint64_t capped(std::uint64_t count) { return std::min<std::uint64_t>(count, limits::kValueSlots); }

}  // namespace

Item Expressions::item(const Expr& expr) {
  if (expr.kind != ExprKind::Tuple) return evaluate(expr);
  if (hasStar(expr)) return Dynamic(listLiteral(expr));
  std::vector<Item> parts;
  for (const Expr& operand : expr.operands) {
    Item& part = parts.emplace_back(item(operand));
    if (!part.isTuple()) part.value = copyOf(emitter(), part.value, operand.span);
  }
  return tupleItem(std::move(parts));
}

Dynamic Expressions::packed(const Item& item, const Span& span) {
  if (!item.isTuple()) return item.value;
  std::vector<Dynamic> parts;
  parts.reserve(item.parts.size());
  for (const Item& part : item.parts) parts.push_back(packed(part, span));
  return operators_.collections().tupleOf(parts, span);
}

Iterable Expressions::range(const Expr& call) {
  const Span span = call.span;
  std::vector<Value> bounds;
  if (call.operands.size() == 1) bounds.push_back(whole(0));
  for (const Dynamic& next : evaluateArguments(call, 1, 3))
    bounds.push_back(copyOf(emitter(), operators_.integer(next, "a bound of `range`", span), span).cases[0]);
  const Value first = bounds[0];
  const Value step = bounds.size() == 3 ? bounds[2] : whole(1);
  emitter().failUnless(emitter().apply(Op::UnequalInt, kBool, step, span), {"the step of `range` is zero"}, {}, span);
  // Most ranges count 0, 1, 2, as the loop itself does.
  const bool isPlain = isConstant(first, 0) && isConstant(step, 1);
  Value length = bounds[1];
  if (!isPlain) {
    const Value back = emitter().apply(Op::SubtractChecked, kInt64, first, bounds[1], span);
    length = emitter().apply(Op::SubtractChecked, kInt64, whole(0),
                             emitter().apply(Op::FloorDivideInt, kInt64, back, step, span), span);
  }
  Value count = emitter().apply(Op::MaxInt, kInt64, length, whole(0), span);
  count.producer = kNone;
  const auto at = [this, isPlain, first, step, span](Value index) {
    if (!isPlain)
      return Item(emitter().apply(Op::AddInt, kInt64, first,
                                  emitter().apply(Op::MultiplyInt, kInt64, index, step, span), span));
    index.isNatural = true;
    index.producer = kNone;
    return Item(std::move(index));
  };
  return {[count] { return count; }, at,
          count.isConstant ? capped(static_cast<std::uint64_t>(std::max<Slot>(count.slots[0], 1))) : 0};
}

Iterable Expressions::zipped(const Expr& call, bool mustCopy) {
  constexpr std::size_t kMostZipped = 64;
  requirePositional(call, 1, kMostZipped);
  std::vector<Iterable> all;
  std::uint64_t most = 0;
  for (const Expr& operand : call.operands) {
    const std::uint64_t next = all.emplace_back(iterable(operand, mustCopy)).most;
    if (next != 0) most = most == 0 ? next : std::min(most, next);
  }
  const auto count = [this, all, span = call.span] {
    Value least = all[0].count();
    for (const Iterable& next : std::span(all).subspan(1))
      least = emitter().apply(Op::MinInt, kInt64, least, next.count(), span);
    return least;
  };
  const auto at = [all](const Value& index) {
    std::vector<Item> parts;
    parts.reserve(all.size());
    for (const Iterable& next : all) parts.push_back(next.at(index));
    return tupleItem(std::move(parts));
  };
  return {count, at, most};
}

Iterable Expressions::iterable(const Expr& expr, bool mustCopy) {
  const Span span = expr.span;
  const Unit::Deeper deeper(unit(), span);
  const bool isBuiltIn = expr.kind == ExprKind::Call && !isLocal(expr.name.text) && !isOwnCall(expr);
  const std::string_view name = isBuiltIn ? std::string_view(expr.name.text) : "";
  if (name == "range") return range(expr);
  if (name == "zip") return zipped(expr, mustCopy);
  if (name == "enumerate") {
    requireArguments(expr, 1, {"iterable", "start"});
    const Iterable inner = iterable(expr.operands[0], mustCopy);
    const Expr* start = argument(expr, 1, "start");
    const Value first = start == nullptr
                            ? whole(0)
                            : emitter().variable(operators_.integer(evaluate(*start), "a start", start->span), span);
    const auto at = [this, inner, first, span](const Value& index) {
      return tupleItem({Dynamic(emitter().variable(emitter().apply(Op::AddChecked, kInt64, first, index, span), span)),
                        inner.at(index)});
    };
    return {inner.count, at, inner.most};
  }
  if (name == "reversed") {
    requirePositional(expr, 1, 1);
    const Iterable inner = iterable(expr.operands[0], mustCopy);
    Value count = emitter().variable(inner.count(), span);
    const auto at = [this, inner, count, span](const Value& index) {
      return inner.at(emitter().apply(Op::AddInt, kInt64, count,
                                      emitter().apply(Op::BitXor, kInt64, index, whole(-1), span), span));
    };
    return {[count = std::move(count)] { return count; }, at, inner.most};
  }

  Value sequence = expr.kind == ExprKind::Comprehension
                       ? collect(expr)
                       : operators_.collections().sequenceOf(evaluate(expr), "going through", span);
  if (mustCopy && !pathSteps(expr).empty()) sequence = emitter().pinned(sequence, span);
  const auto at = [this, sequence, span](const Value& index) {
    return Item(operators_.seen(emitter().variable(sequences().at(sequence, index, span), span)));
  };
  return {[this, sequence, span] { return sequences().count(sequence, span); }, at, unit().type(sequence.type).length};
}

// As in Python, a list that grows or shrinks meanwhile is followed.
void Expressions::loop(const Iterable& items, const Span& span,
                       const std::function<std::vector<Index>(const Item&)>& body) {
  const Value index = emitter().variable(whole(0), span);
  const Index start = emitter().beginLoop();
  const Index exit = emitter().jumpUnless(emitter().apply(Op::LessInt, kBool, index, items.count(), span), span);
  Item next = items.at(index);
  for (Value& held : next.value.cases) held.producer = kNone;
  emitter().landAll(body(next));
  emitter().emit({Op::AddInt, 0, index.at, index.at, emitter().read(whole(1), span)}, span);
  emitter().emit({Op::Loop, start}, span);
  emitter().land(exit);
}

// A comprehension's names are its own, and nothing can assign to them.
void Expressions::bind(const Expr& target, const Item& item) {
  if (target.kind == ExprKind::Tuple || target.kind == ExprKind::Array)
    return unpack(target, item, [this](const Expr& inner, const Item& part) { bind(inner, part); });
  if (target.kind != ExprKind::Name)
    throw Unsupported{target.span, "a comprehension that counts in a field or an element"};
  const Dynamic value = packed(item, target.span);
  Dynamic& held = bound_.emplace_back(target.name.text, copyOf(emitter(), value, target.span)).second;
  if (value.isStatic()) held.cases[0].isNatural = value.cases[0].isNatural;
  scope().locals.add({target.name.text, {}});
}

std::uint64_t Expressions::forEachTurn(std::span<const Expr> clauses, const std::function<void()>& turn) {
  if (clauses.empty()) {
    turn();
    return 1;
  }
  const Expr& clause = clauses[0];
  std::uint64_t inner = 0;
  if (clause.kind != ExprKind::Clause) {
    std::vector<Index> skips;
    branch(clause, false, skips);
    inner = forEachTurn(clauses.subspan(1), turn);
    emitter().landAll(skips);
    return inner;
  }

  struct Unbind {
    Expressions& owner;
    std::size_t bound = owner.bound_.size();
    std::size_t locals = owner.scope().locals.size();
    ~Unbind() {
      owner.bound_.resize(bound);
      owner.scope().locals.truncate(locals);
    }
  };
  const Iterable items = iterable(clause.operands[1]);
  loop(items, clause.span, [&](const Item& next) {
    const Unbind unbind{*this};
    bind(clause.operands[0], next);
    inner = forEachTurn(clauses.subspan(1), turn);
    return std::vector<Index>();
  });
  return capped(items.most * inner);
}

std::uint64_t Expressions::forEachItem(const Expr& expr, const Visit& visit) {
  if (expr.kind == ExprKind::Comprehension)
    return forEachTurn(std::span(expr.operands).subspan(1), [&] { visit(item(expr.operands[0])); });
  if (expr.kind == ExprKind::Array || expr.kind == ExprKind::Tuple || expr.kind == ExprKind::Set) {
    std::uint64_t most = 0;
    bool isKnown = true;
    for (const Expr& operand : expr.operands) {
      const std::uint64_t added =
          operand.kind == ExprKind::Starred ? forEachItem(operand.operands[0], visit) : (visit(item(operand)), 1);
      isKnown = isKnown && added != 0;
      most += added;
    }
    return isKnown ? capped(std::max<std::uint64_t>(most, 1)) : 0;
  }
  const Iterable items = iterable(expr);
  loop(items, expr.span, [&](const Item& next) {
    // Nothing has been put in a list of None.
    if (next.isTuple() || next.value.cases[0].type != unit().noneType()) visit(next);
    return std::vector<Index>();
  });
  return items.most;
}

// It compiles the loop, and throws its code away. So the work doubles with each level of nesting.
Index Expressions::survey(const Expr& expr, Index element) {
  constexpr Index kDeepestSurvey = 6;
  if (surveys_ >= kDeepestSurvey) throw Unsupported{expr.span, "lists or comprehensions that are nested so deep"};
  struct Counted {
    Index& count;
    ~Counted() { --count; }
  };
  const Counted counted{++surveys_};
  const Index start = emitter().here();
  const Index top = emitter().top();
  Collections& collections = operators_.collections();
  Index found = unit().noneType();
  const std::uint64_t most = forEachItem(
      expr, [&](const Item& next) { found = collections.elementFor(found, packed(next, expr.span), expr.span); });
  emitter().rewind(start);
  emitter().releaseTo(top);
  if (element == kNone) element = found;
  return collections.listType(element, most == 0 ? collections.roomFor(element) : most, expr.span);
}

Value Expressions::collect(const Expr& expr, Index element) {
  const Value list = sequences().emptyList(survey(expr, element), expr.span);
  element = unit().type(list.type).element;
  const Index top = emitter().top();
  forEachItem(expr, [&](const Item& next) {
    sequences().push(list, operators_.collections().asElement(packed(next, expr.span), element, expr.span), expr.span);
  });
  emitter().releaseTo(top);
  return Value::located(list.type, list.at);
}

// A table of numbers is a constant, and takes no code.
Value Expressions::listLiteral(const Expr& expr) {
  const auto isNumber = [](const Expr& next) { return next.kind == ExprKind::Integer && next.number >= 0; };
  if (!std::ranges::all_of(expr.operands, isNumber)) return collect(expr);
  const Index type = operators_.collections().listType(expr.operands.empty() ? unit().noneType() : kInt64,
                                                       expr.operands.size(), expr.span);
  std::vector<Slot> slots{std::ssize(expr.operands), 0};
  for (const Expr& operand : expr.operands) slots.push_back(operand.number);
  slots.resize(unit().type(type).size);
  return Value::constant(type, std::move(slots));
}

Value Expressions::bytesLiteral(const Expr& expr) {
  std::vector<Slot> slots(ListHeader::kSlots);
  for (std::string_view rest = expr.name.text; !rest.empty(); ++slots[ListHeader::kCount])
    slots.push_back(takeCharacter(rest).value_or(0) & 0xFFU);
  const Index type = unit().listType(kUint8, std::max<Slot>(slots[ListHeader::kCount], 1), expr.span);
  slots.resize(unit().type(type).size);
  return Value::constant(type, std::move(slots));
}

Value Expressions::subscript(const Expr& expr) {
  const Value owner = value(expr.operands[0], kNone);
  if (!unit().type(owner.type).isTuple()) return elementOf(owner, expr);
  const std::vector<Field> fields = unit().type(owner.type).fields;
  const Value index = indexValue(expr.operands[1], whole(std::ssize(fields)));
  if (!index.isConstant)
    return sequences().at(operators_.collections().sequenceOf(owner, "indexing", expr.span), index, expr.span);
  if (index.slots[0] < 0 || index.slots[0] >= std::ssize(fields))
    throw SourceError(expr.span,
                      concat("this index is out of range; the tuple has ", counted(std::ssize(fields), "element")));
  const Field& field = fields[static_cast<Index>(index.slots[0])];
  return partOf(unit(), owner, field.type, field.offset);
}

Expressions::SliceBounds Expressions::boundsOf(const Expr& slice) {
  const auto bound = [this](const Expr& written) -> std::optional<Value> {
    if (written.kind == ExprKind::None) return std::nullopt;
    return copyOf(emitter(), operators_.integer(evaluate(written), "a bound of a slice", written.span), written.span)
        .cases[0];
  };
  SliceBounds bounds{bound(slice.operands[1]), bound(slice.operands[2])};
  const Value step = bound(slice.operands[3]).value_or(whole(1));
  if (!step.isConstant) throw Unsupported{slice.operands[3].span, "a slice whose step is computed"};
  if (step.slots[0] == 0) throw SourceError(slice.operands[3].span, "the step of a slice cannot be zero");
  bounds.step = std::clamp<Slot>(step.slots[0], -Slot{limits::kValueSlots}, limits::kValueSlots);
  return bounds;
}

Value Expressions::slice(const Expr& expr) {
  Collections& collections = operators_.collections();
  const Value sequence = collections.sequenceOf(evaluate(expr.operands[0]), "slicing", expr.span);
  const SliceBounds bounds = boundsOf(expr);
  Slot most = unit().type(sequence.type).length;
  const Value first = bounds.first.value_or(whole(0));
  if (bounds.step > 0 && bounds.end && bounds.end->isConstant && first.isConstant && first.slots[0] >= 0 &&
      bounds.end->slots[0] >= 0)
    most = std::clamp<Slot>(bounds.end->slots[0] - first.slots[0], 0, most);
  return collections.sliced(sequence, collections.stretchOf(sequence, bounds.first, bounds.end, bounds.step, expr.span),
                            bounds.step, static_cast<Index>(most), expr.span);
}

Value Expressions::contains(const Dynamic& wanted, const Expr& collection, const Name& symbol) {
  const Span& span = symbol.span;
  const Dynamic kept = copyOf(emitter(), wanted, span);
  const Value found = emitter().variable(Value::scalar(kBool, 0), span);
  const auto isEqual = [&](const Dynamic& other) {
    return operators_.binary(Operator::Equal, kept, other, symbol).cases[0];
  };

  // A range is not gone through, since it may be as long as `range(1 << 32)`.
  const bool isRange = collection.kind == ExprKind::Call && collection.name.text == "range" && !isLocal("range") &&
                       !isOwnCall(collection);
  if (isRange && collection.operands.size() <= 2 && kept.find(kFloat64) == nullptr) {
    const std::vector<Dynamic> bounds = evaluateArguments(collection, 1, 2);
    const Value isAbove =
        operators_.binary(Operator::AtLeast, kept, bounds.size() == 2 ? bounds[0] : Dynamic(whole(0)), symbol).cases[0];
    return emitter().apply(Op::BitAnd, kBool, isAbove,
                           operators_.binary(Operator::Less, kept, bounds.back(), symbol).cases[0], span);
  }
  // Python makes all of a list before it looks, and only as much of a generator as it needs.
  const bool stopsEarly =
      collection.kind == ExprKind::Comprehension ? collection.number != 0 : !pathSteps(collection).empty();
  std::vector<Index> exits;
  forEachItem(collection, [&](const Item& next) {
    emitter().store(found, emitter().apply(Op::BitOr, kBool, found, isEqual(packed(next, span)), span), span);
    if (stopsEarly) exits.push_back(emitter().jumpIf(found, span));
  });
  emitter().landAll(exits);
  return Value::located(kBool, found.at);
}

}  // namespace arche::python
