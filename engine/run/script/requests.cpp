// What a task may ask of the engine.
#include <algorithm>
#include <utility>

#include "engine/base/limits.h"
#include "engine/base/random.h"
#include "engine/run/script/call.h"
#include "engine/vm/actuator.h"

namespace arche {
namespace {

constexpr std::int64_t kExceptionFuel = 100;

// Exchanges two stacks for as long as it lives. Neither moves in memory.
class StackSwap {
 public:
  StackSwap(std::vector<Slot>& one, std::vector<Slot>& other) : one_(one), other_(other) { one_.swap(other_); }
  StackSwap(const StackSwap&) = delete;
  StackSwap& operator=(const StackSwap&) = delete;
  ~StackSwap() { one_.swap(other_); }

 private:
  std::vector<Slot>& one_;
  std::vector<Slot>& other_;
};

}  // namespace

ScriptValue Run::ScriptCall::serve(ScriptAsk ask, const ScriptRequest& request) {
  const Activity& activity = caller_.activity;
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
      return run_.hasMessage(caller_) ? static_cast<double>(program_.ports[activity.port].element) : -1;
    case ScriptAsk::Send:
    case ScriptAsk::Reply:
      return transmit(request, ask == ScriptAsk::Reply);
    case ScriptAsk::Log:
      fuel_ -= limits::kEffectFuel;
      if (const std::string& text = textIn(request.value); run_.traces())
        run_.sink_->write(
            {.time = run_.now_, .kind = TraceKind::Log, .part = activity.part, .subject = kNone, .text = text});
      return 0.0;
    case ScriptAsk::Now:
      return static_cast<double>(run_.now_);
    case ScriptAsk::Uniform:
      return random::uniform(*run_.dataOf(activity, activity.component->stream));
    case ScriptAsk::Gauss:
      return random::gauss(*run_.dataOf(activity, activity.component->stream));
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
      if (fuel_ < 0) doom(Doom::Runaway);
      return 0.0;
    case ScriptAsk::Part:
      return static_cast<double>(activity.part);
    case ScriptAsk::Stray:
      noteStray(below(request.first, program_.parts.size()), placeOf(textIn(request.value)));
      return 0.0;
    default:
      if (ask < ScriptAsk::Wait) return serveCall(ask, request);
      endTurn(ask, request);
      return 0.0;
  }
}

void Run::ScriptCall::noteStray(Index part, Index place) {
  if (run_.isRehearsing_ || !run_.scripts_.notedStrays.insert(place).second) return;
  run_.report(TraceKind::Note, part, place,
              "this callback is dropped, since its body returned before another part settled the promise; await the "
              "promise in that body");
}

ScriptValue Run::ScriptCall::serveCall(ScriptAsk ask, const ScriptRequest& request) {
  if (ask == ScriptAsk::ResumeCall) {
    const auto held = run_.scripts_.held.extract(below(request.first, kNone));
    if (held.empty() || held.mapped().task != task_) throw BadRequest{};
    return runBytecode(signatureOf(held.mapped().function), held.key());
  }
  if (ask == ScriptAsk::Call) return runBytecode(signatureOf(request.first), kNone);
  const std::vector<Index> types = ask == ScriptAsk::Convert ? std::vector{below(request.first, program_.types.size())}
                                                             : signatureOf(request.first).parameters;
  offer(types, takePushed(types).data());
  return 0.0;
}

void Run::ScriptCall::endTurn(ScriptAsk ask, const ScriptRequest& request) {
  const Signature& signature = signatureOf(instruction_.n);
  const ScriptAction limit = startAction();
  if (ask == ScriptAsk::Finish) {
    if (signature.result != kNone) std::ranges::copy(takePushed({&signature.result, 1}), frame_);
    isOver_ = true;
    outcome_ = Outcome{};
  } else if (ask == ScriptAsk::Wait) {
    if (limit == ScriptAction::StartInGuard || !(request.first >= 0)) throw BadRequest{};
    // kNever itself is no double.
    const Time delay = request.first > 0x1p53 ? kNever : static_cast<Time>(request.first);
    // A task that another reached through bytecode is woken through that other.
    const bool sleeps = outer_ == nullptr && instruction_.c != 0;
    if (sleeps) run_.scripts_.lastToSleep = task_;
    outcome_ = {sleeps ? Outcome::Kind::Sleeps : Outcome::Kind::Waits, kNone, delay};
  } else {
    const Index state = below(request.first, caller_.activity.component->machine.states.size());
    isOver_ = request.second != 0;
    if (limit != ScriptAction::Start || state == kRootState || (isOver_ && signature.result != kNone))
      throw BadRequest{};
    outcome_ = {Outcome::Kind::Goes, kNone, state};
  }
}

