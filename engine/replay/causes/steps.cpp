// What a step changes is found by comparing its part's data before and after. What it may read is found in its code.
#include "engine/replay/causes/steps.h"

#include <algorithm>

namespace arche {
namespace {

// kNone when the slot is in none of them.
Index variableAt(const Program& program, const Component& component, Index offset) {
  for (Index i = 0; i < component.variables.size(); ++i) {
    const Variable& variable = component.variables[i];
    if (offset - variable.offset < program.types[variable.type].size) return i;
  }
  return kNone;
}

bool isFmuOutput(const Program& program, const Probe& probe) {
  const Component& component = program.componentOf(probe.part);
  return std::ranges::count(program.fmus, probe.part, &FmuPart::part) > 0 &&
         component.variables[variableAt(program, component, probe.slot - program.parts[probe.part].data)].kind ==
             VariableKind::OutSignal;
}

// With the functions that it calls. TypeScript may read any.
std::vector<Index> variablesRead(const Program& program, const Component& component, Index function) {
  std::vector<Index> variables;
  const auto add = [](std::vector<Index>& list, Index row) {
    if (row != kNone && std::ranges::count(list, row) == 0) list.push_back(row);
  };
  std::vector<Index> functions{function};
  for (std::size_t next = 0; next < functions.size(); ++next) {
    const Function& code = program.functions[functions[next]];
    for (const Instruction& i : std::span(program.code).subspan(code.entry, code.end - code.entry)) {
      if (i.op == Op::Call) add(functions, i.n);
      for (Index row = 0; i.op == Op::Script && row < component.variables.size(); ++row) add(variables, row);
      const Opcode& opcode = opcodeOf(i.op);
      for (const auto& [kind, at] : {std::pair(opcode.a, i.a), std::pair(opcode.b, i.b), std::pair(opcode.c, i.c)}) {
        if (isOperand(kind) && kind != FieldKind::Out && spaceOf(at) == Space::Part)
          add(variables, variableAt(program, component, offsetOf(at)));
      }
    }
  }
  return variables;
}

}  // namespace

StepFollower::StepFollower(const Run& followed)
    : program_(followed.program()),
      data_(followed.state().data),
      histories_(program_.parts.size()),
      reads_(program_.functions.size()) {
  run = &followed;
  next = followed.eventsTraced();
  steps = this;
}

void StepFollower::begin(Index part, const Event* event, const Input* input) {
  endStep();
  step_ = {step_.number + 1, run->now(), part, run->eventsHandled(), next};
  isOpen_ = true;
  isFault_ = false;

  passings_ = run->state().counts.passings;
  began(event, input);
}

void StepFollower::stepBegins(Index part, Index event) {
  const Event* const due = event == kNone ? nullptr : &run->state().events[event];
  begin(part, due, nullptr);
  const PartState& state = run->state().parts[part];
  const bool isMade =
      due == nullptr || due->as<event::ThreadStep>() != nullptr || due->as<event::GotoFromMain>() != nullptr;
  if (isMade) {
    addCause({Cause::Kind::Began, histories_[part].step});
  } else {
    taken(event);
  }
  if (due != nullptr) noteReadsFor(*due);
  if (due == nullptr || due->as<event::Resume>() != nullptr) {
    noteReadsOf(state.component->main);
    if (state.isBusy()) noteReadsFor(run->state().events[state.job.event]);
  }
  // A body that waited for this message goes on with its own locals.
  if (state.component->awaits) addCause({Cause::Kind::Began, histories_[part].step});
}

void StepFollower::inputBegins(const Input& input) {
  const Index part = partOf(program_, input);
  begin(part == kNone ? 0 : part, nullptr, &input);
}

void StepFollower::taken(Index event) {
  const Event& due = run->state().events[event];
  // A part starts again because of a fault. A release, or the fault of a block, comes whatever went before.
  if (due.as<event::StartMachine>() != nullptr || due.as<event::StartMain>() != nullptr)
    return addCause({Cause::Kind::Sent, histories_[due.part].fault});
  if (event >= origins_.size() || due.as<event::ThreadRelease>() != nullptr || due.as<event::FaultBegins>() != nullptr)
    return;
  // Some of these are made without being scheduled, and their row's origin is then an earlier event's.
  const Origin& origin = origins_[event];
  const bool testsWhens = due.as<event::TestWhens>() != nullptr;
  if (testsWhens && origin.time != run->now()) return;
  const bool isMessage = due.as<event::Arrival>() != nullptr;
  const bool isDirect = isMessage || testsWhens || due.as<event::FaultEnds>() != nullptr;
  addCause({isDirect ? Cause::Kind::Sent : Cause::Kind::Began, origin.step, isMessage ? origin.record : -1});
}

void StepFollower::scheduled(Index event) {
  if (event >= origins_.size()) origins_.resize(event + 1);
  const bool isOfStep = isOpen_ && step_.time == run->now();
  origins_[event] = {isOfStep ? step_.number : kNoStep, run->now(), lastSend_};
}

void StepFollower::addCause(const Cause& cause) {
  if (cause.step == kNoStep || cause.step == step_.number) return;
  const auto same = std::ranges::find_if(step_.causes, [&](const Cause& other) {
    return other.step == cause.step && other.variable == cause.variable && other.record == cause.record;
  });
  if (same == step_.causes.end()) return step_.causes.push_back(cause);
  same->kind = std::min(same->kind, cause.kind);
}

void StepFollower::noteReadsFor(const Event& event) {
  const Component& component = program_.componentOf(step_.part);
  if (const auto* timeout = event.as<event::Timeout>()) noteReadsOf(component.machine.transitions[timeout->transition]);
  if (const auto* step = event.as<event::ThreadStep>()) noteReadsOf(program_.threads[step->thread].function);
  if (const auto* release = event.as<event::ThreadRelease>()) noteReadsOf(program_.threads[release->thread].function);
  const auto* arrival = event.as<event::Arrival>();
  if (arrival == nullptr) return;
  const Inlet& inlet = run->executable()->inlets[arrival->inlet];
  noteReadsOf(inlet.onReceive);
  noteReadsOf(inlet.handler);
  if (component.awaits) noteReadsOf(component.main);
  for (const Transition& transition : component.machine.transitions) {
    if (transition.message == inlet.message && run->isIn(step_.part, transition.source)) noteReadsOf(transition);
  }
}

void StepFollower::noteReadsOf(const Transition& transition) {
  noteReadsOf(transition.guard);
  noteReadsOf(transition.action);
}

void StepFollower::noteReadsOf(Index function) {
  if (function == kNone) return;
  std::optional<std::vector<Index>>& reads = reads_[function];
  if (!reads) reads = variablesRead(program_, program_.componentOf(step_.part), function);
  const std::vector<StepNumber>& writes = histories_[step_.part].writes;
  for (const Index variable : *reads) {
    if (variable < writes.size()) addCause({Cause::Kind::Wrote, writes[variable], -1, variable});
  }
}

void StepFollower::afterStepOf(Index part) {
  if (!isOpen_ || (part != step_.part && step_.part != 0)) begin(part, nullptr, nullptr);
}

void StepFollower::write(const TraceEvent& event) {
  const auto* sent = event.as<trace::Send>();
  if (sent != nullptr && sent->bus != kNone) {
    // A frame starts when its bus is free, long after the step that queued it.
    begin(event.part, nullptr, nullptr);
    const std::map<Time, StepNumber>& senders = histories_[event.part].senders;
    if (const auto found = senders.find(sent->queued); found != senders.end())
      addCause({Cause::Kind::Sent, found->second});
  } else if (!isOpen_ || step_.time != event.time || event.kind() == TraceKind::Deadline) {
    begin(event.part, nullptr, nullptr);
    addCause({Cause::Kind::Began, histories_[event.part].step});
  } else if (event.asMessage() == nullptr && event.part != 0) {
    afterStepOf(event.part);
  }
  if (sent != nullptr) lastSend_ = next;
  if (const auto* dropped = event.as<trace::Drop>(); dropped != nullptr && dropped->cause != trace::DropCause::None)
    addCause({Cause::Kind::Updated,
              dropped->cause == trace::DropCause::Crash ? histories_[step_.part].fault : lastSeverance_});
  if (const auto* fault = event.as<trace::Fault>();
      fault != nullptr && (fault->kind == FaultKind::Partition || fault->kind == FaultKind::Cut))
    lastSeverance_ = step_.number;
  isFault_ = isFault_ || event.kind() == TraceKind::Fault;
  if (const auto* change = event.as<trace::StateChange>()) {
    const Machine& machine = program_.componentOf(event.part).machine;
    History& history = histories_[event.part];
    addCause({Cause::Kind::Began, std::exchange(history.stateChange, step_.number)});
    if (change->cause != kNone && event.part == step_.part) noteReadsOf(machine.transitions[change->cause]);
  }
  recorded(next++, event);
}

void StepFollower::noteChanges(Index part) {
  const Slot* const now = run->state().data.data() + program_.parts[part].data;
  Slot* const before = data_.data() + program_.parts[part].data;
  const std::vector<Variable>& variables = program_.componentOf(part).variables;
  for (Index row = 0; row < variables.size(); ++row) {
    const Variable& variable = variables[row];
    const Index size = program_.types[variable.type].size;
    const Slot* const value = now + variable.offset;
    if (variable.kind != VariableKind::Var || std::equal(value, value + size, before + variable.offset)) continue;
    changed(part, variable, before + variable.offset, value);
    std::copy_n(value, size, before + variable.offset);
    std::vector<StepNumber>& writes = histories_[part].writes;
    writes.resize(variables.size(), kNoStep);
    // A restart resets many values at once, whatever they were.
    const StepNumber last = std::exchange(writes[row], step_.number);
    addCause(isFault_ ? Cause{Cause::Kind::Wrote, last} : Cause{Cause::Kind::Updated, last, -1, row});
  }
}

void StepFollower::endStep() {
  if (!std::exchange(isOpen_, false)) return;
  const RunState& state = run->state();
  for (Index part = isFault_ ? 0 : step_.part; part < (isFault_ ? histories_.size() : step_.part + 1); ++part) {
    noteChanges(part);
    History& history = histories_[part];
    if (std::exchange(history.health, state.parts[part].health) != state.parts[part].health)
      history.fault = history.stateChange = step_.number;
  }
  History& history = histories_[step_.part];
  history.step = step_.number;
  if (state.counts.passings != passings_) {
    history.message = step_.number;
    constexpr std::size_t kMostSenders = 1024;
    if (!program_.platform.buses.empty()) history.senders[step_.time] = step_.number;
    if (history.senders.size() > kMostSenders) history.senders.erase(history.senders.begin());
  }
  ended();
}

StepNumber StepFollower::lastChangeOf(const Probe& probe, Index part) const {
  if (part == kNone) return step_.number;
  const History& history = histories_[part];
  const auto lastWrite = [this](Index owner, Index slot) {
    const Index row = variableAt(program_, program_.componentOf(owner), slot - program_.parts[owner].data);
    return row < histories_[owner].writes.size() ? histories_[owner].writes[row] : kNoStep;
  };
  switch (probe.kind) {
    case Probe::Kind::State:
      return history.stateChange;
    case Probe::Kind::Param:
      return kNoStep;
    case Probe::Kind::Var:
      return lastWrite(part, probe.slot);
    case Probe::Kind::Measure:
      return probe.measure.kind == Measure::Kind::Up ? history.fault : history.step;
    case Probe::Kind::Continuous: {
      if (isFmuOutput(program_, probe)) return history.step;
      // It moves by itself. What last bore on it is the latest change to anything that the equations read.
      StepNumber latest = kNoStep;
      for (const Island& island : program_.network.islands) {
        for (const NetworkInput& input : island.inputs)
          latest = std::max({latest, lastWrite(input.part, input.slot), histories_[input.part].message});
      }
      return latest;
    }
    default:
      return history.message;
  }
}

}  // namespace arche
