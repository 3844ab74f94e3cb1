// Checks each action against the component's ports and states, so that the run need not.
#include "engine/compile/code/actions.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/components/states.h"
#include "engine/compile/declarations.h"
#include "engine/compile/shared_functions.h"

namespace arche {
namespace {

SourceError notListed(const PortDefinition& port, const Message& message, const Span& span) {
  return {span, concat("the port `", port.name, "` does not list ", message.name, "; add it to the port's `sends`")};
}

}  // namespace

Index noteTimeTaken(Unit& unit, ComponentInfo& component, const Span& span, std::string_view what) {
  component.takesTime = true;
  return unit.platformThing(&component, span, concat(what, ": a body takes no time"));
}

Index noteConsume(Unit& unit, ComponentInfo& component, const Span& span) {
  return noteTimeTaken(unit, component, span, concat("`consume` in ", component.decl->name.text));
}

void spendWcet(Emitter& emitter, const BodyContext& context, const Span& span) {
  if (context.wcet == kNone) return;
  emitter.emit({Op::Note, context.wcet}, span);
  emitter.emit({.op = Op::Wcet, .n = emitter.top(), .c = context.function}, span);
}

Index Actions::portNamed(const Name& name) const {
  const Member* member = component_.member(name.text);
  if (member != nullptr) unit_.noteUse(name, member->span);
  if (member != nullptr && member->kind == Member::Kind::Port) return member->index;
  if (member != nullptr && member->kind == Member::Kind::Broken) throw SourceError::alreadyReported();
  if (member != nullptr && member->kind == Member::Kind::Delegation) {
    throw SourceError(name.span, concat('`', name.text, "` is an inner part's port; only that part sends on it"));
  }
  throw SourceError(name.span, withCure(concat(component_.decl->name.text, " has no port `", name.text, '`'),
                                        suggestion(name.text, component_.memberNames({Member::Kind::Port}))));
}

Actions::Outlet Actions::outlet(const Expr& written) {
  requirePart(component_, "send", written.span);
  const std::vector<const Expr*> steps = pathSteps(written);
  const Span& span = written.span;
  const Index index = portNamed(steps.empty() ? Name{"", span} : steps[0]->name);
  const PortDefinition& port = unit_.component(component_).ports[index];
  if (port.isInput) throw SourceError(span, concat('`', port.name, "` is an in port; answer on it with `reply`"));
  const bool isIndexed = steps.size() == 2 && steps[1]->kind == ExprKind::Element;
  if (port.isArray ? !isIndexed : steps.size() != 1) {
    throw SourceError(span, concat("write `", port.name, port.isArray ? "[i]`: it is an array of ports" : "` alone"));
  }
  const Value element =
      port.isArray ? expressions_.checkedIndex(steps[1]->operands[1], port.length) : Value::scalar(kInt64, 0);
  return {index, emitter_.checked(emitter_.read(element, span), port.length)};
}

// Sending may move the body's own message in memory, so that is sent on from a copy.
Operand Actions::readPayload(const Value& payload, const Span& span) {
  const Operand at = emitter_.read(payload, span);
  return spaceOf(at) == Space::Message ? emitter_.pinned(payload, span).at : at;
}

std::optional<Actions::Payload> Actions::namedMessage(const Expr& written) {
  const std::optional<Name> name = written.kind == ExprKind::Name ? written.name : expressions_.libraryName(written);
  const Index row = name ? unit_.declared.find(Namespace::Type, *name) : kNone;
  if (row == kNone) return std::nullopt;
  const Message& message = unit_.program.messages[resolveMessage(unit_, *name)];
  return Payload{Value::constant(message.type, std::vector<Slot>(message.size)), written.span};
}

bool Actions::forwardTrigger(const Expr& written, const Outlet* outlet,
                             const std::function<void(const Payload&)>& use) {
  if (context_.message.known != kNone || !expressions_.isTrigger(written)) return false;
  const std::vector<PortDefinition>& ports = unit_.component(component_).ports;
  std::vector<Index> exits;
  for (const Index message : context_.message.candidates) {
    const auto lists = [&](const PortDefinition& port) { return findPortMessage(port.sends, message) != nullptr; };
    const Index port = outlet != nullptr ? outlet->port : context_.port;
    if (port == kNone ? std::ranges::none_of(ports, lists) : !lists(ports[port])) continue;
    const Index other = emitter_.emit({.op = Op::JumpUnlessMessage, .c = message}, written.span);
    use({Value::located(unit_.program.messages[message].type, operand(Space::Message, 0)), written.span});
    exits.push_back(emitter_.emit({Op::Jump}, written.span));
    emitter_.land(other);
  }
  if (exits.empty())
    throw SourceError(written.span, "the port sends no message that can trigger this; add one to its `sends`");
  emitter_.emit({Op::Fail, unit_.string("no message that the port sends has triggered this body")}, written.span);
  emitter_.landAll(exits);
  return true;
}

Index Actions::messageIn(const Payload& payload) const {
  const Index message = unit_.messageOf(payload.value.type);
  if (message != kNone) return message;
  const Type& type = unit_.type(payload.value.type);
  if (type.kind == TypeKind::Record && !type.isTuple())
    throw SourceError(payload.span, concat('`', type.name, "` is not a message; declare it with `message`"));
  throw SourceError(payload.span,
                    concat("expected a message, but this is ", expressions_.typing().aType(payload.value.type),
                           "; put it in a message's field"));
}

void Actions::send(const Outlet& outlet, const Payload& payload, const Span& span, Op op) {
  const PortDefinition& port = unit_.component(component_).ports[outlet.port];
  const Index message = messageIn(payload);
  const PortMessage* portMessage = findPortMessage(port.sends, message);
  if (portMessage == nullptr) throw notListed(port, unit_.program.messages[message], payload.span);
  const auto entry = static_cast<Index>(portMessage - port.sends.data());
  const Operand values = readPayload(payload.value, span);
  emitter_.emit({op, outlet.port, entry, values, emitter_.use(outlet.element, span)}, span);
}

void Actions::reply(const Payload& payload, const Span& span) {
  requirePart(component_, "reply", span);
  const Index index = messageIn(payload);
  const Message& message = unit_.program.messages[index];
  const std::vector<PortDefinition>& ports = unit_.component(component_).ports;
  const auto lists = [&](const PortDefinition& port) { return findPortMessage(port.sends, index) != nullptr; };
  // After a `recv`, the reply may be to that message.
  const bool hasOnePort =
      context_.port != kNone && !unit_.functions[context_.function].effects.contains(Effect::Receives);
  if (hasOnePort && !lists(ports[context_.port])) throw notListed(ports[context_.port], message, payload.span);
  // With no port that receives, there is never anything to reply to, which the run reports.
  const auto answering = std::ranges::find_if(ports, &PortDefinition::isInput);
  if (answering != ports.end() && std::ranges::none_of(ports, lists))
    throw notListed(*answering, message, payload.span);
  emitter_.emit({.op = Op::Reply, .n = index, .b = readPayload(payload.value, span)}, span);
}

void Actions::wait(const Expr& delay, const Span& span) {
  requirePart(component_, "wait", span);
  const Index live = emitter_.top();
  const Operand at = emitter_.read(expressions_.valueAs(delay, kDuration), span);
  emitter_.emit({.op = Op::Wait, .n = live, .b = at}, span);
  expressions_.noteEffect(Effect::Waits, span);
}

void Actions::consume(const Expr& time, const Span& span) {
  requirePart(component_, "run `consume`", span);
  const Index live = emitter_.top();
  const Operand at = emitter_.read(expressions_.valueAs(time, kDuration), span);
  emitter_.emit({Op::Note, noteConsume(unit_, component_, span)}, span);
  emitter_.emit({.op = Op::Consume, .n = live, .b = at}, span);
  expressions_.noteEffect(Effect::Consumes, span);
}

bool Actions::isConsume(const Expr& call) const {
  return call.kind == ExprKind::Call && call.name.text == "consume" && call.operands.size() == 1 &&
         !component_.functions.contains("consume") && unit_.declared.find(Namespace::Callable, call.name) == kNone;
}

void Actions::goTo(const Name& state, const Span& span) {
  requirePart(component_, "run `goto`", span);
  emitter_.emit({.op = Op::Goto, .n = emitter_.top(), .c = findState(unit_, component_, state, kRootState)}, span);
  expressions_.noteEffect(Effect::Goes, span);
}

}  // namespace arche
