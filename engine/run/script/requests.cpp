// What an activation may ask of the engine.
#include <algorithm>
#include <utility>

#include "engine/base/limits.h"
#include "engine/base/random.h"
#include "engine/run/script/turn.h"
#include "engine/run/waits.h"
#include "engine/vm/actuator.h"

namespace arche {
namespace {

constexpr std::int64_t kExceptionFuel = 100;

// Sets the flag for as long as it lives.
class Unawaited {
 public:
  Unawaited(bool& flag, bool value) : flag_(flag), before_(std::exchange(flag, value)) {}
  Unawaited(const Unawaited&) = delete;
  Unawaited& operator=(const Unawaited&) = delete;
  ~Unawaited() { flag_ = before_; }

 private:
  bool& flag_;
  bool before_;
};

// kNever itself is no double.
Time timeFrom(double nanoseconds) {
  return nanoseconds > static_cast<double>(kLongestRun) ? kNever : static_cast<Time>(nanoseconds);
}

}  // namespace

ScriptValue ScriptTurn::serve(ScriptAsk ask, const ScriptRequest& request) {
  if (const auto* text = std::get_if<std::string>(&request.value)) fuel_ -= static_cast<std::int64_t>(text->size() / 8);
  switch (ask) {
    case ScriptAsk::Take:
      return std::move(offered_[below(static_cast<double>(taken_++), offered_.size())]);
    case ScriptAsk::Push:
      if (pushed_.size() > limits::kStackSlots) throw BadRequest{};
      pushed_.push_back(request.value);
      return 0.0;
    case ScriptAsk::Read:
    case ScriptAsk::Write:
      return accessVariable(request, ask == ScriptAsk::Write);
    case ScriptAsk::Output:
      return output(request);
    case ScriptAsk::Message:
      return offerMessage();
    case ScriptAsk::PortIndex:
      return body_.portElement() == kNone ? -1.0 : body_.portElement();
    case ScriptAsk::Send:
    case ScriptAsk::Reply:
    case ScriptAsk::Request:
      return transmit(request, ask);
    case ScriptAsk::Store:
      store(request);
      return 0.0;
    case ScriptAsk::Draw:
      return draw(request);
    case ScriptAsk::Observe:
    case ScriptAsk::Forget:
    case ScriptAsk::Figure:
      return serveStatistic(ask, request);
    case ScriptAsk::Log:
      fuel_ -= limits::kEffectFuel;
      body_.logText(textIn(request.value));
      return 0.0;
    case ScriptAsk::Uniform:
      return random::uniform(stream());
    case ScriptAsk::Gauss:
      return random::gauss(stream());
    case ScriptAsk::LookUp: {
      const Table& table = program_.tables[below(request.first, program_.tables.size())];
      return asFloat(canonicalSlot(lookUp(table, request.second, numberIn(request.value))));
    }
    case ScriptAsk::Maths: {
      const ScriptMaths& function = kScriptMaths[below(request.first, kScriptMaths.size())];
      const double x = request.second;
      return function.ofOne != nullptr ? function.ofOne(x) : function.ofTwo(x, numberIn(request.value));
    }
    case ScriptAsk::Caught:
      fuel_ -= kExceptionFuel;
      return 0.0;
    case ScriptAsk::Work:
      if (!(request.first >= 0)) throw BadRequest{};
      fuel_ -= static_cast<std::int64_t>(std::min<double>(request.first, limits::kBodyFuel));
      if (fuel_ < 0) fail(Failure::Runaway);
      return 0.0;
    case ScriptAsk::Wcet:
    case ScriptAsk::Consume:
    case ScriptAsk::Owed:
      return serveTime(ask, request);
    case ScriptAsk::Part:
      return static_cast<double>(part_.index);
    case ScriptAsk::Stray:
      body_.noteStrayCallback(below(request.first, program_.parts.size()), placeOf(textIn(request.value)));
      return 0.0;
    default:
      if (ask < ScriptAsk::Convert) return serveWait(ask, request);
      if (ask < ScriptAsk::Wait) return serveCall(ask, request);
      endTurn(ask, request);
      return 0.0;
  }
}

ScriptValue ScriptTurn::serveCall(ScriptAsk ask, const ScriptRequest& request) {
  const Unawaited unawaited(body_.isUnawaited_, request.second != 0);
  if (ask == ScriptAsk::ResumeCall) {
    const auto held = scripts_.callees.extract(below(request.first, kNone));
    if (held.empty() || held.mapped().activation != activation_) throw BadRequest{};
    return runBytecode(signatureOf(held.mapped().function), held.key());
  }
  if (ask == ScriptAsk::Call) return runBytecode(signatureOf(request.first), kNone);
  const std::vector<Index> types = ask == ScriptAsk::Convert ? std::vector{below(request.first, program_.types.size())}
                                                             : signatureOf(request.first).parameters;
  offer(types, takePushed(types).data());
  return 0.0;
}

ScriptValue ScriptTurn::serveTime(ScriptAsk ask, const ScriptRequest& request) {
  // Only the outermost activation can pause without making a promise of some call that is not awaited.
  if (ask == ScriptAsk::Owed) return outer_ == nullptr ? static_cast<double>(std::exchange(body_.owed_, 0)) : 0.0;
  if (ask == ScriptAsk::Wcet) {
    const Unawaited unawaited(body_.isUnawaited_, request.second != 0);
    return static_cast<double>(body_.wcet(signatureOf(request.first).function));
  }
  if (!(request.first >= 0)) throw BadRequest{};
  return static_cast<double>(body_.consume(timeFrom(request.first)));
}

void ScriptTurn::endTurn(ScriptAsk ask, const ScriptRequest& request) {
  const Signature& signature = signatureOf(instruction_.n);
  const ScriptAction limit = startAction();
  takeNumbersBack();
  if (ask == ScriptAsk::Finish) {
    if (signature.result != kNone) std::ranges::copy(takePushed({&signature.result, 1}), frame_);
    isOver_ = true;
    outcome_ = vm::Outcome::Returned;
  } else if (ask == ScriptAsk::Wait || ask == ScriptAsk::Spend) {
    if (limit == ScriptAction::StartInGuard || !(request.first >= 0)) throw BadRequest{};
    body_.registers.delay = timeFrom(request.first);
    if (ask == ScriptAsk::Spend && body_.consume(body_.registers.delay) == 0) throw BadRequest{};
    outcome_ = ask == ScriptAsk::Wait ? vm::Outcome::Waits : vm::Outcome::Spends;
  } else {
    const Index state = below(request.first, part_.component->machine.states.size());
    isOver_ = request.second != 0;
    if (limit != ScriptAction::Start || state == kRootState || (isOver_ && signature.result != kNone))
      throw BadRequest{};
    body_.registers.state = state;
    outcome_ = vm::Outcome::Goes;
  }
}

// The verifier cannot vouch for the part that a top-level function runs in.
Slot& ScriptTurn::stream() {
  if (part_.component->stream == kNone) throw BadRequest{};
  return body_.registers.start(Space::Part)[part_.component->stream];
}

ScriptValue ScriptTurn::accessVariable(const ScriptRequest& request, bool writes) {
  const Index index = below(request.first, part_.component->variables.size());
  const Variable& variable = part_.component->variables[index];
  const Index slot = below(request.second, program_.types[variable.type].size);
  const Type& type = scalarAt(variable.type, slot);
  if (variable.isContinuous()) body_.readNetwork();
  const bool isShared = std::ranges::binary_search(sharedVariables_, index);
  if (isShared) takeNumbersBack();
  Slot& stored = body_.registers.start(Space::Part)[variable.offset + slot];
  if (writes && variable.kind != VariableKind::Var && variable.kind != VariableKind::Quantity) throw BadRequest{};
  if (writes) stored = fromScript(type, request.value);
  if (isShared) shareNumbers();
  if (!writes) return toScript(type, stored);
  if (variable.kind == VariableKind::Quantity) body_.assignStates({&stored, 1});
  if (std::ranges::binary_search(program_.scripts.networkInputs[program_.parts[part_.index].component], index))
    body_.touchNetwork();
  return 0.0;
}

void ScriptTurn::store(const ScriptRequest& request) {
  const Variable& variable = part_.component->variables[below(request.first, part_.component->variables.size())];
  const Index room = program_.types[variable.type].size;
  const Index slot = below(request.second, room);
  const Index type = below(numberIn(request.value), program_.types.size());
  if (variable.kind != VariableKind::Var || program_.types[type].size > room - slot) throw BadRequest{};
  std::ranges::copy(takePushed({&type, 1}), body_.registers.start(Space::Part) + variable.offset + slot);
  body_.touchNetwork();
}

ScriptValue ScriptTurn::draw(const ScriptRequest& request) {
  const auto distribution = static_cast<random::Distribution>(below(request.first, random::kDistributionNames.size()));
  const Type& type = program_.types[distribution == random::Distribution::Integers ? kInt64 : kFloat64];
  const std::optional<Slot> drawn =
      random::draw(distribution, stream(), fromScript(type, request.second), fromScript(type, request.value));
  return drawn ? ScriptValue(numberOf(type, *drawn)) : std::string(random::requirementOf(distribution));
}

ScriptValue ScriptTurn::serveStatistic(ScriptAsk ask, const ScriptRequest& request) {
  const Index statistic = below(request.first, part_.component->statistics.size());
  if (ask == ScriptAsk::Figure) {
    const auto figure = static_cast<Figure>(below(request.second, kFigureNames.size()));
    return numberOf(program_.types[typeOfFigure(figure)], body_.figure(statistic, figure));
  }
  if (!std::isfinite(request.second)) throw BadRequest{};
  ask == ScriptAsk::Observe ? body_.observe(statistic, request.second) : body_.forget(statistic);
  return 0.0;
}

double ScriptTurn::output(const ScriptRequest& request) {
  const std::vector<PortDefinition>& ports = part_.component->ports;
  const PortDefinition& port = ports[below(request.first, ports.size())];
  const Index data = port.data + below(request.second, port.length) * port.stride;
  Index which = below(numberIn(request.value), kNone);
  for (const PortMessage& listed : port.receives) {
    if (which < listed.numbers.size())
      return Drive::load(body_.registers.start(Space::Part) + data + listed.numbers[which].inPort)
          .outputAt(body_.now());
    which -= sizeOf(listed.numbers);
  }
  throw BadRequest{};
}

double ScriptTurn::offerMessage() {
  const event::Arrival* arrival = body_.trigger();
  if (arrival == nullptr) return -1;
  const Index type = program_.messages[body_.message()].type;
  offer({&type, 1}, body_.state_.heap.at(arrival->payload));
  return type;
}

ScriptValue ScriptTurn::transmit(const ScriptRequest& request, ScriptAsk ask) {
  const bool replies = ask == ScriptAsk::Reply;
  if (ask == ScriptAsk::Request && !part_.component->awaits) throw BadRequest{};
  fuel_ -= limits::kEffectFuel;
  const Index type = below(replies ? request.first : numberIn(request.value), program_.types.size());
  const std::vector<Slot> payload = takePushed({&type, 1});
  const auto found = std::ranges::find(program_.messages, type, &Message::type);
  const auto message = static_cast<Index>(found - program_.messages.begin());
  if (replies) {
    if (found == program_.messages.end())
      return program_.types[type].name + " is not a message; declare it with `message`";
    const std::optional<std::string> problem = body_.reply(message, payload.data());
    return problem ? ScriptValue(*problem) : 0.0;
  }
  const std::vector<PortDefinition>& ports = part_.component->ports;
  const PortDefinition& port = ports[below(request.first, ports.size())];
  const PortMessage* listed = findPortMessage(port.sends, message);
  if (port.isInput || listed == nullptr) throw BadRequest{};
  const auto entry = static_cast<Index>(listed - port.sends.data());
  const Index outlet = port.outletOf(entry, below(request.second, port.length));
  ask == ScriptAsk::Request ? body_.request(outlet, payload.data()) : body_.send(outlet, payload.data());
  return 0.0;
}

const Signature& ScriptTurn::signatureOf(double function) const {
  const std::vector<Signature>& signatures = program_.scripts.signatures;
  const Index wanted = below(function, kNone);
  const auto found = std::ranges::lower_bound(signatures, wanted, {}, &Signature::function);
  if (found == signatures.end() || found->function != wanted ||
      (found->component != kNone && found->component != program_.parts[part_.index].component)) {
    throw BadRequest{};
  }
  return *found;
}

// Starts the callee, or resumes `suspended`. It runs on a stack of its own, since the bytecode that led here still uses
// the usual one.
double ScriptTurn::runBytecode(const Signature& callee, Index suspended) {
  vm::Stack stack;
  if (suspended == kNone) {
    const std::vector<Slot> arguments = takePushed(callee.parameters);
    stack.resize(vm::kFirstFrame + (callee.result == kNone ? 0 : program_.types[callee.result].size));
    stack.insert(stack.end(), arguments.begin(), arguments.end());
  }
  takeNumbersBack();
  vm::Registers& registers = body_.registers;
  vm::Stack* const callersStack = registers.stack;
  const std::int64_t fuelBefore = fuel_;
  body_.interpreter_.attach(body_, stack, program_.functions[callee.function].frameSize);
  body_.findPayload();
  registers.awaited = 0;
  const vm::Outcome outcome =
      suspended == kNone ? body_.interpreter_.call(body_, callee.function) : body_.resumeSuspended(suspended);
  registers.use(*callersStack);
  registers.start(Space::Frame) = frame_;
  body_.charge(fuelBefore - fuel_);
  shareNumbers();

  if (outcome == vm::Outcome::Failed) fail(Failure::AlreadyReported);
  if (vm::isOver(outcome)) {
    if (failure_ == Failure::None && callee.result != kNone) offer({&callee.result, 1}, &stack[vm::kFirstFrame]);
    return static_cast<double>(CallOutcome::Returned);
  }

  // The callee has stopped. JavaScript is told where it is kept, and waits or runs `goto` on its behalf.
  const Index kept = body_.storage_.suspend(part_.index, stack, registers.rest);
  if (kept != kNone) scripts_.callees[kept] = {activation_, callee.function};
  const bool goes = outcome == vm::Outcome::Goes;
  const Slot awaited = std::exchange(registers.awaited, 0);
  if (Wait* wait = awaited != 0 && body_.waits() != nullptr ? body_.waits()->find(part_, awaited) : nullptr)
    wait->body = kept;
  const double delay = registers.delay >= kNever ? HUGE_VAL : static_cast<double>(registers.delay);
  offered_ = {kept == kNone ? -1.0 : kept, goes ? registers.state : delay, static_cast<double>(awaited)};
  taken_ = 0;
  if (goes) return static_cast<double>(CallOutcome::Goes);
  return static_cast<double>(outcome == vm::Outcome::Waits ? CallOutcome::Waits : CallOutcome::Spends);
}

}  // namespace arche