ScriptValue Run::ScriptCall::accessVariable(const ScriptRequest& request, bool writes) {
  const Activity& activity = caller_.activity;
  const Index index = below(request.first, activity.component->variables.size());
  const Variable& variable = activity.component->variables[index];
  const Index slot = below(request.second, program_.types[variable.type].size);
  const Type& type = scalarAt(variable.type, slot);
  if (!writes) {
    if (variable.isContinuous()) run_.readNetwork();
    return toScript(type, *run_.dataOf(activity, variable.offset + slot));
  }
  if (variable.kind != VariableKind::Var) throw BadRequest{};
  *run_.dataOf(activity, variable.offset + slot) = fromScript(type, request.value);
  if (std::ranges::binary_search(program_.scripts.networkInputs[program_.parts[activity.part].component], index))
    run_.touchNetwork();
  return 0.0;
}

double Run::ScriptCall::output(const ScriptRequest& request) {
  const std::vector<PortDefinition>& ports = caller_.activity.component->ports;
  const PortDefinition& port = ports[below(request.first, ports.size())];
  const Index data = port.data + below(request.second, port.length) * port.stride;
  Index which = below(numberIn(request.value), kNone);
  for (const PortMessage& portMessage : port.receives) {
    if (which < portMessage.numbers.size())
      return Drive::load(run_.dataOf(caller_.activity, data + portMessage.numbers[which].inPort)).outputAt(run_.now_);
    which -= sizeOf(portMessage.numbers);
  }
  throw BadRequest{};
}

double Run::ScriptCall::offerMessage() {
  if (!run_.hasMessage(caller_)) return -1;
  const Event& event = run_.queue_[caller_.job];
  const Index type = program_.messages[event.message].type;
  offer({&type, 1}, run_.heap_.at(event.detail));
  return type;
}

ScriptValue Run::ScriptCall::transmit(const ScriptRequest& request, bool replies) {
  fuel_ -= limits::kEffectFuel;
  const Index type = below(replies ? request.first : numberIn(request.value), program_.types.size());
  const std::vector<Slot> payload = takePushed({&type, 1});
  const auto found = std::ranges::find(program_.messages, type, &Message::type);
  const auto message = static_cast<Index>(found - program_.messages.begin());
  if (replies) {
    if (found == program_.messages.end())
      return program_.types[type].name + " is not a message; declare it with `message`";
    std::string problem;
    return run_.reply(caller_, message, payload.data(), problem) ? ScriptValue(0.0) : problem;
  }
  const std::vector<PortDefinition>& ports = caller_.activity.component->ports;
  const PortDefinition& port = ports[below(request.first, ports.size())];
  const PortMessage* portMessage = findPortMessage(port.sends, message);
  if (port.isInput || portMessage == nullptr) throw BadRequest{};
  const Index first = caller_.activity.firstPort + port.firstPort;
  run_.send(first + below(request.second, port.length), *portMessage, payload.data());
  return 0.0;
}

const Signature& Run::ScriptCall::signatureOf(double function) const {
  const std::vector<Signature>& signatures = program_.scripts.signatures;
  const Index wanted = below(function, kNone);
  const auto found = std::ranges::lower_bound(signatures, wanted, {}, &Signature::function);
  if (found == signatures.end() || found->function != wanted ||
      found->component != program_.parts[caller_.activity.part].component) {
    throw BadRequest{};
  }
  return *found;
}

// Starts the callee, or resumes `body`. It runs on a stack of its own, since the VM that led here still uses the usual
// one.
double Run::ScriptCall::runBytecode(const Signature& callee, Index body) {
  std::vector<Slot> stack;
  if (body == kNone) {
    const std::vector<Slot> arguments = takePushed(callee.parameters);
    stack.resize(kFirstFrame + (callee.result == kNone ? 0 : program_.types[callee.result].size));
    stack.insert(stack.end(), arguments.begin(), arguments.end());
  }
  const Outcome outcome = [&] {
    const StackSwap swap(stack, run_.scratch_.stack);
    return body == kNone ? run_.callWith(caller_, callee.function, fuel_) : run_.resumeWith(caller_, body, fuel_);
  }();
  fuel_ = run_.scratch_.fuelLeft;

  if (outcome.kind == Outcome::Kind::Failed) doom(Doom::AlreadyReported);
  if (outcome.isOver()) {
    if (doom_ == Doom::None && callee.result != kNone) offer({&callee.result, 1}, &stack[kFirstFrame]);
    return static_cast<double>(CallOutcome::Returned);
  }
  if (outcome.body != kNone) run_.scripts_.held[outcome.body] = {task_, callee.function};
  offered_ = {outcome.body == kNone ? -1.0 : outcome.body, static_cast<double>(outcome.value)};
  taken_ = 0;
  return static_cast<double>(outcome.waits() ? CallOutcome::Waits : CallOutcome::Goes);
}

}  // namespace arche
