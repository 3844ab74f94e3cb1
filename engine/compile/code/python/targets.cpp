// Assigning to a name, a field, an element, a slice or several at once, and deleting.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/python/expressions.h"

namespace arche::python {
namespace {

// `self.buf[i].x` gives `buf` with a dot before it, and `buf[i]` gives `buf`.
std::string rootOf(const Expr& path) {
  const std::vector<const Expr*> steps = pathSteps(path.kind == ExprKind::Slice ? path.operands[0] : path);
  return steps.empty() ? "" : (steps[0]->kind == ExprKind::Name ? "" : ".") + steps[0]->name.text;
}

}  // namespace

void Expressions::noteCopy(const Name& local, const Dynamic& value, const Expr* source) {
  const Index type = value.cases[0].type;
  if (unit().type(type).isScalar() || unit().type(type).isTuple() || operators_.integers().isLong(value.cases[0]))
    return;
  if (source != nullptr && pathSteps(*source).empty()) return;
  copies_.insert(local.text);
  if (source != nullptr && source->kind != ExprKind::Element && unit().holdsList(type))
    originals_.insert(rootOf(*source));
}

void Expressions::warnIfShared(const Expr& changed) {
  const std::string root = rootOf(changed);
  std::string problem;
  if (copies_.erase(root) > 0) problem = "is a copy, so this leaves the original as it is";
  if (originals_.erase(root) > 0 && problem.empty()) problem = "has been copied, and this leaves the copy as it is";
  if (problem.empty()) return;
  warnings.push_back(
      {Severity::Warning, changed.span,
       concat('`', root.starts_with('.') ? "self" : "", root, "` ", problem,
              "; records, arrays and lists are values here, unlike Python's objects. Copy with `[:]` to say so")});
}

void Expressions::writeLocal(const Name& name, const Dynamic& value) {
  if (name.text == "self") throw Unsupported{name.span, "assigning to `self`"};
  Collections& collections = operators_.collections();

  // The type that the local keeps a case in. It widens if it must.
  const auto keptAs = [&](const Value& next) {
    if (!collections.isCollection(next.type) || operators_.integers().isLong(next)) return next.type;
    for (const Value& known : locals_.placeOf(name.text).cases) {
      const bool isCandidate = collections.isCollection(known.type) && !operators_.integers().isLong(known);
      Index common = isCandidate ? collections.commonType(known.type, next.type, name.span) : kNone;
      if (common == kNone) continue;
      if (common == known.type) return common;
      // One that keeps widening is being built up in a loop.
      constexpr Index kFewWidenings = 3;
      if (const Type& list = unit().type(common);
          list.kind == TypeKind::List && locals_.widenings(name.text) >= kFewWidenings)
        common =
            collections.listType(list.element, std::max(list.length, collections.roomFor(list.element)), name.span);
      locals_.widen(name.text, known.type, common);
      return common;
    }
    return next.type;
  };
  const auto isKept = [&](const Value& next) { return keptAs(next) == next.type; };
  if (std::ranges::all_of(value.cases, isKept)) return locals_.write(unit(), emitter(), name, value);
  const auto convert = [&](const Value& next) {
    return isKept(next) ? next : operators_.convert(next, keptAs(next), name.span);
  };
  locals_.write(unit(), emitter(), name, operators_.each(value, name.span, convert));
}

const Name* Expressions::localAtRoot(const Expr& target) const {
  const std::vector<const Expr*> steps = pathSteps(target);
  const bool isLocals = !steps.empty() && steps[0]->kind == ExprKind::Name && locals_.has(steps[0]->name.text) &&
                        findBound(steps[0]->name.text) == nullptr;
  return isLocals ? &steps[0]->name : nullptr;
}

// An array or a record has a declared type, which a store converts to. Only Python's own lists widen.
Index Expressions::widenedAlong(Index type, std::span<const Expr* const> steps, const Widening& widen,
                                const Span& span) {
  if (steps.empty()) return widen(type);
  const Type list = unit().type(type);
  if (list.kind != TypeKind::List || steps[0]->kind != ExprKind::Element) return type;
  return operators_.collections().listType(widenedAlong(list.element, steps.subspan(1), widen, span), list.length,
                                           span);
}

void Expressions::widen(const Expr& target, const Widening& wider) {
  const Name* local = localAtRoot(target);
  if (local == nullptr) return;
  const std::vector<const Expr*> steps = pathSteps(target);
  for (const Value& known : std::vector(locals_.placeOf(local->text).cases)) {
    if (!unit().type(known.type).isSequence() || operators_.integers().isLong(known)) continue;
    const Index type = widenedAlong(known.type, std::span(steps).subspan(1), wider, target.span);
    if (type != known.type) locals_.widen(local->text, known.type, type);
  }
}

void Expressions::widenFor(const Expr& target, const Dynamic& value) {
  widen(target, [&](Index element) {
    const Index start = emitter().here();
    const Dynamic narrowed = operators_.narrowed(value, target.span);
    emitter().rewind(start);
    return operators_.collections().elementFor(element, narrowed, target.span);
  });
}

Value Expressions::placeToChange(const Expr& target, const Widening& wider) {
  warnIfShared(target);
  if (wider) widen(target, wider);
  if (target.kind != ExprKind::Name) return place(target);
  Value whole = value(target, kNone);
  if (localAtRoot(target) != nullptr) return whole;
  throw SourceError(target.span, concat("cannot change `", target.name.text,
                                        "`; copy it to a local, or write `self.` before the part's own name"));
}

void Expressions::store(const Expr& target, const Value& place, const Dynamic& value, const Span& span) {
  const bool isInOwnList =
      localAtRoot(target) != nullptr && target.kind == ExprKind::Element &&
      std::ranges::all_of(pathSteps(target), [](const Expr* step) { return step->kind != ExprKind::Member; }) &&
      std::ranges::any_of(locals_.placeOf(localAtRoot(target)->text).cases,
                          [this](const Value& next) { return typing().kindOf(next) == TypeKind::List; });
  const Value stored = isInOwnList
                           ? operators_.collections().asElement(operators_.narrowed(value, span), place.type, span)
                           : operators_.convert(value, place.type, span);
  emitter().store(place, stored, target.span);
}

void Expressions::assignTo(const Expr& target, const Item& item, const Span& source) {
  if (target.kind == ExprKind::Tuple || target.kind == ExprKind::Array)
    return unpack(target, item, [&](const Expr& inner, const Item& part) { assignTo(inner, part, source); });
  const Dynamic value = packed(item, source);
  if (target.kind == ExprKind::Name) return writeLocal(target.name, value);
  if (target.kind == ExprKind::Starred)
    throw SourceError(target.span, "a starred name needs others beside it, as in `first, *rest = q`");
  if (target.kind == ExprKind::Slice)
    return assignSlice(
        target, emitter().variable(operators_.collections().sequenceOf(value, "filling a slice from", source), source));
  const Dynamic kept = held(value, target);
  widenFor(target, kept);
  store(target, placeToChange(target), kept, source);
}

void Expressions::unpack(const Expr& targets, const Item& item,
                         const std::function<void(const Expr&, const Item&)>& take) {
  const std::vector<Item> parts = partsOf(item, targets, nullptr);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Expr& target = targets.operands[i];
    take(target.kind == ExprKind::Starred ? target.operands[0] : target, parts[i]);
  }
}

