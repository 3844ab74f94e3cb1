// Python's built-ins that take or give a collection, and those that turn numbers into text or bytes.
#include <algorithm>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/compile/code/builtins.h"
#include "engine/compile/code/python/expressions.h"

namespace arche::python {

const Expr* Expressions::argument(const Expr& call, std::size_t position, std::string_view keyword) {
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    if (call.labels[i].text.empty() ? i == position : call.labels[i].text == keyword) return &call.operands[i];
  }
  return nullptr;
}

// `keywords` names each argument that it may have.
void Expressions::requireArguments(const Expr& call, std::size_t fewest,
                                   std::initializer_list<std::string_view> keywords) {
  for (const Name& keyword : call.labels) {
    if (!keyword.text.empty() && std::ranges::count(keywords, keyword.text) == 0)
      throw Unsupported{keyword.span, concat("the argument `", keyword.text, "=` of ", call.name.text)};
  }
  const std::size_t receivers = call.kind == ExprKind::Method ? 1 : 0;
  Expr counted{.span = call.span, .name = call.name, .operands = std::vector<Expr>(call.operands.size() - receivers)};
  arche::requireArguments(counted, fewest, keywords.size());
}

// False when it is left out.
bool Expressions::flag(const Expr* written) {
  if (written == nullptr) return false;
  const Value value = valueAs(*written, kBool);
  if (!value.isConstant) throw Unsupported{written->span, "a computed value here; write True or False"};
  return value.slots[0] != 0;
}

std::optional<Dynamic> Expressions::collectionCall(const Expr& call, Reach reach) {
  const std::string& name = call.name.text;
  const Span& span = call.span;
  if (name == "sum") return summed(call);
  if (name == "any" || name == "all") return anyOrAll(call);
  if ((name == "min" || name == "max") && std::ranges::count(call.labels, "", &Name::text) == 1) return extremeOf(call);
  if (name == "bytes" || name == "bytearray") return bytesOf(call);
  if (name == "int.from_bytes") return fromBytes(call, reach);
  if (name == "list" || name == "tuple") {
    requirePositional(call, 0, 1);
    return call.operands.empty() ? listLiteral({.kind = ExprKind::Array, .span = span}) : collect(call.operands[0]);
  }
  if (name == "sorted") {
    requireArguments(call, 1, {"", "reverse"});
    Value list = collect(call.operands[0]);
    operators_.collections().sort(list, flag(argument(call, kNone, "reverse")), call.name);
    return list;
  }
  if (name == "divmod") {
    const std::vector<Dynamic> pair = evaluateArguments(call, 2, 2);
    const std::array kept{copyOf(emitter(), pair[0], span), copyOf(emitter(), pair[1], span)};
    const auto part = [&](Operator op) {
      return copyOf(emitter(), operators_.narrowed(operators_.binary(op, kept[0], kept[1], call.name), span), span);
    };
    return operators_.collections().tupleOf(std::array{part(Operator::FloorDivide), part(Operator::Modulo)}, span);
  }
  if (name == "isinstance") {
    requirePositional(call, 2, 2);
    return isInstance(evaluate(call.operands[0]), call.operands[1]);
  }
  if (name == "bool") return operators_.truth(evaluateArguments(call, 1, 1)[0], span);
  if (name == "str") return textOf(evaluateArguments(call, 1, 1)[0], "", span);
  if (name == "ord") {
    requirePositional(call, 1, 1);
    std::string_view text = call.operands[0].name.text;
    if (call.operands[0].kind != ExprKind::String || countCharacters(text) != 1)
      throw Unsupported{span, "`ord` of anything but one written character"};
    return whole(takeCharacter(text).value_or(0));
  }
  for (const auto& [function, spec] :
       {std::pair("hex", "#x"), std::pair("bin", "#b"), std::pair("oct", "#o"), std::pair("chr", "c")}) {
    if (name == function) return textOf(evaluateArguments(call, 1, 1)[0], spec, span);
  }
  return std::nullopt;
}

Value Expressions::summed(const Expr& call) {
  const Span& span = call.span;
  requireArguments(call, 1, {"", "start"});
  Collections& collections = operators_.collections();
  const Expr* start = argument(call, 1, "start");
  const Dynamic first = start == nullptr ? Dynamic(whole(0)) : evaluate(*start);
  const Index element = unit().type(survey(call.operands[0])).element;
  const Index type = collections.elementFor(collections.elementFor(element, whole(0), span), first, span);
  const Value total = emitter().variable(collections.asElement(first, type, span), span);
  forEachItem(call.operands[0], [&](const Item& next) {
    const Dynamic sum =
        operators_.narrowed(operators_.binary(Operator::Add, total, packed(next, span), call.name), span);
    emitter().store(total, collections.asElement(sum, type, span), span);
  });
  return Value::located(type, total.at);
}

