// `recv`, `call`, `select` and `wait_until`. Each gives None after a timeout.
#include "engine/base/text.h"
#include "engine/compile/code/python/expressions.h"
#include "engine/compile/declarations.h"

namespace arche::python {
namespace {

bool isTimeout(const Expr* written) { return written != nullptr && written->kind != ExprKind::None; }

}  // namespace

Dynamic Expressions::message(const Expr& written) {
  const std::string& name = written.name.text;
  if (written.kind != ExprKind::Name || !isLocal(name)) {
    if (const std::optional<Actions::Payload> named = actions->namedMessage(written)) return named->value;
  }
  // A slip in the message's name is an error, not a library call.
  const bool isCall = written.kind == ExprKind::Call && name.find('.') == std::string::npos;
  if (isCall && !isOwnCall(written) && name != "pop") resolveMessage(unit(), written.name);
  const Dynamic payload = evaluate(written);
  const auto isRecord = [this](const Value& next) { return typing().kindOf(next) == TypeKind::Record; };
  if (std::ranges::none_of(payload.cases, isRecord))
    throw SourceError(written.span, "expected a message, as in M(k=v)");
  return payload;
}

Name Expressions::messageName(const Expr& written) const {
  Name name = dottedNameOf(written);
  if (name.text.empty())
    throw SourceError(written.span, "expected a message's name alone, as in `await recv(self.rx, ACK, ms(5))`");
  return name;
}

Value Expressions::patienceOf(const Expr* timeout) const {
  return waiting->patience(isTimeout(timeout) ? timeout : nullptr);
}

Dynamic Expressions::outcome(const Waiting::Taken& taken, std::span<const Index> messages, bool isByArm,
                             bool mayTimeOut, const Span& span) {
  if (messages.size() == 1 && !mayTimeOut) return waiting->messageOf(taken, messages[0]);
  Merge merge(emitter(), span);
  for (Index i = 0; i < messages.size(); ++i) {
    const bool isLast = i + 1 == messages.size() && !mayTimeOut;
    const Index other =
        isLast ? kNone : emitter().jumpUnless(waiting->is(taken, isByArm ? i : messages[i], span), span);
    merge.add(waiting->messageOf(taken, messages[i]));
    if (!isLast) emitter().land(other);
  }
  if (mayTimeOut) merge.add(none());
  return merge.finish();
}

// select((self.rx, ACK), (self.rx, NAK), ms(5))
Dynamic Expressions::selected(const Expr& call) {
  std::vector<Waiting::Arm> arms;
  std::vector<Index> messages;
  const Expr* timeout = nullptr;
  for (const Expr& next : call.operands) {
    const bool isPair = (next.kind == ExprKind::Tuple || next.kind == ExprKind::Array) && next.operands.size() == 2;
    if (!isPair && (&next != &call.operands.back() || arms.empty())) break;
    if (isPair)
      messages.push_back(arms.emplace_back(waiting->arm(next.operands[0], messageName(next.operands[1]))).message);
    if (!isPair) timeout = &next;
  }
  if (arms.empty() || arms.size() + (timeout != nullptr ? 1 : 0) != call.operands.size())
    throw SourceError(call.span,
                      "write `await select((self.rx, ACK), (self.rx, NAK), ms(5))`, with or without the timeout");
  return outcome(waiting->receive(arms, patienceOf(timeout), call.span), messages, true, isTimeout(timeout), call.span);
}

// call(self.tx, READ(reg=1), DATA, ms(5)), where the reply's name and the timeout may each be left out.
Dynamic Expressions::requested(const Expr& call) {
  requireArguments(call, 2, {"", "", "", "timeout"});
  const Actions::Outlet outlet = actions->outlet(call.operands[0]);
  const Dynamic request = held(message(call.operands[1]), call.operands.back());
  if (!request.isStatic())
    throw Unsupported{call.operands[1].span, "a `call` with a local that holds several types; `match` it first"};
  const Expr* third = argument(call, 2, "");
  const Name written = third == nullptr ? Name{} : dottedNameOf(*third);
  const bool namesReply =
      !written.text.empty() && !isLocal(written.text) && unit().declared.find(Namespace::Type, written) != kNone;
  if (call.operands.size() == 4 && !namesReply) resolveMessage(unit(), messageName(call.operands[2]));
  const Expr* timeout = argument(call, namesReply ? 3 : 2, "timeout");
  const std::vector<Index> replies = waiting->replies(outlet, namesReply ? written : Name{"", call.span});
  const Waiting::Taken taken =
      waiting->request(outlet, {request.cases[0], call.operands[1].span}, replies, patienceOf(timeout), call.span);
  return outcome(taken, replies, false, isTimeout(timeout), call.span);
}

std::optional<Dynamic> Expressions::waited(const Expr& call) {
  const std::string& name = call.name.text;
  if (waiting == nullptr || isLocal(name) || isOwnCall(call) || recordCalled(call) != kNone ||
      unit().declared.find(Namespace::Callable, call.name) != kNone)
    return std::nullopt;
  if (name == "select") return selected(call);
  if (name == "call") return requested(call);
  if (name == "recv") {
    requireArguments(call, 2, {"", "", "timeout"});
    const Waiting::Arm arm = waiting->arm(call.operands[0], messageName(call.operands[1]));
    const Expr* timeout = argument(call, 2, "timeout");
    return outcome(waiting->receive({&arm, 1}, patienceOf(timeout), call.span), {&arm.message, 1}, true,
                   isTimeout(timeout), call.span);
  }
  if (name != "wait_until") return std::nullopt;

  requireArguments(call, 1, {"", "timeout"});
  const Expr& condition = call.operands[0].kind == ExprKind::Lambda ? call.operands[0].operands[0] : call.operands[0];
  const Value patience = patienceOf(argument(call, 1, "timeout"));
  const Value holds = waiting->until(
      condition.span, [&] { return operators_.truth(evaluate(condition), condition.span); }, patience, call.span);
  Merge merge(emitter(), call.span);
  const Index timedOut = emitter().jumpUnless(holds, call.span);
  merge.add(holds);
  emitter().land(timedOut);
  merge.add(none());
  return merge.finish();
}

}  // namespace arche::python