// One for each target, in places of their own. If the count is wrong it fails, or with `misses` adds a jump to those
// and may give none.
std::vector<Item> Expressions::partsOf(const Item& item, const Expr& targets, std::vector<Index>* misses) {
  const Span& span = targets.span;
  const std::vector<Expr>& wanted = targets.operands;
  const auto stars = std::ranges::count(wanted, ExprKind::Starred, &Expr::kind);
  if (stars > 1) throw SourceError(span, "only one name can be starred");
  const auto star = std::ranges::find(wanted, ExprKind::Starred, &Expr::kind) - wanted.begin();
  const auto require = [&](const Value& count) {
    const Value fits = emitter().apply(stars == 0 ? Op::EqualInt : Op::AtMostInt, kBool,
                                       whole(std::ssize(wanted) - stars), count, span);
    const std::string problem = concat("this unpacks ", stars == 0 ? "" : "at least ",
                                       counted(std::ssize(wanted) - stars, "value"), ", but there are ");
    const bool canFit = !fits.isConstant || fits.slots[0] != 0;
    if (misses != nullptr) misses->push_back(emitter().jumpUnless(fits, span));
    if (misses == nullptr && !canFit) throw SourceError(span, concat(problem, count.slots[0]));
    if (misses == nullptr) emitter().failUnless(fits, {problem, ""}, {count}, span);
    return canFit;
  };

  std::vector<Item> parts = item.parts;
  if (!item.isTuple() && item.value.isStatic() && unit().type(item.value.cases[0].type).isTuple()) {
    const Value tuple = emitter().variable(item.value.cases[0], span);
    for (const Field& field : unit().type(tuple.type).fields)
      parts.emplace_back(operators_.seen(partOf(unit(), tuple, field.type, field.offset)));
  }
  if ((item.isTuple() || !parts.empty()) && stars == 0)
    return require(whole(std::ssize(parts))) ? parts : std::vector<Item>();

  parts.clear();
  Collections& collections = operators_.collections();
  const Value sequence = collections.sequenceOf(packed(item, span), "unpacking", span);
  const Value count = sequences().count(sequence, span);
  if (!require(count)) return {};
  const auto fromEnd = [&](Slot position) {
    return emitter().apply(Op::SubtractInt, kInt64, count, whole(std::ssize(wanted) - position), span);
  };
  for (Slot i = 0; i < std::ssize(wanted); ++i) {
    const Value part =
        i == star ? collections.sliced(sequence, {whole(i), fromEnd(i + 1)}, 1, unit().type(sequence.type).length, span)
                  : emitter().variable(sequences().at(sequence, i < star ? whole(i) : fromEnd(i), span), span);
    parts.emplace_back(operators_.seen(part));
  }
  return parts;
}

