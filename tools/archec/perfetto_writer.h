// Writes a run as Trace Event JSON, which Perfetto opens: jobs, frames, states and messages, each on a track.
#pragma once

#include <string>
#include <vector>

#include "engine/base/json_writer.h"
#include "engine/replay/stretches.h"
#include "tools/host/files.h"

namespace arche {

// It stands between the run and another sink, which gets what it would have got by itself.
class PerfettoWriter final : public TraceSink, private StretchReader {
 public:
  // The run has not begun, and is to go as far as `end`.
  PerfettoWriter(OutputFile& file, const Run& run, Time end, TraceSink& next);

  void write(const TraceEvent& event) override;
  // Ends what is still open, and gives the file its name.
  void commit();

 private:
  // The format has processes and their threads, which serve here as groups and their tracks.
  enum class Group : std::uint8_t { Cores = 1, Threads, Buses, States, Parts };
  struct Track {
    Group group = Group::Parts;
    Index number = 0;
  };
  struct OpenState {
    std::string name;
    Time from = 0;
  };

  void onStretch(const Stretch& stretch) override;
  void laneMarked(Index lane, LaneMark mark) override;
  void writeMessage(const TraceEvent& event, const trace::Send& sent);
  void endState(Index part);

  [[nodiscard]] Track laneTrack(Index lane) const;
  Track partTrack(Group group, Index part);
  void nameTrack(Track track, std::string_view name);
  // Opens an event's object, for the caller to add to and `finish`.
  JsonWriter& begin(std::string_view phase, std::string_view name, Track track, Time time);
  JsonWriter& beginSlice(std::string_view name, Track track, Time from, Time to);
  void finish();

  OutputFile& file_;
  const Program& program_;
  Names names_;
  Time end_;
  TraceSink& next_;
  std::vector<LaneTitle> titles_;
  std::vector<OpenState> states_;  // of each part
  std::vector<bool> isNamed_;      // for each part, its track of states and its track of events
  std::int64_t flows_ = 0;
  std::string text_;
  JsonWriter json_{text_};
};

}  // namespace arche