Value Expressions::anyOrAll(const Expr& call) {
  const Span& span = call.span;
  requirePositional(call, 1, 1);
  const bool isAny = call.name.text == "any";
  const Expr& items = call.operands[0];
  // Python makes all of a list before it looks, and only as much of a generator as it needs.
  const bool stopsEarly = items.kind == ExprKind::Comprehension && items.number != 0;
  const Value result = emitter().variable(Value::scalar(kBool, isAny == stopsEarly ? 1 : 0), span);
  if (stopsEarly) {
    std::vector<Index> decided;
    forEachTurn(std::span(items.operands).subspan(1), [&] { branch(items.operands[0], isAny, decided); });
    emitter().store(result, Value::scalar(kBool, isAny ? 0 : 1), span);
    emitter().landAll(decided);
  } else {
    forEachItem(items, [&](const Item& next) {
      const Value holds = operators_.truth(packed(next, span), span);
      emitter().store(result, emitter().apply(isAny ? Op::BitOr : Op::BitAnd, kBool, result, holds, span), span);
    });
  }
  return Value::located(kBool, result.at);
}

Dynamic Expressions::extremeOf(const Expr& call) {
  const Span& span = call.span;
  requireArguments(call, 1, {"", "default"});
  Collections& collections = operators_.collections();
  Index type = unit().type(survey(call.operands[0])).element;
  if (type == unit().noneType()) type = kInt64;
  const Value best = emitter().temporary(type, span);
  const Value hasAny = emitter().variable(Value::scalar(kBool, 0), span);
  forEachItem(call.operands[0], [&](const Item& item) {
    const Value next = emitter().variable(collections.asElement(packed(item, span), type, span), span);
    const Index isFirst = emitter().jumpUnless(hasAny, span);
    const Operator op = call.name.text == "max" ? Operator::Greater : Operator::Less;
    const Index loses = emitter().jumpUnless(operators_.binary(op, next, best, call.name).cases[0], span);
    emitter().land(isFirst);
    emitter().store(best, next, span);
    emitter().store(hasAny, Value::scalar(kBool, 1), span);
    emitter().land(loses);
  });
  const Expr* otherwise = argument(call, kNone, "default");
  if (otherwise == nullptr) {
    emitter().failUnless(hasAny, {concat('`', call.name.text, "` has nothing to choose from; give it a `default=`")},
                         {}, span);
    return best;
  }
  const Dynamic fallback = evaluate(*otherwise);
  Merge merge(emitter(), span);
  const Index isEmpty = emitter().jumpUnless(hasAny, span);
  merge.add(best);
  emitter().land(isEmpty);
  merge.add(fallback);
  return merge.finish();
}

Value Expressions::bytesOf(const Expr& call) {
  const Span& span = call.span;
  if (call.operands.size() > 1) throw Unsupported{span, concat("this form of `", call.name.text, '`')};
  if (call.operands.empty()) return bytesLiteral({.span = span});
  const Expr& source = call.operands[0];
  const bool isItems =
      source.kind == ExprKind::Comprehension || source.kind == ExprKind::Array || source.kind == ExprKind::Tuple ||
      (source.kind == ExprKind::Call && (source.name.text == "range" || source.name.text == "reversed"));
  if (isItems) return collect(source, kUint8);

  Collections& collections = operators_.collections();
  const Dynamic given = evaluate(source);
  if (std::ranges::all_of(given.cases, [this](const Value& next) { return typing().isInteger(next); })) {
    const Value count = emitter().pinned(operators_.integer(given, "a count of bytes", span), span);
    emitter().failUnless(emitter().apply(Op::AtMostInt, kBool, whole(0), count, span),
                         {"a count of bytes cannot be ", ""}, {count}, span);
    return collections.repeated(bytesLiteral({.span = span, .name = {std::string(1, '\0')}}), count, span);
  }
  const Value sequence = collections.sequenceOf(given, "making bytes of", span);
  const Index type = collections.listType(kUint8, unit().type(sequence.type).length, span);
  if (unit().type(sequence.type).element == unit().noneType()) return sequences().emptyList(type, span);
  return sequences().converted(sequence, type, span, [&](const Value& next, Index byte) {
    return collections.asElement(next.type == byte ? next : operators_.seen(next), byte, span);
  });
}

