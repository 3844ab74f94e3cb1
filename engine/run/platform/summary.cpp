// Loads are rounded here for reading. The names of docs/platform.md have every value exactly.
#include "engine/run/platform/summary.h"

#include <algorithm>
#include <cmath>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/run/platform/measuring.h"

namespace arche {
namespace {

std::string percent(double share) {
  const auto tenths = static_cast<std::int64_t>(std::round(share * 1000));
  return concat(tenths / 10, '.', tenths % 10, '%');
}

}  // namespace

std::vector<SummaryTable> summarise(const Executable& executable, const RunState& state) {
  const Program& program = executable.program;
  const Platform& platform = program.platform;
  if (!platform.exists) return {};
  const auto read = [&](const Measure& measure) { return readMeasure(executable, state, measure); };

  SummaryTable threads{{"thread", "last", "worst", "deadline", "misses", "skipped"}};
  for (Index i = 0; i < program.threads.size(); ++i) {
    const ThreadState& thread = state.threads[i];
    // A step that has never ended has no response, which must not read as a quick one.
    const auto response = [&](Time time) { return thread.hasResponded ? timeText(time) : "-"; };
    threads.push_back({program.threads[i].name, response(thread.response), response(thread.worst),
                       timeText(program.threads[i].deadline), concat(thread.misses), concat(thread.skipped)});
  }
  SummaryTable cpus{{"cpu", "cores", "load"}};
  for (Index i = 0; i < platform.cpus.size(); ++i) {
    const Cpu& cpu = platform.cpus[i];
    const double load = asFloat(read({Measure::Kind::CpuLoad, i}));
    if (cpu.owner == kNone || load > 0)
      cpus.push_back(
          {cpu.owner == kNone ? cpu.name : concat(cpu.name, " (its own)"), concat(cpu.cores), percent(load)});
  }
  SummaryTable buses{{"bus", "load", "queued"}};
  for (Index i = 0; i < platform.channels.size(); ++i) {
    buses.push_back({platform.channels[i].name, percent(loadOfChannel(state, i)),
                     concat(state.platform.channels[i].waiting.size())});
  }
  SummaryTable frames{{"frame", "worst"}};
  for (Index i = 0; i < platform.buses.size(); ++i) {
    const Bus& bus = platform.buses[i];
    for (Index frame = 0; frame < bus.frames.size(); ++frame) {
      const Time worst = read({Measure::Kind::WorstFrame, i, frame});
      frames.push_back(
          {joinPath(bus.name, program.messages[bus.frames[frame].message].name), worst > 0 ? timeText(worst) : "-"});
    }
  }
  SummaryTable memories{{"memory", "used", "size"}};
  for (const Memory& memory : platform.memories)
    memories.push_back({memory.name, concat(memory.used), concat(memory.size)});

  std::vector<SummaryTable> tables;
  for (SummaryTable* table : {&threads, &cpus, &buses, &frames, &memories}) {
    if (table->size() > 1) tables.push_back(std::move(*table));
  }
  return tables;
}

std::span<const std::vector<std::string>> shownRows(const SummaryTable& table) {
  return std::span(table).first(std::min(table.size(), kMostSummaryRows + 1));
}

std::string alignedText(std::span<const std::vector<std::string>> rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], countCharacters(row[i]));
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - countCharacters(row[i]), ' ');
      i == 0 ? append(text, row[i], padding) : append(text, "  ", padding, row[i]);
    }
    text += '\n';
  }
  return text;
}

std::string summaryText(const std::vector<SummaryTable>& tables) {
  std::string text;
  for (const SummaryTable& table : tables) {
    const auto rows = shownRows(table);
    append(text, text.empty() ? "" : "\n", alignedText(rows));
    if (rows.size() < table.size()) append(text, "and ", table.size() - rows.size(), " more; --json has them all\n");
  }
  return text;
}

}  // namespace arche
