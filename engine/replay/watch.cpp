// A value that steps is sampled after each instant. One that moves smoothly is sampled at the solver's steps or along
// its actuator's lag, and also just before an event that may make it jump, so that the jump is drawn upright.
#include "engine/replay/watch.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "engine/base/text.h"
#include "engine/run/trace_printing.h"
#include "engine/vm/actuator.h"

namespace arche {
namespace {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();
constexpr Time kSamplesPerLag = 10;
constexpr Time kLagsToSettle = 16;

bool isStepped(const Probe& probe) {
  return probe.kind != Probe::Kind::Output && probe.kind != Probe::Kind::Continuous && !probe.measure.driftsWithTime();
}

// A state is integrated, so only a constraint, an impulse or an assignment can move it at once.
bool isFreeState(const Network& network, const Probe& probe) {
  return std::ranges::any_of(network.islands, [&](const Island& island) {
    const auto output = std::ranges::find(island.outputs, probe.slot, &NetworkOutput::slot);
    return output != island.outputs.end() && output->at < island.stateCount && !island.statesMayJump;
  });
}

Time nextOutputSample(Run& run, const Probe& probe) {
  const Drive drive = Drive::load(run.read({Probe::Kind::Var, probe.part, kFloat64, probe.slot, {}}).slots);
  const Time gap = std::max<Time>(drive.lag / kSamplesPerLag, 1);
  const Time next = (run.now() - drive.since) / gap + 1;
  const bool moves = drive.lag > 0 && drive.start != drive.command && next <= kSamplesPerLag * kLagsToSettle;
  return moves ? later(run.now(), gap - (run.now() - drive.since) % gap) : kNever;
}

}  // namespace

Watch::Watch(const Program& program, std::string name, Probe probe)
    : name_(std::move(name)),
      probe_(std::move(probe)),
      series_(isStepped(probe_)),
      mayJump_(!isStepped(probe_) && !probe_.measure.driftsWithTime() && !isFreeState(program.network, probe_)) {
  if (probe_.kind == Probe::Kind::State) {
    hasLabels_ = true;
    const Machine& machine = program.componentOf(probe_.part).machine;
    for (const State& state : machine.states) {
      if (state.kind == StateKind::Leaf && !machine.hasRegions) labelled(state.name);
    }
    return;
  }
  const Type& type = program.types[probe_.type];
  if (!type.isScalar()) {
    std::string first = type.fields.empty() ? "" : "." + type.fields[0].name;
    if (type.isSequence()) first = type.kind == TypeKind::List ? ".length" : "[0]";
    throw Refusal(concat('`', name_, "` holds several values; plot one of them, such as `", name_, first, '`'));
  }
  hasLabels_ = type.kind == TypeKind::Bool || type.kind == TypeKind::Enum || type.kind == TypeKind::String;
  labels_ = type.kind == TypeKind::Bool ? std::vector<std::string>{"false", "true"} : type.values;
}

Time Watch::nextSample(Run& run, Time nextEvent) const {
  // The solver finds the times at which a `when` fires and a pulse ends, which are not in the queue beforehand.
  const Look look = run.solver().nextLookAt(probe_.kind == Probe::Kind::Continuous ? probe_.slot : kNone, run.now());
  const Time next = std::min(nextEvent, look.time);
  if (series_.isStepped()) return next;
  // Anything but a plain step may make the value jump, so the line is pinned just before it.
  const bool pins = mayJump_ && next != kNever && (next == nextEvent || look.mayJump);
  const Time pinned = pins && next - 1 > run.now() ? next - 1 : next;
  return probe_.kind == Probe::Kind::Output ? std::min(pinned, nextOutputSample(run, probe_)) : pinned;
}

void Watch::sample(Run& run) { series_.add(run.now(), number(run)); }

double Watch::number(Run& run) {
  if (probe_.kind == Probe::Kind::State) return stateNumber(run);
  const Reading reading = run.read(probe_);
  const Type& type = run.program().types[reading.type];
  // Messages on one port may give a field of one name different types, and only the first is plotted.
  if (reading.type != probe_.type && (hasLabels_ || !type.isNumber())) return kNoValue;
  return type.kind == TypeKind::String ? labelled(run.values().string(*reading.slots)) : numberOf(type, *reading.slots);
}

double Watch::stateNumber(const Run& run) {
  const auto holds = [&](Slot leaf) { return run.isIn(probe_.part, static_cast<Index>(leaf)); };
  if (!leaves_.empty() && std::ranges::all_of(leaves_, holds)) return leavesNumber_;
  leaves_ = run.leaves(probe_.part);
  if (leaves_.empty()) return kNoValue;
  std::string label;
  appendLeaves(label, run.program().componentOf(probe_.part).machine, leaves_);
  leavesNumber_ = labelled(label);
  return leavesNumber_;
}

double Watch::labelled(const std::string& label) {
  // A run may make new strings for ever, and a plot cannot keep them all.
  constexpr std::size_t kMostLabelBytes = 16U << 20U;
  constexpr std::size_t kBytesOfBookkeeping = 64;
  const bool isKept = labelBytes_ < kMostLabelBytes || labelNumbers_.contains(label);
  const auto [entry, isNew] =
      labelNumbers_.try_emplace(isKept ? label : "(too many values to keep)", static_cast<double>(labels_.size()));
  if (isNew) labelBytes_ += labels_.emplace_back(entry->first).size() + kBytesOfBookkeeping;
  return entry->second;
}

void advanceSampling(Cursor& cursor, std::span<const Input> inputs, std::span<Watch> watches, Time until,
                     NumberedSink* sink, std::int64_t work) {
  const std::int64_t limit = cursor.effort() + work;
  do {
    const Time start = cursor.run.now();
    const Time nextEvent = cursor.nextTime(inputs);
    Time stop = until;
    for (Watch& watch : watches) {
      watch.due = watch.covered == start ? watch.nextSample(cursor.run, nextEvent) : kNever;
      stop = std::min(stop, watch.covered > start ? watch.covered : watch.due);
    }
    cursor.advance(inputs, stop, sink, limit - cursor.effort());
    for (Watch& watch : watches) {
      if (watch.covered != start) continue;
      watch.covered = cursor.run.now();
      if (watch.covered == watch.due || watch.series().isStepped()) watch.sample(cursor.run);
    }
  } while (cursor.isShortOf(until) && cursor.effort() < limit);
}

}  // namespace arche
