// The patterns of a `match`, and `isinstance`. A value that may be of several types is told by its tag.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/python/expressions.h"
#include "engine/compile/declarations.h"

namespace arche::python {

Value Expressions::isInstance(const Dynamic& value, const Expr& written) {
  const Span& span = written.span;
  Value result = Value::scalar(kBool, 0);
  const auto allow = [&](const Value& holds) { result = emitter().apply(Op::BitOr, kBool, result, holds, span); };
  if (written.kind == ExprKind::Tuple) {
    for (const Expr& next : written.operands) allow(isInstance(value, next));
    return result;
  }
  const Name name = written.kind == ExprKind::Call ? written.name : dottedNameOf(written);
  std::vector<Index> types{findDeclaredType(unit(), name)};
  if (types[0] == kNone) {
    const std::map<std::string, std::vector<Index>> kPlain{
        {"int", {kInt64, kUint64, kBool}}, {"float", {kFloat64}}, {"bool", {kBool}}, {"str", {kString}}};
    if (!kPlain.contains(name.text))
      throw SourceError(span, withCure(concat("there is no message or record `", name.text, '`'),
                                       suggestion(name.text, unit().declared.names(Namespace::Type))));
    types = kPlain.at(name.text);
  }
  for (const Index type : types) allow(hasType(emitter(), value, type, span));
  return result;
}

// `ACK(seq=n)`
void Expressions::matchFields(const Expr& pattern, const Dynamic& subject, std::vector<Index>& misses) {
  misses.push_back(emitter().jumpUnless(isInstance(subject, pattern), pattern.span));
  if (pattern.operands.empty()) return;
  const Index type = findDeclaredType(unit(), pattern.name);
  if (type == kNone) return match(pattern.operands[0], subject, misses);

  // When it can never be one, the names in the pattern still need their types.
  const Value* found = subject.find(type);
  const Value record = found != nullptr ? *found : emitter().temporary(type, pattern.span);
  for (std::size_t i = 0; i < pattern.operands.size(); ++i) {
    const std::vector<Field>& fields = unit().type(type).fields;
    Name field = pattern.labels[i];
    if (field.text.empty() && i >= fields.size())
      throw SourceError(pattern.operands[i].span,
                        concat(pattern.name.text, " has only ", counted(std::ssize(fields), "field")));
    if (field.text.empty()) field = {fields[i].name, pattern.operands[i].span};
    match(pattern.operands[i], Dynamic(operators_.seen(fieldIn(record, field))), misses);
  }
}

void Expressions::match(const Expr& pattern, const Item& subject, std::vector<Index>& misses) {
  const Span& span = pattern.span;
  switch (pattern.kind) {
    case ExprKind::Name:
      if (!pattern.isName("_")) writeLocal(pattern.name, packed(subject, span));
      return;
    case ExprKind::Walrus:
      match(pattern.operands[1], subject, misses);
      return match(pattern.operands[0], subject, misses);
    case ExprKind::Call:
      return matchFields(pattern, packed(subject, span), misses);
    case ExprKind::Binary: {
      std::vector<Index> hits;
      for (const Expr& choice : pattern.operands) {
        std::vector<Index> next;
        match(choice, subject, next);
        hits.push_back(emitter().emit({Op::Jump}, span));
        emitter().landAll(next);
      }
      misses.push_back(emitter().emit({Op::Jump}, span));
      return emitter().landAll(hits);
    }
    case ExprKind::Tuple: {
      Value isMany = Value::scalar(kBool, subject.isTuple() ? 1 : 0);
      for (const Value& next : subject.value.cases) {
        if (operators_.collections().isCollection(next.type))
          isMany = emitter().apply(Op::BitOr, kBool, isMany, hasType(emitter(), subject.value, next.type, span), span);
      }
      misses.push_back(emitter().jumpUnless(isMany, span));
      if (isMany.isConstant && isMany.slots[0] == 0) return;
      const std::vector<Item> parts = partsOf(subject, pattern, &misses);
      for (std::size_t i = 0; i < parts.size(); ++i) {
        const Expr& inner = pattern.operands[i];
        match(inner.kind == ExprKind::Starred ? inner.operands[0] : inner, parts[i], misses);
      }
      return;
    }
    default: {
      // A value of another type is unequal, and no error.
      const Dynamic wanted = evaluate(pattern);
      const Name symbol{"case", span};
      const bool isOneOfAKind = pattern.kind == ExprKind::None || pattern.kind == ExprKind::Bool;
      const auto isEqual = [&](const Value& next) -> Dynamic {
        const Index other = wanted.cases[0].type;
        const bool isNamedValue =
            typing().kindOf(next) == TypeKind::Enum && next.type != unit().noneType() && other == kString;
        const bool canBe = next.type == other || isNamedValue ||
                           (!isOneOfAKind && operators_.collections().commonType(next.type, other, span) != kNone);
        if (!canBe && subject.value.isStatic() && !isOneOfAKind &&
            (typing().kindOf(next) == TypeKind::Enum || unit().type(other).kind == TypeKind::Enum))
          throw SourceError(span, concat(typing().aType(next.type), " never equals ", typing().aType(other),
                                         "; match on Enum(n), or on int(x)"));
        return canBe ? operators_.binary(Operator::Equal, next, wanted, symbol) : Dynamic(Value::scalar(kBool, 0));
      };
      misses.push_back(emitter().jumpUnless(operators_.each(packed(subject, span), span, isEqual).cases[0], span));
    }
  }
}

}  // namespace arche::python
