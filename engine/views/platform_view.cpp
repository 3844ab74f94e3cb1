// All but the platform's names are asked for at every frame. A run without faults looks at no part and no link.
#include "engine/views/platform_view.h"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "engine/program/measures.h"
#include "engine/run/platform/link_faults.h"
#include "engine/run/platform/summary.h"
#include "engine/views/numbering.h"
#include "engine/views/wiring.h"

namespace arche {
namespace {

void writeParts(JsonWriter& json, const RunState& state, Health health) {
  json.beginArray();
  for (const auto& [part, outage] : state.platform.faults.outages) {
    if (state.parts[part].health == health) json.value(toView(part));
  }
  json.endArray();
}

void writeLinks(JsonWriter& json, const Program& program, const FaultState& faults) {
  std::vector<Index> severed;
  std::vector<Index> cutAlone;
  const std::vector<Index> buses =
      faults.cuts.empty() && faults.partitions.empty() ? std::vector<Index>() : busesOfLinks(program);
  for (Index i = 0; i < buses.size(); ++i) {
    const Link& link = program.links[i];
    if (faults.cuts.contains({.port = link.from, .farPort = link.to})) cutAlone.push_back(i);
    if (isCut(faults, link) || faults.cuts.contains({.bus = buses[i]}) ||
        isPartitioned(faults, program.ports[link.from].part, program.ports[link.to].part)) {
      severed.push_back(i);
    }
  }
  json.key("severed").array(severed);
  json.key("cutAlone").array(cutAlone);
}

}  // namespace

void writePlatform(JsonWriter& json, const Program& program) {
  constexpr std::array<std::string_view, 3> kKinds{"core", "thread", "bus"};
  const Platform& platform = program.platform;
  json.beginObject();
  json.key("isOn").value(platform.exists);
  json.key("isLeftOut").value(std::ranges::any_of(program.listedUnsimulated, [&](Index row) {
    return program.unsimulated[row].isOfPlatform;
  }));
  json.key("lanes").array(platform.exists ? laneTitles(program) : std::vector<LaneTitle>(),
                          [&](const LaneTitle& title) {
                            json.beginObject();
                            json.key("kind").value(kKinds[static_cast<std::size_t>(title.kind)]);
                            json.key("name").value(title.name);
                            json.endObject();
                          });
  json.key("buses").array(namesOf(platform.buses));
  json.key("measures").array(namesOf(measuresOf(program)));
  json.endObject();
}

std::string describeFaults(const Run& run) {
  const FaultState& faults = run.state().platform.faults;
  JsonWriter json;
  json.beginObject();
  writeParts(json.key("crashed"), run.state(), Health::Crashed);
  writeParts(json.key("frozen"), run.state(), Health::Frozen);
  writeLinks(json, run.program(), faults);
  json.endObject();
  return json.take();
}

std::string describeTiming(const Run& run) {
  JsonWriter json;
  json.array(summarise(*run.executable(), run.state()), [&](const SummaryTable& table) {
    const auto rows = shownRows(table);
    json.beginObject();
    json.key("rows").array(rows, [&](const std::vector<std::string>& row) { json.array(row); });
    json.key("leftOut").value(table.size() - rows.size());
    json.endObject();
  });
  return json.take();
}

std::string describeSchedule(const Program& program, const Schedule& schedule) {
  std::map<Occupant, Index> numbers;
  std::vector<std::string> occupants;
  const auto numberOf = [&](const Occupant& occupant) {
    if (occupant == Occupant{}) return kNone;
    const auto [found, isNew] = numbers.emplace(occupant, sizeOf(occupants));
    if (isNew) occupants.push_back(nameOf(program, occupant));
    return found->second;
  };
  JsonWriter json;
  json.beginObject();
  json.key("covered").value(timeAsNumber(schedule.covered()));
  json.key("lanes").array(schedule.lanes(), [&](const ScheduleLane& lane) {
    json.beginObject();
    json.key("blocks").beginArray();
    for (const ScheduleBlock& block : lane.blocks) {
      for (Index status = 0; status < block.spent.size(); ++status) {
        if (block.spent[status] == 0) continue;
        json.beginArray();
        json.value(timeAsNumber(block.from));
        json.value(timeAsNumber(block.to));
        json.value(status);
        json.value(timeAsNumber(block.spent[status]));
        json.index(numberOf(block.occupant));
        json.endArray();
      }
    }
    json.endArray();
    json.key("marks").array(lane.marks, [&](const ScheduleMark& mark) {
      json.array(std::array{timeAsNumber(mark.time), static_cast<double>(mark.kind)});
    });
    json.endObject();
  });
  json.key("occupants").array(occupants);
  json.endObject();
  return json.take();
}

}  // namespace arche
