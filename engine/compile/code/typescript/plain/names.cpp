// What a name means: a local, something of the model's, `self`, `msg`, or one of JavaScript's own.
#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/code/typescript/plain/body_compiler.h"
#include "engine/compile/code/typescript/plain/maths.h"

namespace arche::typescript {
namespace {

bool mentionsName(const Syntax& node, std::string_view name) {
  return (node.kind == Syntax::Kind::Name && node.text == name) ||
         std::ranges::any_of(node.children, [&](const Syntax& child) { return mentionsName(child, name); });
}

}  // namespace

// Of a name that is no local, or of a library's member.
std::optional<Binding> BodyCompiler::bindingOf(const Syntax& node) {
  std::string path = node.text;
  if (node.kind == Kind::Member) {
    const std::optional<Binding> owner = node[0].kind == Kind::Name ? bindingOf(node[0]) : std::nullopt;
    if (!owner || owner->kind != Binding::Kind::Library) return std::nullopt;
    path = joinPath(node[0].text, node.text);
  } else if (node.kind != Kind::Name || findLocal(path) != nullptr) {
    return std::nullopt;
  }
  std::optional<Binding> binding = bind(unit_, context_.message, {path, node.span});
  const bool mayBeReplaced =
      binding ? binding->givesWay && (replaced_.contains(path) || replaced_.contains("*")) : replaced_.contains(path);
  if (mayBeReplaced) refuse(concat("uses `", path, "`, which another body may replace through `globalThis`"));
  return binding;
}

bool BodyCompiler::isApi(const Syntax& node, std::string_view name) {
  const std::optional<Binding> binding = node.kind == Kind::Name && node.text == name ? bindingOf(node) : std::nullopt;
  return binding && binding->kind == Binding::Kind::Api;
}

// `Math.abs` or `NaN`, if nothing hides it. Otherwise empty.
std::string BodyCompiler::builtInNameOf(const Syntax& node) {
  const Syntax& root = node.kind == Kind::Member ? node[0] : node;
  if (root.kind != Kind::Name || findLocal(root.text) != nullptr || bindingOf(root)) return "";
  return node.kind == Kind::Member ? joinPath(root.text, node.text) : root.text;
}

Index BodyCompiler::typeNamed(const Syntax& node) {
  const std::optional<Binding> binding = bindingOf(node);
  return binding && binding->kind == Binding::Kind::Type ? binding->row : kNone;
}

// Or a library's member.
JsValue BodyCompiler::name(const Syntax& node) {
  if (const Local* local = node.kind == Kind::Name ? findLocal(node.text) : nullptr) {
    if (!local->value) refuse(concat("may use `", node.text, "` before it has a value"));
    return *local->value;
  }
  const std::optional<Binding> binding = bindingOf(node);
  if (!binding) {
    const std::string builtIn = builtInNameOf(node);
    if (const std::optional<double> constant = builtInConstant(builtIn)) return JsValue::number(*constant);
    if (builtIn != "undefined") refuse(concat("uses `", builtIn, '`'));
    return JsValue::undefined();
  }
  if (binding->kind == Binding::Kind::Constant)
    return values_.load(Value::constant(binding->constant->type, binding->constant->slots));
  if (binding->kind == Binding::Kind::Field) {
    return message_->kind == JsKind::Message ? fieldOfMessage(*message_, node.text) : field(*message_, node.text);
  }
  if (isApi(node, "msg") && message_) return *message_;
  if (isApi(node, "index") && portElement_) return *portElement_;
  refuse(concat("uses `", node.text, "` as a value"));
}

// As in QuickJS, `msg` and `index` are fixed when the body starts.
void BodyCompiler::takeMessage(const Syntax& body) {
  if (!component_.isComponent()) return;
  const MessageContext& context = context_.message;
  const auto elementOfPort = [&] {
    return JsValue::whole(values_.produce({Op::PortIndex}, kInt64), {0, limits::kPorts});
  };
  // A body that has waited for a message has an `index` without a job's.
  const bool needsElement =
      mentionsName(body, "index") && (context.known != kNone || !unit_.component(component_).awaits);
  if (context.known != kNone) {
    message_ = values_.load(Value::located(unit_.program.messages[context.known].type, operand(Space::Message, 0)));
    if (needsElement) portElement_ = elementOfPort();
    return;
  }
  if (!needsElement && !context.fieldsAreBare && !mentionsName(body, "msg")) return;

  // Any message that the part takes may have led here.
  std::set<Index> received;
  Index largest = 0;
  for (const PortDefinition& port : unit_.component(component_).ports) {
    for (const PortMessage& listed : port.receives) {
      received.insert(listed.message);
      largest = std::max(largest, listed.size);
    }
  }
  const Value choice = emitter_.variable(Values::integer(-1), span());
  const Operand payload = emitter_.reserve(largest, span());
  if (largest > 0) emitter_.emit({Op::Clear, largest, payload}, span());
  std::vector<std::pair<Slot, Index>> options;
  for (const Index message : received) {
    const Index type = unit_.program.messages[message].type;
    const Index other = emitter_.emit({.op = Op::JumpUnlessMessage, .c = message}, span());
    emitter_.store(choice, Values::integer(message), span());
    emitter_.store(Value::located(type, payload), Value::located(type, operand(Space::Message, 0)), span());
    emitter_.land(other);
    options.emplace_back(message, type);
  }
  message_ = messageOf(choice, payload, std::move(options), true);
  if (needsElement) portElement_ = values_.choose(message_->isUndefined, JsValue::undefined, elementOfPort);
}

// `pose` for `self.pose`, and `p.v` for `self.p.v`.
std::optional<std::string> BodyCompiler::pathInSelf(const Syntax& node) {
  if (node.kind != Kind::Member || !component_.isComponent()) return std::nullopt;
  if (isApi(node[0], "self")) return node.text;
  const std::optional<std::string> outer = pathInSelf(node[0]);
  return outer ? std::optional(joinPath(*outer, node.text)) : std::nullopt;
}

const Member* BodyCompiler::memberOfSelf(const Syntax& node, Member::Kind kind) {
  const std::optional<std::string> path = pathInSelf(node);
  const Member* found = path ? component_.member(*path) : nullptr;
  return found != nullptr && found->kind == kind ? found : nullptr;
}

Value BodyCompiler::placeOfVariable(const std::string& path) {
  Expr variable{.kind = ExprKind::Member, .span = span(), .name = {path, span()}};
  variable.operands.push_back({.kind = ExprKind::Name, .span = span(), .name = {"self", span()}});
  return expressions_.value(variable);
}

// As the action language would write a path from one of the part's ports, if its indices are fixed.
std::optional<Expr> BodyCompiler::pathExpression(const Syntax& node) {
  if (memberOfSelf(node, Member::Kind::Port) != nullptr)
    return Expr{.kind = ExprKind::Name, .span = span(), .name = {node.text, span()}};
  std::optional<Expr> owner =
      node.kind == Kind::Member || node.kind == Kind::Element ? pathExpression(node[0]) : std::nullopt;
  if (!owner) return std::nullopt;
  Expr step{.kind = node.kind == Kind::Member ? ExprKind::Member : ExprKind::Element,
            .span = span(),
            .name = {node.text, span()}};
  step.operands.push_back(std::move(*owner));
  if (node.kind == Kind::Member) return step;
  const JsValue index = value(node[1]);
  if (index.kind != JsKind::Whole || !index.value.isConstant)
    refuse("reads an actuator's output at an index that is computed");
  step.operands.push_back({.kind = ExprKind::Integer, .span = span(), .number = index.value.slots[0]});
  return step;
}

// A variable, a statistic's figure or an actuator's output.
std::optional<JsValue> BodyCompiler::ofSelf(const Syntax& node) {
  if (const Member* variable = memberOfSelf(node, Member::Kind::Variable)) {
    const std::string path = *pathInSelf(node);
    JsValue loaded = values_.load(placeOfVariable(path), "self." + path);
    if (loaded.isObject()) loaded.variable = variable->index;
    return loaded;
  }
  if (node.kind != Kind::Member) return std::nullopt;
  const auto figure = static_cast<Index>(std::ranges::find(kFigureNames, node.text) - kFigureNames.begin());
  if (const Member* statistic = memberOfSelf(node[0], Member::Kind::Statistic);
      statistic != nullptr && figure < kFigureNames.size()) {
    const Index type = typeOfFigure(static_cast<Figure>(figure));
    const Value result = values_.produce({.op = Op::Figure, .n = statistic->index, .c = figure}, type);
    return JsValue::real(type == kFloat64 ? result : values_.apply(Op::IntToFloat, kFloat64, result));
  }
  if (const std::optional<Expr> output = node.text == "output" ? pathExpression(node) : std::nullopt) {
    const Value result = expressions_.value(*output);
    return JsValue::real(Value::located(kFloat64, result.at));
  }
  if (isApi(node[0], "self")) refuse(concat("uses `self.", node.text, "` as a value"));
  return std::nullopt;
}

}  // namespace arche::typescript
