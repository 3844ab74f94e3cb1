// A measure has no slot in a run's data. The run works it out when it is read (run/platform/measuring.h).
#include "engine/program/measures.h"

#include <algorithm>
#include <iterator>

#include "engine/base/text.h"

namespace arche {

std::vector<NamedProbe> measuresOf(const Program& program) {
  const Platform& platform = program.platform;
  std::vector<NamedProbe> all;
  if (!platform.isOn) return all;
  const auto add = [&all](std::string_view owner, std::string_view word, Index type, Measure measure) {
    all.push_back({joinPath(owner, word), {Probe::Kind::Measure, 0, type, 0, {}, measure}});
  };
  using enum Measure::Kind;
  for (Index i = 0; i < program.threads.size(); ++i) {
    const std::string& name = program.threads[i].name;
    add(name, "status", kString, {ThreadStatus, i});
    add(name, "response", kDuration, {Response, i});
    add(name, "worst", kDuration, {WorstResponse, i});
    add(name, "misses", kInt64, {Misses, i});
    add(name, "skipped", kInt64, {Skipped, i});
  }
  for (Index i = 0; i < platform.cpus.size(); ++i) {
    if (platform.cpus[i].owner == kNone) add(platform.cpus[i].name, "load", kFloat64, {CpuLoad, i});
  }
  for (Index i = 0; i < platform.buses.size(); ++i) {
    const Bus& bus = platform.buses[i];
    add(bus.name, "load", kFloat64, {BusLoad, i});
    for (Index frame = 0; frame < bus.frames.size(); ++frame) {
      add(joinPath(bus.name, program.messages[bus.frames[frame].message].name), "worst", kDuration,
          {WorstFrame, i, frame});
    }
  }
  for (Index i = 0; i < platform.memories.size(); ++i) add(platform.memories[i].name, "used", kInt64, {MemoryUsed, i});
  return all;
}

std::vector<NamedProbe> finalMeasures(const Program& program, bool hasFaults) {
  if (!program.platform.exists && !hasFaults) return {};
  const Names names(program);
  std::vector<NamedProbe> all;
  for (Index part = 1; (hasFaults || !program.platform.faults.empty()) && part < program.parts.size(); ++part) {
    std::string name = joinPath(program.parts[part].path, "up");
    if (!names.isOfPart(name)) all.push_back({std::move(name), upProbe(part)});
  }
  if (program.platform.exists) all.insert(all.end(), names.measures().begin(), names.measures().end());
  return all;
}

Probe upProbe(Index part) { return {Probe::Kind::Measure, part, kBool, 0, {}, {Measure::Kind::Up, part}}; }

std::vector<NamedProbe> finalValues(const Program& program, bool hasFaults) {
  std::vector<NamedProbe> values;
  for (Index part = 0; part < program.parts.size(); ++part)
    std::ranges::move(finalProbes(program, part), std::back_inserter(values));
  std::ranges::move(finalMeasures(program, hasFaults), std::back_inserter(values));
  return values;
}

}  // namespace arche