// With no source, it deletes the slice.
void Expressions::assignSlice(const Expr& slice, const std::optional<Value>& source) {
  const Span& span = slice.span;
  const Expr& owner = slice.operands[0];
  Collections& collections = operators_.collections();
  const Index added = source ? unit().type(source->type).element : unit().noneType();
  const bool adds = added != unit().noneType();
  const Value target =
      placeToChange(owner, adds ? toGrow(operators_.seen(Value::located(added, 0)), span) : Widening());
  const Type shape = unit().type(target.type);
  if (!shape.isSequence())
    throw SourceError(
        span, concat("only a list or an array has slices to change, and this is ", typing().aType(target.type)));
  const SliceBounds bounds = boundsOf(slice);
  if (bounds.step != 1) throw Unsupported{span, "changing a slice that has a step"};

  // An array goes through a list, and must come out as long as it was.
  const bool isList = shape.kind == TypeKind::List;
  const Value list =
      isList ? target
             : emitter().variable(
                   operators_.convert(target, collections.listType(shape.element, shape.length, span), span), span);
  const auto insert = [&](const Value& into) {
    sequences().forEach(*source, span, [&](const Value& next) {
      sequences().push(into, elementToAdd(owner, operators_.seen(next), shape.element, span), span);
    });
  };
  collections.splice(list, collections.stretchOf(list, bounds.first, bounds.end, 1, span),
                     adds ? insert : Sequences::Visit(), span);
  if (!isList) emitter().store(target, operators_.convert(list, target.type, span), span);
}

void Expressions::remove(const Expr& target) {
  if (target.kind == ExprKind::Slice) return assignSlice(target, std::nullopt);
  if (target.kind != ExprKind::Element) throw Unsupported{target.span, "`del` of anything but an element or a slice"};
  const Expr& index = target.operands[1];
  popped(target.operands[0], emitter().pinned(operators_.integer(evaluate(index), "an index", index.span), index.span),
         {"del", target.span});
}

}  // namespace arche::python
