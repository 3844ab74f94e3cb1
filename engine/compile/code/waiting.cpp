// A condition is compiled in line, so it may read the body's locals. The run wakes the body to test it.
#include "engine/compile/code/waiting.h"

#include <utility>

#include "engine/base/text.h"
#include "engine/compile/declarations.h"
#include "engine/compile/shared_functions.h"

namespace arche {
namespace {

Value anyElement() { return Value::scalar(kInt64, -1); }
Value newWait() { return Value::scalar(kInt64, 0); }

}  // namespace

void Waiting::requireReceived(Index port, Index message, const Span& span) const {
  const PortDefinition& definition = unit_.component(component_).ports[port];
  if (findPortMessage(definition.receives, message) != nullptr) return;
  throw SourceError(span, concat("the port `", definition.name, "` does not list ",
                                 unit_.program.messages[message].name, "; add it to the port's `receives`"));
}

Waiting::Arm Waiting::arm(const Expr& port, const Name& message) {
  requirePart(component_, "wait", port.span);
  const std::vector<const Expr*> steps = pathSteps(port);
  Arm arm{actions_.portNamed(steps.empty() ? Name{"", port.span} : steps[0]->name), anyElement(),
          resolveMessage(unit_, message)};
  const PortDefinition& definition = unit_.component(component_).ports[arm.port];
  const bool isIndexed = definition.isArray && steps.size() == 2 && steps[1]->kind == ExprKind::Element;
  if (steps.size() > 1 && !isIndexed) throw SourceError(port.span, concat("write `", definition.name, "` alone"));
  requireReceived(arm.port, arm.message, message.span);
  if (isIndexed)
    arm.element = emitter_.pinned(expressions_.checkedIndex(steps[1]->operands[1], definition.length), port.span);
  return arm;
}

std::vector<Index> Waiting::replies(const Actions::Outlet& outlet, const Name& name) {
  if (!name.text.empty()) {
    const Index message = resolveMessage(unit_, name);
    requireReceived(outlet.port, message, name.span);
    return {message};
  }
  const PortDefinition& port = unit_.component(component_).ports[outlet.port];
  if (port.receives.empty())
    throw SourceError(name.span, concat("the port `", port.name, "` takes no reply; add one, as in `receives DATA`"));
  std::vector<Index> messages;
  messages.reserve(port.receives.size());
  for (const PortMessage& listed : port.receives) messages.push_back(listed.message);
  return messages;
}

Value Waiting::patience(const Expr* timeout) {
  if (timeout == nullptr) return Value::scalar(kDuration, kNever);
  Value time = emitter_.pinned(expressions_.valueAs(*timeout, kDuration), timeout->span);
  time.producer = kNone;
  return time;
}

Value Waiting::listen(Awaitable awaited, const Value& element, const Value& wait, const Span& span) {
  requirePart(component_, "wait", span);
  unit_.component(component_).awaits = true;
  expressions_.noteEffect(Effect::Waits, span);
  unit_.program.awaitables.push_back(std::move(awaited));
  const Operand b = emitter_.read(element, span);
  const Operand c = emitter_.read(wait, span);
  return emitter_.produce({.op = Op::Listen, .n = sizeOf(unit_.program.awaitables) - 1, .b = b, .c = c}, kInt64, span);
}

void Waiting::await(const Value& wait, const Value& patience, const Span& span) {
  emitter_.emit({.op = Op::Await, .n = emitter_.top(), .b = wait.at, .c = emitter_.read(patience, span)}, span);
}

Waiting::Taken Waiting::take(const Value& wait, Index payloadSlots, const Span& span) {
  const Operand result = emitter_.reserve(1 + payloadSlots, span);
  emitter_.emit({Op::Take, 1 + payloadSlots, result, wait.at}, span);
  return {Value::located(kInt64, result), shifted(result, 1)};
}

Waiting::Taken Waiting::receive(std::span<const Arm> arms, const Value& patience, const Span& span) {
  expressions_.noteEffect(Effect::Receives, span);
  Value wait = newWait();
  Index largest = 0;
  for (const Arm& arm : arms) {
    wait = listen({Awaitable::Kind::Message, arm.port, arm.message}, arm.element, wait, span);
    largest = std::max(largest, unit_.program.messages[arm.message].size);
  }
  await(wait, patience, span);
  return take(wait, largest, span);
}

Waiting::Taken Waiting::request(const Actions::Outlet& outlet, const Actions::Payload& payload,
                                std::span<const Index> replies, const Value& patience, const Span& span) {
  const Awaitable reply{Awaitable::Kind::Reply, outlet.port, replies.size() == 1 ? replies[0] : kNone};
  const Value wait = listen(reply, Value::located(kInt64, outlet.element.at), newWait(), span);
  actions_.send(outlet, payload, span, Op::Request);
  await(wait, patience, span);
  Index largest = 0;
  for (const Index message : replies) largest = std::max(largest, unit_.program.messages[message].size);
  return take(wait, largest, span);
}

Value Waiting::is(const Taken& taken, Slot choice, const Span& span) {
  return emitter_.apply(Op::EqualInt, kBool, taken.choice, Value::scalar(kInt64, choice), span);
}

Value Waiting::messageOf(const Taken& taken, Index message) const {
  return Value::located(unit_.program.messages[message].type, taken.payload);
}

Value Waiting::until(const Span& written, const std::function<Value()>& condition, const Value& patience,
                     const Span& span) {
  const Value wait = listen({.kind = Awaitable::Kind::Condition, .text = std::string(unit_.sources.text(written))},
                            anyElement(), newWait(), span);
  const Value holds = emitter_.temporary(kBool, span);
  const Index top = emitter_.top();
  const Index start = emitter_.beginLoop();

  // The condition's own calls and effects are kept apart, for components/effects.cpp to check.
  FunctionInfo& body = unit_.functions[function_];
  const std::size_t calls = body.calls.size();
  std::map<Effect, Span> effects = std::exchange(body.effects, {});
  emitter_.store(holds, condition(), span);
  component_.conditions.push_back(
      {.calls = {body.calls.begin() + static_cast<std::ptrdiff_t>(calls), body.calls.end()}, .effects = body.effects});
  effects.merge(body.effects);
  body.effects = std::move(effects);

  const Index over =
      emitter_.jumpIf(emitter_.produce({.op = Op::Retest, .b = wait.at, .c = holds.at}, kBool, span), span);
  emitter_.releaseTo(top);
  await(wait, patience, span);
  emitter_.emit({Op::Loop, start}, span);
  emitter_.land(over);
  take(wait, 0, span);
  return holds;
}

void Waiting::lock(const Expr& written) {
  requirePart(component_, "hold a lock", written.span);
  const Index lock = expressions_.memberNamed(written, Member::Kind::Lock);
  if (lock == kNone) {
    const std::vector<std::string> locks = component_.memberNames({Member::Kind::Lock});
    const std::string& name = written.name.text;
    throw SourceError(written.span,
                      concat(component_.decl->name.text, " has no lock `", name, "`; ",
                             locks.empty() ? concat("declare it with `lock ", name, '`') : suggestion(name, locks)));
  }
  const Index top = emitter_.top();
  const Value wait = listen({Awaitable::Kind::Lock, lock}, anyElement(), newWait(), written.span);
  await(wait, patience(nullptr), written.span);
  take(wait, 0, written.span);
  emitter_.releaseTo(top);
  held_.push_back(lock);
}

void Waiting::freeLocksPast(std::size_t count, const Span& span) {
  for (std::size_t i = held_.size(); i-- > count;) emitter_.emit({Op::Unlock, held_[i]}, span);
}

}  // namespace arche
