// The methods of lists, bytes and integers, and the action language's `push`, `pop` and `clear`.
#include "engine/base/text.h"
#include "engine/compile/code/builtins.h"
#include "engine/compile/code/python/expressions.h"

namespace arche::python {

Expressions::Widening Expressions::toGrow(const Dynamic& element, const Span& span) {
  return [this, element, span](Index type) {
    if (!unit().type(type).isSequence()) return type;
    Collections& collections = operators_.collections();
    const Index wider = collections.elementFor(unit().type(type).element, element, span);
    const Index length = unit().type(type).element == wider ? unit().type(type).length : 1;
    return collections.listType(
        wider,
        std::max({length, unit().type(wider).isScalar() ? unit().type(type).length : 1, collections.roomFor(wider)}),
        span);
  };
}

Value Expressions::listToChange(const Expr& receiver, const Name& method, const Widening& widen) {
  // A local that has an array is Python's list all the same.
  const auto toList = [&](Index type) {
    const Type shape = unit().type(type);
    return shape.kind == TypeKind::Array ? operators_.collections().listType(shape.element, shape.length, method.span)
                                         : type;
  };
  Value list = placeToChange(receiver, widen ? widen : toList);
  if (typing().kindOf(list) == TypeKind::List) return list;
  throw SourceError(method.span, concat('`', method.text, "` changes the length of a list, but this is ",
                                        typing().aType(list.type), "; declare it as in list<uint8, 64>"));
}

// A var converts what is stored in it. A local's list has widened to hold it.
Value Expressions::elementToAdd(const Expr& receiver, const Dynamic& value, Index element, const Span& span) {
  const std::vector<const Expr*> steps = pathSteps(receiver);
  const bool isOwn = localAtRoot(receiver) != nullptr && std::ranges::count(steps, ExprKind::Member, &Expr::kind) == 0;
  return isOwn ? operators_.collections().asElement(value, element, span) : operators_.convert(value, element, span);
}

void Expressions::append(const Expr& receiver, const Expr& added, const Expr* position, const Name& method) {
  const Span& span = method.span;
  std::optional<Value> index;
  if (position != nullptr)
    index = emitter().variable(operators_.integer(evaluate(*position), "an index", position->span), span);
  const Dynamic value = copyOf(emitter(), packed(item(added), span), span);
  const Value list = listToChange(receiver, method, toGrow(value, added.span));
  const Value element = elementToAdd(receiver, value, unit().type(list.type).element, added.span);
  if (!index) return sequences().push(list, element, span);
  Collections& collections = operators_.collections();
  collections.splice(
      list, collections.stretchOf(list, index, index, 1, span),
      [&](const Value& into) { sequences().push(into, element, span); }, span);
}

void Expressions::extend(const Expr& target, const Expr& added) {
  // A list of its own, since the target may be what is added.
  const Value items = collect(added);
  const Index element = unit().type(items.type).element;
  if (element == unit().noneType()) return;
  const Value list = listToChange(target, {"extend", target.span}, toGrow(Value::located(element, 0), added.span));
  sequences().forEach(items, added.span, [&](const Value& next) {
    sequences().push(list, elementToAdd(target, next, unit().type(list.type).element, added.span), added.span);
  });
}

Value Expressions::popped(const Expr& receiver, const Value& position, const Name& method) {
  const Span& span = method.span;
  const Value list = listToChange(receiver, method);
  if (position.isConstant && (position.slots[0] == 0 || position.slots[0] == -1))
    return operators_.seen(
        sequences().pop(list, position.slots[0] == 0 ? Sequences::End::Oldest : Sequences::End::Newest, span));
  const Value index =
      emitter().variable(emitter().apply(Op::FromEnd, kInt64, position, sequences().count(list, span), span), span);
  const Value element = emitter().variable(sequences().at(list, index, span), span);
  operators_.collections().splice(list, {index, emitter().apply(Op::AddInt, kInt64, index, whole(1), span)}, {}, span);
  return operators_.seen(element);
}

// `index`, `count` and `remove`.
Dynamic Expressions::search(const Expr& call) {
  const Span& span = call.span;
  if (call.operands.size() > 2) throw Unsupported{span, concat("this form of `", call.name.text, '`')};
  requireArguments(call, 1, {""});
  Collections& collections = operators_.collections();
  const Dynamic wanted = copyOf(emitter(), evaluate(call.operands[1]), span);
  const Value sequence = collections.sequenceOf(evaluate(call.operands[0]), "searching", span);
  if (call.name.text == "count") {
    const Value count = emitter().variable(whole(0), span);
    sequences().forEach(sequence, span, [&](const Value& next) {
      const Value isEqual = operators_.binary(Operator::Equal, operators_.seen(next), wanted, call.name).cases[0];
      emitter().store(count, emitter().apply(Op::AddInt, kInt64, count, isEqual, span), span);
    });
    return count;
  }
  const Value position = collections.find(sequence, wanted, call.name);
  emitter().failUnless(emitter().apply(Op::AtMostInt, kBool, whole(0), position, span),
                       {"the value is not in the list; test with `in` first"}, {}, span);
  if (call.name.text == "index") return position;
  popped(call.operands[0], position, call.name);
  return {};
}

Value Expressions::joinedText(const Expr& call) {
  const Span& span = call.span;
  requireArguments(call, 1, {""});
  const Dynamic written = evaluate(call.operands[0]);
  if (!written.isStatic() || written.cases[0].type != kString)
    throw Unsupported{span, "`join` on anything but a string"};
  const Value separator = emitter().variable(written.cases[0], span);
  const Value before = emitter().variable(Value::scalar(kString, 0), span);
  const Value text = emitter().variable(Value::scalar(kString, 0), span);
  forEachItem(call.operands[1], [&](const Item& next) {
    const Value piece = emitter().variable(operators_.convert(packed(next, span), kString, span), span);
    emitter().store(
        text, typing().binary(Operator::Add, typing().binary(Operator::Add, text, before, call.name), piece, call.name),
        span);
    emitter().store(before, separator, span);
  });
  return Value::located(kString, text.at);
}

Dynamic Expressions::method(const Expr& call) {
  const Expr& receiver = call.operands[0];
  const std::string& name = call.name.text;
  const Span& span = call.span;
  if (receiver.kind == ExprKind::Name && !hasMeaning(receiver.name) && !receiver.isName("msg")) {
    Expr inLibrary{.kind = ExprKind::Call,
                   .span = span,
                   .name = {joinPath(receiver.name.text, name), receiver.span.through(call.name.span)},
                   .operands = {call.operands.begin() + 1, call.operands.end()},
                   .labels = {call.labels.begin() + 1, call.labels.end()}};
    if (!isOwnCall(inLibrary)) return anyCall(inLibrary, Reach::Int64);
    const Value result = ownCall(inLibrary);
    return result.type == kNone ? Dynamic() : operators_.seen(result);
  }

  Collections& collections = operators_.collections();
  if (name == "to_bytes") return toBytes(call);
  if (name == "index" || name == "count" || name == "remove") return search(call);
  if (name == "pop") {
    requireArguments(call, 0, {""});
    const Value position =
        call.operands.size() == 1 ? whole(-1) : operators_.integer(evaluate(call.operands[1]), "an index", span);
    return popped(receiver, copyOf(emitter(), position, span).cases[0], call.name);
  }
  if (name == "insert") {
    requireArguments(call, 2, {"", ""});
    append(receiver, call.operands[2], &call.operands[1], call.name);
    return {};
  }
  if (name == "append" || name == "extend") {
    requireArguments(call, 1, {""});
    name == "append" ? append(receiver, call.operands[1], nullptr, call.name) : extend(receiver, call.operands[1]);
    return {};
  }
  if (name == "join") return joinedText(call);
  if (name == "sort") {
    requireArguments(call, 0, {"reverse"});
    collections.sort(collections.sequenceOf(placeToChange(receiver), "sorting", span),
                     flag(argument(call, kNone, "reverse")), call.name);
    return {};
  }

  if (call.operands.size() > 1) throw Unsupported{span, concat("this form of `", name, '`')};
  if (name == "popleft") return popped(receiver, whole(0), call.name);
  if (name == "copy") return emitter().variable(value(receiver, kNone), span);
  if (name == "bit_length") {
    const Value rest = emitter().variable(
        emitter().apply(Op::AbsInt, kInt64, operators_.integer(evaluate(receiver), "what has bits", span), span), span);
    const Value count = emitter().variable(whole(0), span);
    const Index start = emitter().beginLoop();
    const Index exit = emitter().jumpUnless(rest, span);
    emitter().store(rest, emitter().apply(Op::ShiftRightUnsigned, kInt64, rest, whole(1), span), span);
    emitter().store(count, emitter().apply(Op::AddInt, kInt64, count, whole(1), span), span);
    emitter().emit({Op::Loop, start}, span);
    emitter().land(exit);
    return count;
  }
  if (name == "hex") {
    const Value bytes = collections.sequenceOf(evaluate(receiver), "the `hex` of", span);
    const Value text = emitter().variable(Value::scalar(kString, 0), span);
    sequences().forEach(bytes, span, [&](const Value& byte) {
      emitter().store(text, typing().binary(Operator::Add, text, textOf(operators_.seen(byte), "02x", span), call.name),
                      span);
    });
    return text;
  }
  if (name == "reverse") collections.reverse(collections.sequenceOf(placeToChange(receiver), "reversing", span), span);
  if (name == "clear" &&
      !useStatistic({.kind = ExprKind::Call, .span = span, .name = call.name, .operands = {receiver}}))
    sequences().clear(listToChange(receiver, call.name), span);
  return {};
}

bool Expressions::isStatementCall(const Expr& call) const {
  const std::string& name = call.name.text;
  return (name == "push" || name == "pop" || name == "clear" || name == "observe") && !isOwnCall(call) &&
         recordCalled(call) == kNone && unit().declared.find(Namespace::Callable, call.name) == kNone;
}

Dynamic Expressions::statementCall(const Expr& call) {
  const std::string& name = call.name.text;
  const std::size_t count = name == "push" || name == "observe" ? 2 : 1;
  requirePositional(call, count, count);
  if (useStatistic(call)) return {};
  if (name == "pop") return popped(call.operands[0], whole(0), call.name);
  name == "push" ? append(call.operands[0], call.operands[1], nullptr, call.name)
                 : sequences().clear(listToChange(call.operands[0], call.name), call.span);
  return {};
}

}  // namespace arche::python
