// A line reads: `node[1] gets ASK {…} from node[0] (#4); sends VOTE to node[0]; voted -1 → 0; read term (#2)`.
#include "engine/replay/causes/narrator.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/run/trace_printing.h"

namespace arche {
namespace {

// What a port runs only hands the message's fields to the function that the model names.
Index handlerBehind(const Program& program, Index function) {
  const Function& code = program.functions[function];
  for (Index at = code.entry; at < code.end; ++at) {
    if (program.code[at].op == Op::Call) return program.code[at].n;
  }
  return function;
}

}  // namespace

Index Narrator::positionOf(StepNumber step) const {
  const auto found = std::ranges::lower_bound(chosen_, step);
  return found != chosen_.end() && *found == step ? static_cast<Index>(found - chosen_.begin()) : kNone;
}

std::string Narrator::valueText(Index type, const Slot* slots) const {
  std::string text;
  run->values().appendJson(text, type, slots, ValuePrinter::Durations::WithUnits);
  return text;
}

void Narrator::notePlace(Index place) {
  if (place != kNone) lines_.back().place = run->program().placeText(place);
}

void Narrator::noteFunction(Index function) {
  if (function != kNone) notePlace(run->program().codePlaces[run->program().functions[function].entry]);
}

void Narrator::addDeed(const std::string& deed) { append(deeds_, "; ", deed); }

void Narrator::began(const Event* event, const Input* input) {
  isChosen_ = positionOf(present().number) != kNone;
  if (!isChosen_) return;
  lines_.push_back({present().time});
  deeds_.clear();
  sends_.clear();
  trigger_ = run->program().parts[present().part].path;
  if (event != nullptr) return describe(*event);
  if (input == nullptr) return append(trigger_, " goes on");
  const std::string_view source = input->isReading() ? "a reading" : "an input";
  trigger_ = trigger_.empty() ? std::string(source) : concat(source, " at ", trigger_);
}

void Narrator::describe(const Event& event) {
  const Program& program = run->program();
  const Component& component = program.componentOf(event.part);
  const auto* step = event.as<event::ThreadStep>();
  const auto* release = event.as<event::ThreadRelease>();
  if (const auto* arrival = event.as<event::Arrival>()) {
    const Inlet& inlet = run->executable()->inlets[arrival->inlet];
    const Message& message = program.messages[inlet.message];
    const Index from = senderOf(program, *arrival);
    append(trigger_, " gets ", message.name, ' ',
           shortened(valueText(message.type, run->state().heap.at(arrival->payload))), " from ",
           from == kNone ? "you" : program.parts[program.ports[from].part].path.c_str());
    noteFunction(inlet.handler != kNone ? handlerBehind(program, inlet.handler) : inlet.onReceive);
  } else if (const auto* timeout = event.as<event::Timeout>()) {
    const Transition& transition = component.machine.transitions[timeout->transition];
    append(trigger_, " times out, ", transition.triggerText);
    notePlace(transition.place);
  } else if (step != nullptr || release != nullptr) {
    const Thread& thread = program.threads[step != nullptr ? step->thread : release->thread];
    append(trigger_, " steps, in the thread ", thread.name);
    noteFunction(thread.function);
  } else if (event.as<event::Resume>() != nullptr) {
    trigger_ += " ends a wait";
  } else if (event.as<event::StartMachine>() != nullptr || event.as<event::StartMain>() != nullptr) {
    trigger_ += " starts";
  } else if (!trigger_.empty()) {
    trigger_ += event.as<event::TestWhens>() != nullptr ? " tests its conditions" : " goes on";
  }
}

void Narrator::recorded(EventNumber number, const TraceEvent& event) {
  if (!isChosen_) return;
  const Program& program = run->program();
  // Of its messages, only those that lead on to another of the steps are part of the chain.
  if (const auto* sent = event.as<trace::Send>()) {
    if (sends_.empty() || sends_.back().first != sent->message) sends_.push_back({sent->message, {}});
    sends_.back().second.push_back(program.parts[program.ports[sent->to].part].path);
    return;
  }
  lines_.back().records.push_back(number);
  std::string text;
  appendEventText(text, program, run->values(), event);
  const std::string owner = program.parts[present().part].path + ": ";
  if (const auto* change = event.as<trace::StateChange>(); change != nullptr && change->cause != kNone)
    notePlace(program.componentOf(event.part).machine.transitions[change->cause].place);
  // A broadcast's losses would bury the rest.
  const auto* dropped = event.as<trace::Drop>();
  if (dropped != nullptr && dropped->cause == trace::DropCause::None && dropped->to != kNone)
    return addDeed(concat(program.messages[dropped->message].name, " to ",
                          program.parts[program.ports[dropped->to].part].path, " is lost"));
  addDeed(shortened(text.starts_with(owner) ? text.substr(owner.size()) : text, 160));
}

void Narrator::changed(Index part, const Variable& variable, const Slot* before, const Slot* after) {
  if (!isChosen_) return;
  constexpr std::size_t kLongestValue = 40;
  const Program& program = run->program();
  const std::string name = part == present().part ? variable.name : joinPath(program.parts[part].path, variable.name);
  const std::string was = valueText(variable.type, before);
  const std::string is = valueText(variable.type, after);
  if (std::max(was.size(), is.size()) <= kLongestValue) return addDeed(concat(name, ' ', was, " \u2192 ", is));
  if (program.types[variable.type].kind != TypeKind::List || *before == *after) return addDeed(name + " changes");
  addDeed(concat(name, ".length ", *before, " \u2192 ", *after));
}

void Narrator::ended() {
  if (!isChosen_) return;
  std::string sources;
  std::string reads;
  for (const Cause& cause : present().causes) {
    const Index position = positionOf(cause.step);
    if (position == kNone) continue;
    if (cause.record >= 0) lines_[position].records.push_back(cause.record);
    const std::string mark = concat('#', position + 1);
    if (cause.variable != kNone) {
      append(reads, reads.empty() ? "; read " : ", ",
             run->program().componentOf(present().part).variables[cause.variable].name, " (", mark, ')');
    } else if (sources.empty() && cause.kind != Cause::Kind::Wrote) {
      sources = concat(cause.kind == Cause::Kind::Sent ? " (" : " (after ", mark, ')');
    }
  }
  constexpr std::size_t kMostReceivers = 4;
  std::string sends;
  for (const auto& [message, receivers] : sends_)
    append(sends, "; sends ", run->program().messages[message].name, " to ", listed(receivers, kMostReceivers));
  constexpr std::size_t kLongestDeeds = 400;
  std::string& text = lines_.back().text;
  text = concat(trigger_, trigger_.empty() ? "" : sources, shortened(deeds_, kLongestDeeds),
                shortened(sends, kLongestDeeds), reads);
  if (text.starts_with("; ")) text.erase(0, 2);
}

}  // namespace arche
