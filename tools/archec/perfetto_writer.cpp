// A slice is written when it ends, so the file is not in order of time, which its readers do not ask for. Times are in
// microseconds.
#include "tools/archec/perfetto_writer.h"

#include <array>
#include <utility>

#include "engine/base/text.h"
#include "engine/run/trace_printing.h"

namespace arche {
namespace {

// Exactly, which a float could not be for a long run.
void appendMicroseconds(std::string& out, Time time) {
  appendInteger(out, time / kMicrosecond);
  if (time % kMicrosecond != 0) append(out, '.', concat(kMicrosecond + time % kMicrosecond).substr(1));
}

}  // namespace

PerfettoWriter::PerfettoWriter(OutputFile& file, const Run& run, Time end, TraceSink& next)
    : StretchReader(run),
      file_(file),
      program_(run.program()),
      names_(program_),
      end_(end),
      next_(next),
      titles_(laneTitles(run.program())),
      states_(program_.parts.size()),
      isNamed_(2 * program_.parts.size()) {
  lanes = this;
  json_.beginObject();
  json_.key("displayTimeUnit").value("ns");
  json_.key("traceEvents").beginArray();
  Index group = 0;
  for (const std::string_view name : {"Cores", "Threads", "Buses", "States", "Parts"}) {
    begin("M", "process_name", {static_cast<Group>(++group)}, 0).key("args").beginObject();
    json_.key("name").value(name);
    json_.endObject();
    finish();
  }
  for (Index lane = 0; lane < titles_.size(); ++lane) nameTrack(laneTrack(lane), titles_[lane].name);
}

// No two tracks share a number, and none has a group's, which a reader would take for the process itself.
PerfettoWriter::Track PerfettoWriter::laneTrack(Index lane) const {
  constexpr Index kFirstTrack = 10;
  const bool isLane = lane < titles_.size();
  return {isLane ? static_cast<Group>(static_cast<Index>(titles_[lane].kind) + 1) : Group::Parts, kFirstTrack + lane};
}

PerfettoWriter::Track PerfettoWriter::partTrack(Group group, Index part) {
  const Index position = 2 * part + (group == Group::States ? 0 : 1);
  const Track track{group, laneTrack(sizeOf(titles_) + position).number};
  if (!isNamed_[position]) nameTrack(track, part == 0 ? program_.system : program_.parts[part].path);
  isNamed_[position] = true;
  return track;
}

void PerfettoWriter::nameTrack(Track track, std::string_view name) {
  begin("M", "thread_name", track, 0).key("args").beginObject();
  json_.key("name").value(name);
  json_.endObject();
  finish();
}

JsonWriter& PerfettoWriter::begin(std::string_view phase, std::string_view name, Track track, Time time) {
  json_.newLine().beginObject();
  json_.key("ph").value(phase);
  json_.key("name").value(name);
  json_.key("pid").value(static_cast<Index>(track.group));
  json_.key("tid").value(track.number);
  appendMicroseconds(json_.key("ts").next(), time);
  return json_;
}

JsonWriter& PerfettoWriter::beginSlice(std::string_view name, Track track, Time from, Time to) {
  appendMicroseconds(begin("X", name, track, from).key("dur").next(), to - from);
  return json_;
}

void PerfettoWriter::finish() {
  json_.endObject();
  file_.write(text_);
  text_.clear();
}

void PerfettoWriter::onStretch(const Stretch& stretch) {
  const bool isNamedByOccupant = stretch.status == Status::Running && stretch.occupant.part != kNone;
  beginSlice(
      isNamedByOccupant ? nameOf(program_, stretch.occupant) : kStatusNames[static_cast<std::size_t>(stretch.status)],
      laneTrack(stretch.lane), stretch.from, stretch.to);
  finish();
}

void PerfettoWriter::laneMarked(Index lane, LaneMark mark) {
  constexpr std::array kNames{"release", "missed deadline", "skipped release"};
  begin("i", kNames[static_cast<std::size_t>(mark)], laneTrack(lane), run().now()).key("s").value("t");
  finish();
}

void PerfettoWriter::write(const TraceEvent& event) {
  if (next_.wantsEverything() || event.asProblem() != nullptr) next_.write(event);
  if (const auto* sent = event.as<trace::Send>()) return writeMessage(event, *sent);
  if (const auto* change = event.as<trace::StateChange>()) {
    endState(event.part);
    return appendLeaves(states_[event.part].name, program_.componentOf(event.part).machine, change->leavesAfter);
  }
  if (event.kind() == TraceKind::Deadline) return;
  // A crash leaves its states with no record of that.
  if (const auto* fault = event.as<trace::Fault>(); fault != nullptr && fault->kind == FaultKind::Crash) {
    fault->forEachTarget([this](std::string_view target) {
      for (const Index part : partsNamed(names_, target)) {
        for (auto [inner, end] = withInnerParts(program_, part); inner < end; ++inner) endState(inner);
      }
    });
  }
  std::string line;
  appendEventText(line, program_, run().values(), event);
  begin("i", line, partTrack(Group::Parts, event.part), event.time).key("s").value("t");
  finish();
}

// An arrow needs a slice at each end.
void PerfettoWriter::writeMessage(const TraceEvent& event, const trace::Send& sent) {
  const std::string& name = program_.messages[sent.message].name;
  const auto writeEnd = [&](std::string_view phase, Index part, Time time) {
    const Track track = partTrack(Group::Parts, part);
    appendEventJson(beginSlice(name, track, time, time).key("args").next(), program_, run().values(), event);
    finish();
    if (sent.arrival > end_) return;
    begin(phase, name, track, time).key("cat").value("message");
    json_.key("id").value(flows_);
    json_.key("bp").value("e");
    finish();
  };
  ++flows_;
  writeEnd("s", event.part, event.time);
  if (sent.arrival <= end_) writeEnd("f", program_.ports[sent.to].part, sent.arrival);
}

void PerfettoWriter::endState(Index part) {
  const OpenState state = std::exchange(states_[part], {"", run().now()});
  if (state.name.empty()) return;
  beginSlice(state.name, partTrack(Group::States, part), state.from, run().now());
  finish();
}

void PerfettoWriter::commit() {
  forEachOpen([this](const Stretch& stretch) { onStretch(stretch); });
  for (Index part = 0; part < states_.size(); ++part) endState(part);
  json_.endArray();
  json_.endObject();
  file_.write(text_ + '\n');
  file_.commit();
}

}  // namespace arche
