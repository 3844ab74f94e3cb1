// TypeScript's way to the waits of run/waits.h. An activation may have many at once, and keeps their timeouts itself.
#include "engine/run/waits.h"

#include <algorithm>

#include "engine/run/body_host.h"
#include "engine/run/script/turn.h"

namespace arche {

ScriptValue ScriptTurn::serveWait(ScriptAsk ask, const ScriptRequest& request) {
  if (ask == ScriptAsk::Retest && body_.rehearsedWait() != 0) {
    body_.retest(0, request.first != 0);
    return 0.0;
  }
  // Another part's waits may be open, so even a guard asks.
  Waits* const waits = part_.component->awaits && !body_.isInGuard() ? body_.waits() : nullptr;
  if (waits == nullptr && ask == ScriptAsk::Settled) return 0.0;
  if (waits == nullptr || !(request.first >= 0 && request.first < 0x1p53)) throw BadRequest{};
  const auto number = static_cast<Slot>(request.first);
  switch (ask) {
    case ScriptAsk::Listen:
      return listen(*waits, request);
    case ScriptAsk::Await:
      return waits->await(part_, number, kNever) ? 0.0 : 1.0;
    case ScriptAsk::Settled:
      for (Wait& wait : body_.state_.pendingOf(part_).waits) {
        const bool isNews =
            wait.status != Wait::Status::Open && wait.status != Wait::Status::Held && wait.waiter.activation != 0;
        if (isNews && wait.waiter.isSameBody(body_.waiter()) && !std::exchange(wait.isTold, true))
          return static_cast<double>(wait.number);
      }
      return 0.0;
    case ScriptAsk::End:
      return endWait(*waits, number);
    case ScriptAsk::Cancel:
      waits->drop(part_, [number](const Wait& wait) { return wait.number == number; });
      return 0.0;
    case ScriptAsk::Unlock:
      return waits->unlock(part_, body_.waiter(), static_cast<Index>(number)) ? 1.0 : 0.0;
    default:
      throw BadRequest{};
  }
}

double ScriptTurn::listen(Waits& waits, const ScriptRequest& request) {
  const Component& component = *part_.component;
  Awaitable awaited{
      static_cast<Awaitable::Kind>(below(request.first, static_cast<std::size_t>(Awaitable::Kind::Lock) + 1))};
  if (awaited.kind != Awaitable::Kind::Condition)
    awaited.member =
        below(request.second, awaited.kind == Awaitable::Kind::Lock ? component.locks.size() : component.ports.size());
  if (numberIn(request.value) >= 0) {
    const auto found = std::ranges::find(program_.messages, below(numberIn(request.value), kNone), &Message::type);
    awaited.message = below(static_cast<double>(found - program_.messages.begin()), program_.messages.size());
  }
  const std::vector<Slot> given = takePushed(std::array<Index, 3>{kInt64, kInt64, kBool});
  fuel_ -= limits::kEffectFuel + std::ssize(body_.state_.pendingOf(part_).waits);
  Wait& wait = waits.listen(part_, body_.waiter(), awaited, given[0], given[1]);
  wait.repeats = given[2] != 0;
  return static_cast<double>(wait.number);
}

double ScriptTurn::endWait(Waits& waits, Slot number) {
  const Wait* wait = waits.find(part_, number);
  Index type = kNone;
  Index element = 0;
  if (wait != nullptr && wait->event != kNone) {
    const event::Arrival& arrival = *body_.state_.events[wait->event].as<event::Arrival>();
    type = program_.messages[waits.messageOf(arrival)].type;
    element = program_.ports[arrival.port].element;
  }
  std::vector<Slot> result(1 + (type == kNone ? 0 : program_.types[type].size));
  if (std::optional<std::string> problem = body_.take(number, result)) fail(Failure::Error, std::move(*problem));
  if (type == kNone) return -1;
  result[0] = element;
  offer(std::array<Index, 2>{kInt64, type}, result.data());
  return type;
}

// When the outermost activation ends, so do any that it left waiting.
void ScriptTurn::dropWaits() {
  if (!part_.component->awaits || body_.isInGuard() || body_.waits() == nullptr) return;
  body_.waits()->drop(part_, [this, self = body_.waiter()](const Wait& wait) {
    return outer_ == nullptr ? wait.waiter.activation != 0 && wait.waiter.isSameBody(self)
                             : wait.waiter.activation == activation_;
  });
}

// Nothing of the activation changes, and the copy of its body ends here.
vm::Outcome ScriptTurn::testCondition() {
  host_->enter(*this, static_cast<double>(ScriptAction::Test), static_cast<double>(body_.rehearsedWait()), 0);
  if (ending_) std::rethrow_exception(ending_);
  return vm::Outcome::Failed;
}

}  // namespace arche
