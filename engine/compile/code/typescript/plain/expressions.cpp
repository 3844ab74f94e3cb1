// Expressions, worked out from left to right. A value is copied if what comes after it might change its place.
#include <algorithm>
#include <cstdlib>

#include "engine/base/text.h"
#include "engine/compile/code/typescript/plain/body_compiler.h"

namespace arche::typescript {

JsValue BodyCompiler::value(const Syntax& node, ZeroSign sign) {
  const Span outer = std::exchange(values_.span, node.span);
  JsValue result = evaluate(node, sign);
  if (seen_ != nullptr && !node.seenAs.empty()) seen_->emplace_back(node.seenAs, values_.pinned(result));
  values_.span = outer;
  return result;
}

JsValue BodyCompiler::evaluate(const Syntax& node, ZeroSign sign) {
  switch (node.kind) {
    case Kind::Number:
      return JsValue::number(std::strtod(node.text.c_str(), nullptr));
    case Kind::String:
      return JsValue::string(node.text);
    case Kind::Keyword:
      if (node.text == "null") refuse("uses `null`");
      return JsValue::boolean(Values::flag(node.text == "true"));
    case Kind::Name:
      return name(node);
    case Kind::Template: {
      Text text;
      for (const JsValue& piece : valuesOf(node.children)) text = text + values_.textOf(piece);
      return JsValue::string(std::move(text));
    }
    case Kind::Array:
    case Kind::Object:
      return literal(node);
    case Kind::Sequence:
      for (const Syntax& earlier : std::span(node.children).first(node.children.size() - 1)) effect(earlier);
      return value(node.children.back(), sign);
    case Kind::Member:
    case Kind::Element:
      return member(node);
    case Kind::Call:
    case Kind::New:
      return call(node, false);
    case Kind::Await:
      return node[0].kind == Kind::Call ? call(node[0], true) : value(node[0], sign);
    case Kind::Unary:
      if (node.text == "typeof" || node.text == "delete") refuse(concat("uses `", node.text, '`'));
      return operators_.unary(
          node.text, value(node[0], node.text.size() == 1 && node.text != "~" ? sign : ZeroSign::IsIgnored), sign);
    case Kind::Binary:
      return binary(node, sign);
    case Kind::Logical:
      return logical(node.text, value(node[0], sign), [&] { return value(node[1], sign); });
    case Kind::Conditional:
      return conditional(node, sign);
    case Kind::Assign:
      return assignment(node, true);
    default:
      return update(node);
  }
}

// For an expression whose value nothing takes.
void BodyCompiler::effect(const Syntax& node) {
  if (node.kind == Kind::Assign) {
    assignment(node, false);
  } else if (node.kind == Kind::Logical && node.text != "??") {
    Jumps skips;
    branch(node[0], node.text == "||", skips);
    effect(node[1]);
    emitter_.landAll(skips);
  } else {
    value(node);
  }
}

void BodyCompiler::branch(const Syntax& test, bool jumpsWhen, Jumps& jumps) {
  if (test.kind == Kind::Unary && test.text == "!") return branch(test[0], !jumpsWhen, jumps);
  if (test.kind == Kind::Logical && test.text != "??") {
    const bool settlesWhen = test.text == "||";
    Jumps settled;
    branch(test[0], settlesWhen, settlesWhen == jumpsWhen ? jumps : settled);
    branch(test[1], jumpsWhen, jumps);
    return emitter_.landAll(settled);
  }
  const Value holds = values_.truthOf(value(test, ZeroSign::IsIgnored));
  if (holds.isConstant && (holds.slots[0] != 0) != jumpsWhen) return;
  jumps.push_back(jumpsWhen ? emitter_.jumpIf(holds, test.span) : emitter_.jumpUnless(holds, test.span));
}

JsValue BodyCompiler::held(const JsValue& value, const Syntax& later) {
  if (later.mayCall || later.mayReplace) keptAsView(value, !later.mayReplace);
  return later.mayAct ? values_.pinned(value) : value;
}

JsValue BodyCompiler::keptAsView(const JsValue& value, bool onlyInCalls) {
  if (value.variable != kNone)
    (onlyInCalls ? reliance_.viewedInCalls : reliance_.viewed).try_emplace(value.variable, span());
  for (const JsValue& item : value.items) keptAsView(item, onlyInCalls);
  return value;
}

std::vector<JsValue> BodyCompiler::valuesOf(std::span<const Syntax> nodes) {
  std::vector<JsValue> all;
  for (const Syntax& node : nodes) {
    for (std::size_t i = 0; (node.mayCall || node.mayReplace) && i < all.size(); ++i)
      keptAsView(all[i], !node.mayReplace);
    all.push_back(values_.pinned(value(node.kind == Kind::Property ? node[0] : node)));
  }
  return all;
}

JsValue BodyCompiler::binary(const Syntax& node, ZeroSign sign) {
  const std::string& op = node.text;
  if (const Index type = op == "instanceof" ? typeNamed(node[1]) : kNone; type != kNone)
    return JsValue::boolean(isInstance(value(node[0]), type));
  // `x == null` is `x === undefined`, since nothing plain is null.
  if ((op == "==" || op == "!=") && node[1].kind == Kind::Keyword && node[1].text == "null")
    return operators_.binary(op, value(node[0]), JsValue::undefined(), sign);

  // The sign of a zero shows only in the sign of a zero result, but for a divisor or a power's base.
  ZeroSign ofOperands = op == "/" || op == "**" ? ZeroSign::Matters : sign;
  if (Operators::isComparison(op) || Operators::isBitwise(op)) ofOperands = ZeroSign::IsIgnored;
  const JsValue left = held(value(node[0], ofOperands), node[1]);
  return operators_.binary(op, left, value(node[1], ofOperands), sign);
}

JsValue BodyCompiler::logical(std::string_view op, const JsValue& left, const Values::Maker& right) {
  const Value keepsLeft = op == "??"   ? values_.opposite(left.isUndefined)
                          : op == "||" ? values_.truthOf(left)
                                       : values_.opposite(values_.truthOf(left));
  const auto kept = [&] {
    // What `&&` keeps of an object can only be `undefined`, and what the others keep cannot be.
    if (op == "&&") return left.isObject() ? JsValue::undefined() : left;
    return withoutUndefined(left);
  };
  return values_.choose(keepsLeft, kept, right);
}

JsValue BodyCompiler::conditional(const Syntax& node, ZeroSign sign) {
  Jumps otherwise;
  branch(node[0], false, otherwise);
  Values::Junction junction(values_);
  junction.arrive(value(node[1], sign));
  emitter_.landAll(otherwise);
  junction.arrive(value(node[2], sign));
  return junction.finish();
}

JsValue BodyCompiler::literal(const Syntax& node) {
  JsValue made;
  made.kind = JsKind::Literal;
  made.isArray = node.kind == Kind::Array;
  made.items = valuesOf(node.children);
  for (const Syntax& property : std::span(node.children).first(made.isArray ? 0 : node.children.size())) {
    if (std::ranges::count(made.keys, property.text) > 0) refuse(concat("gives `", property.text, "` twice"));
    made.keys.push_back(property.text);
  }
  return made;
}

JsValue BodyCompiler::assignment(const Syntax& node, bool isUsed) {
  const std::string& op = node.text;
  const Reference target = reference(node[0], node[1]);
  const Index stored =
      target.key && target.owner.kind == JsKind::Data ? typeOf(target.owner).element : target.place.type;
  const bool dropsSign = !isUsed && stored != kNone && unit_.type(stored).kind != TypeKind::Float;
  const ZeroSign sign = dropsSign ? ZeroSign::IsIgnored : ZeroSign::Matters;
  const auto store = [&](const JsValue& result) {
    JsValue kept = isUsed ? values_.pinned(result) : result;
    write(target, kept);
    return kept;
  };
  if (op.empty()) return store(value(node[1], sign));
  if (op == "&&" || op == "||" || op == "??")
    return logical(op, read(target), [&] { return store(value(node[1], sign)); });
  const JsValue before = held(read(target), node[1]);
  return store(operators_.binary(op, before, value(node[1], op == "/" || op == "**" ? ZeroSign::Matters : sign), sign));
}

JsValue BodyCompiler::update(const Syntax& node) {
  const Reference target = reference(node[0], {});
  JsValue before = values_.pinned(operators_.numeric(read(target)));
  JsValue after = operators_.stepped(before, node.text == "+" ? 1 : -1);
  write(target, after);
  return node.kind == Kind::Prefix ? after : before;
}

}  // namespace arche::typescript