bool Expressions::isBigEndian(const Expr* order) {
  if (order == nullptr) return true;
  const Value written = valueAs(*order, kString);
  if (!written.isConstant) throw Unsupported{order->span, "a computed byte order"};
  const std::string& text = unit().program.strings[static_cast<Index>(written.slots[0])];
  if (text != "big" && text != "little") throw SourceError(order->span, R"(a byte order is "big" or "little")");
  return text == "big";
}

Value Expressions::toBytes(const Expr& call) {
  constexpr Slot kMostComputed = 64;
  const Span& span = call.span;
  requireArguments(call, 0, {"length", "byteorder", "signed"});
  const Dynamic number = copyOf(emitter(), evaluate(call.operands[0]), span);
  const Expr* written = argument(call, 1, "length");
  const Value length = written == nullptr
                           ? whole(1)
                           : copyOf(emitter(), operators_.integer(evaluate(*written), "a length", span), span).cases[0];
  const bool isBig = isBigEndian(argument(call, 2, "byteorder"));
  const bool isSigned = flag(argument(call, kNone, "signed"));
  const auto apply = [&](Operator op, const Dynamic& left, const Dynamic& right) {
    return operators_.narrowed(operators_.binary(op, left, right, call.name), span);
  };

  // What is left above its bytes must be 0, or with a sign -1 too.
  const Dynamic above =
      apply(Operator::ShiftRight, number,
            apply(Operator::Subtract, apply(Operator::Multiply, length, whole(8)), whole(isSigned ? 1 : 0)));
  const Value isLowEnough = apply(Operator::AtMost, above, whole(0)).cases[0];
  const Value fits = emitter().apply(Op::BitAnd, kBool, isLowEnough,
                                     apply(Operator::AtLeast, above, whole(isSigned ? -1 : 0)).cases[0], span);
  const Index holds = emitter().jumpIf(fits, span);
  emitter().fail({{"", " does not fit in ", isSigned ? " bytes" : " bytes with no sign"}, {kString, kInt64}},
                 {textOf(number, "", span), length}, span);
  emitter().land(holds);

  const Value result = sequences().emptyList(
      operators_.collections().listType(
          kUint8, static_cast<std::uint64_t>(length.isConstant ? std::max<Slot>(length.slots[0], 1) : kMostComputed),
          span),
      span);
  sequences().repeat(length, span, [&](const Value& index) {
    const Dynamic position =
        isBig ? apply(Operator::Subtract, apply(Operator::Subtract, length, whole(1)), index) : Dynamic(index);
    sequences().push(
        result,
        operators_.convert(apply(Operator::ShiftRight, number, apply(Operator::Multiply, position, whole(8))), kUint8,
                           span),
        span);
  });
  return Value::located(result.type, result.at);
}

Dynamic Expressions::fromBytes(const Expr& call, Reach reach) {
  constexpr Index kWordBytes = 8;
  const Span& span = call.span;
  requireArguments(call, 1, {"", "byteorder", "signed"});
  Expr asBytes{.kind = ExprKind::Call, .span = span, .name = {"bytes", span}, .operands = {call.operands[0]}};
  const Value bytes = emitter().variable(bytesOf(asBytes), span);
  if (!isBigEndian(argument(call, 1, "byteorder"))) operators_.collections().reverse(bytes, span);
  const bool isSigned = flag(argument(call, kNone, "signed"));
  // An unsigned word may need all 64 bits. Anything else is kept an int64, which is simpler for what uses it.
  const bool mayFillWord = !isSigned && (unit().type(bytes.type).length == kWordBytes || reach == Reach::Masked);

  const auto apply = [&](Op op, const Value& left, const Value& right) {
    return emitter().apply(op, kInt64, left, right, span);
  };
  const Value total = emitter().variable(whole(0), span);
  sequences().repeat(sequences().count(bytes, span), span, [&](const Value& index) {
    const Value byte = emitter().variable(operators_.seen(sequences().at(bytes, index, span)), span);
    if (isSigned) {
      const Index isLater = emitter().jumpIf(index, span);
      emitter().store(byte, apply(Op::WrapSigned, byte, whole(64 - 8)), span);
      emitter().land(isLater);
    }
    if (mayFillWord)
      emitter().failUnless(
          emitter().apply(Op::EqualInt, kBool, apply(Op::ShiftRightUnsigned, total, whole(64 - 8)), span),
          {"this integer outgrows 64 bits"}, {}, span);
    emitter().store(total,
                    apply(Op::AddInt, apply(mayFillWord ? Op::ShiftLeft : Op::ShiftLeftChecked, total, whole(8)), byte),
                    span);
  });
  return Value::located(mayFillWord ? kUint64 : kInt64, total.at);
}

}  // namespace arche::python
