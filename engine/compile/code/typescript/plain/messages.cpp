// Ports and messages, and all that is awaited.
#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/compile/code/typescript/plain/body_compiler.h"

namespace arche::typescript {

BodyCompiler::PortElement BodyCompiler::portOf(const Syntax& node, std::string_view user) {
  const bool isIndexed = node.kind == Kind::Element;
  const Member* port = memberOfSelf(isIndexed ? node[0] : node, Member::Kind::Port);
  const PortDefinition* definition = port == nullptr ? nullptr : &unit_.component(component_).ports[port->index];
  if (definition == nullptr || (isIndexed && !definition->isArray))
    refuse(concat("gives `", user, "` a port that is not written as `self.tx` or `self.tx[i]`"));
  if (!isIndexed) return {port->index, definition->isArray ? std::nullopt : std::optional(Values::integer(0))};
  const Index length = definition->length;
  const std::pair<Value, Value> index = indexBelow(value(node[1], ZeroSign::IsIgnored), Values::integer(length));
  values_.failIf(values_.opposite(index.second), [&] {
    const bool sends = user == "send" || user == "call";
    return concat("TypeError: ", user, " takes ",
                  sends ? "one port, as in self.tx or self.tx[0]" : "a port and then a message, as in self.rx, ACK",
                  ", not undefined");
  });
  return {port->index, emitter_.checkIndex(index.first, length, span())};
}

Actions::Outlet BodyCompiler::outletOf(const Syntax& node, std::string_view user) {
  const PortElement chosen = portOf(node, user);
  const PortDefinition& port = unit_.component(component_).ports[chosen.port];
  if (port.isInput || !chosen.element) refuse(concat("gives `", user, "` what is not one out port"));
  return {chosen.port, emitter_.checked(emitter_.read(*chosen.element, span()), port.length)};
}

// Calls `use` for each message that it may be.
void BodyCompiler::withPayload(const Syntax& node, const std::function<void(const Actions::Payload&)>& use) {
  const Index named = typeNamed(node);
  JsValue message = named != kNone ? construct(named, {}) : value(node);
  if (!message.isObject() || (message.kind != JsKind::Message && message.type == kNone))
    refuse("sends what is no message");
  values_.failIf(message.isUndefined, [] { return "TypeError: expected a message, as in M({ k: v }), not undefined"; });
  message.mayBeUndefined = false;
  if (message.kind != JsKind::Message) {
    Value payload = conversions_.convertOrZero(message, message.type, typeOf(message).name);
    return use({std::move(payload), span()});
  }
  for (const auto& [choice, type] : message.options) {
    const Index other =
        emitter_.jumpUnless(values_.apply(Op::EqualInt, kBool, message.value, Values::integer(choice)), span());
    use({asOption(message, type).value, span()});
    emitter_.land(other);
  }
}

JsValue BodyCompiler::messageOf(const Value& choice, Operand payload, std::vector<std::pair<Slot, Index>> options,
                                bool mayBeNone) {
  JsValue message;
  message.kind = JsKind::Message;
  message.value = choice;
  message.payload = payload;
  message.options = std::move(options);
  message.mayBeUndefined = mayBeNone;
  if (mayBeNone) message.isUndefined = values_.apply(Op::LessInt, kBool, choice, Values::integer(0));
  return message;
}

std::optional<JsValue> BodyCompiler::awaitApi(const std::string& name, std::span<const Syntax> arguments) {
  const std::size_t count = arguments.size();
  const Index live = emitter_.top();
  std::optional<JsValue> result = JsValue::undefined();
  if (count == 1 && (name == "wait" || name == "consume")) {
    const Operand delay = emitter_.read(conversions_.delayOf(value(arguments[0], ZeroSign::IsIgnored), name), span());
    emitter_.emit({.op = name == "wait" ? Op::Wait : Op::Consume, .n = live, .b = delay}, span());
  } else if (count == 1 && name == "goto") {
    const JsValue state = value(arguments[0]);
    if (state.kind != JsKind::String || !state.text.types.empty()) refuse("goes to a state whose name is computed");
    actions_.goTo({state.text.pieces[0], span()}, span());
  } else if (name == "recv" && (count == 2 || count == 3)) {
    result = receive(std::array{arguments.first(2)}, count == 3 ? &arguments[2] : nullptr, name);
  } else if (name == "select" && count > 0 && arguments[0].kind == Kind::Array) {
    const bool hasTimeout = arguments.back().kind != Kind::Array;
    std::vector<std::span<const Syntax>> arms;
    for (const Syntax& arm : arguments.first(count - (hasTimeout ? 1 : 0))) {
      if (arm.kind != Kind::Array || arm.children.size() != 2) refuse("has a `select` whose arms are computed");
      arms.emplace_back(arm.children);
    }
    result = receive(arms, hasTimeout ? &arguments.back() : nullptr, name);
  } else if (name == "call" && count >= 2 && count <= 4) {
    result = request(arguments);
  } else {
    return std::nullopt;
  }
  if (!reliance_.waits) reliance_.waits = span();
  return result;
}

Value BodyCompiler::patienceOf(const Syntax* timeout) {
  const auto never = [] { return Value::scalar(kDuration, kNever); };
  if (timeout == nullptr) return never();
  const JsValue given = values_.pinned(value(*timeout));
  const Value isEndless =
      values_.either(given.isUndefined, operators_.compare("===", given, JsValue::number(HUGE_VAL)));
  return values_.chooseSlot(isEndless, never, [&] { return conversions_.delayOf(given, "wait"); });
}

JsValue BodyCompiler::receive(std::span<const std::span<const Syntax>> arms, const Syntax* timeout,
                              std::string_view user) {
  std::vector<Waiting::Arm> awaited;
  std::vector<std::pair<Slot, Index>> options;
  for (const std::span<const Syntax> arm : arms) {
    const PortElement port = portOf(arm[0], user);
    const Index type = typeNamed(arm[1]);
    const Index message = type == kNone ? kNone : unit_.messageOf(type);
    if (findPortMessage(unit_.component(component_).ports[port.port].receives, message) == nullptr)
      refuse("waits for what is not a message of that port");
    options.emplace_back(std::ssize(awaited), type);
    awaited.push_back({port.port, port.element.value_or(Values::integer(-1)), message});
  }
  const Waiting::Taken taken = waiting_.receive(awaited, patienceOf(timeout), span());
  return messageOf(taken.choice, taken.payload, std::move(options), timeout != nullptr);
}

// `call(self.tx, request, Reply, timeout)`, of which the last two may each be left out.
JsValue BodyCompiler::request(std::span<const Syntax> arguments) {
  const Actions::Outlet outlet = outletOf(arguments[0], "call");
  const Index named = arguments.size() > 2 ? typeNamed(arguments[2]) : kNone;
  const std::span<const Syntax> timeout = arguments.subspan(named == kNone ? 2 : 3);
  std::vector<Index> replies;
  std::vector<std::pair<Slot, Index>> options;
  for (const PortMessage& listed : unit_.component(component_).ports[outlet.port].receives) {
    const Index type = unit_.program.messages[listed.message].type;
    if (named != kNone && named != type) continue;
    replies.push_back(listed.message);
    options.emplace_back(listed.message, type);
  }
  if (replies.empty() || timeout.size() > 1) refuse("has a `call` that no reply fits");
  std::optional<Waiting::Taken> taken;
  withPayload(arguments[1], [&](const Actions::Payload& payload) {
    if (taken) refuse("has a `call` whose request is one of several messages");
    const Value kept = emitter_.variable(payload.value, span());
    taken = waiting_.request(outlet, {kept, span()}, replies, patienceOf(timeout.empty() ? nullptr : timeout.data()),
                             span());
  });
  if (!taken) refuse("has a `call` with no request");
  return messageOf(taken->choice, taken->payload, std::move(options), !timeout.empty());
}

}  // namespace arche::typescript
