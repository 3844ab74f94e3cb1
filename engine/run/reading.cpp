// Looking at a run from outside.
#include "engine/base/text.h"
#include "engine/run/run.h"
#include "engine/vm/actuator.h"

namespace arche {

Reading Run::read(const Probe& probe) {
  if (probe.kind == Probe::Kind::Output) {
    scratch_.output = floatSlot(Drive::load(&data_[probe.slot]).outputAt(now_));
    return {kFloat64, &scratch_.output};
  }
  if (probe.kind == Probe::Kind::Continuous) readNetwork();
  Reading reading{probe.type, data_.data() + probe.slot};
  Slot latest = 0;
  for (const Probe::Carrier& carrier : probe.carriers) {
    if (data_[carrier.stamp] <= latest) continue;
    latest = data_[carrier.stamp];
    reading = {carrier.type, data_.data() + carrier.slot};
  }
  return reading;
}

void Run::appendJson(std::string& out, const Probe& probe) {
  if (probe.kind != Probe::Kind::State) {
    const Reading reading = read(probe);
    return values().appendJson(out, reading.type, reading.slots);
  }
  const std::vector<Slot> shown = leaves(probe.part);
  if (shown.empty()) return append(out, "null");
  out += '"';
  appendLeaves(out, program_->componentOf(probe.part).machine, shown);
  out += '"';
}

std::vector<Slot> Run::leaves(Index part) const {
  std::vector<Slot> shown;
  appendShownLeaves(activities_[part], shown);
  return shown;
}

void Run::appendShownLeaves(const Activity& activity, std::vector<Slot>& out) const {
  statesAt(activity, activity.component->machine.shown).forEach(0, kNone, [&](Index leaf) { out.push_back(leaf); });
}

bool Run::isIn(Index part, Index state) const {
  const Machine& machine = program_->componentOf(part).machine;
  return statesAt(activities_[part], machine.shown).firstFrom(state) < machine.states[state].end;
}

std::vector<Index> Run::lastTransitions(Index part) const {
  const Activity& activity = activities_[part];
  const Machine& machine = activity.component->machine;
  const Slot* data = data_.data() + activity.data;
  const Index count = activity.phase == Phase::Settled ? activity.firedCount : activity.selectedCount;
  std::vector<Index> last(data + machine.selected, data + machine.selected + count);
  if (count > 0 && machine.isBranch(last.front())) {
    const ConstStateSet approach(data + machine.approach, machine.approachWords());
    approach.forEach(0, kNone, [&](Index transition) { last.push_back(transition); });
  }
  return last;
}

std::int64_t Run::firings(Index part, Index transition) const {
  return data_[activities_[part].data + program_->componentOf(part).machine.firings + transition];
}

}  // namespace arche
