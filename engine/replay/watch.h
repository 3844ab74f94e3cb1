// A named value that is recorded as a run goes by. Where it is sampled depends on the run alone, never on how the run
// was stepped.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/replay/cursor.h"
#include "engine/replay/series.h"

namespace arche {

class Watch {
 public:
  // Throws a Refusal for a record or an array.
  Watch(const Program& program, std::string name, Probe probe);

  // The next time after now at which it needs a sample, when the next event is at `nextEvent`.
  [[nodiscard]] Time nextSample(Run& run, Time nextEvent) const;
  void sample(Run& run);
  void dropAfter(Time time) { series_.dropAfter(time); }
  // Forgets its points, and keeps the numbers of its labels.
  void clear() { series_ = Series(series_.isStepped()); }
  // The present value as it is plotted: for a value with labels, the position of its label.
  double number(Run& run);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Probe& probe() const { return probe_; }
  [[nodiscard]] const Series& series() const { return series_; }
  // Whether its line needs a point just before each change to the network, which costs a solver step.
  [[nodiscard]] bool mayJump() const { return mayJump_; }
  [[nodiscard]] bool hasLabels() const { return hasLabels_; }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }

  // It has been sampled up to this time: -1 before it has been at all.
  Time covered = -1;
  Time due = kNever;  // the sample that the run is heading for

 private:
  double stateNumber(const Run& run);
  double labelled(const std::string& label);

  std::string name_;
  Probe probe_;
  Series series_;
  bool mayJump_;
  bool hasLabels_ = false;
  std::vector<std::string> labels_;
  std::map<std::string, double> labelNumbers_;
  std::size_t labelBytes_ = 0;
  // The last state seen, which is mostly the present one.
  std::vector<Slot> leaves_;
  double leavesNumber_ = 0;
};

// `Cursor::advance`, sampling on the way. A watch joins in when the cursor comes to the time that it has covered.
void advanceSampling(Cursor& cursor, std::span<const Input> inputs, std::span<Watch> watches, Time until,
                     NumberedSink* sink, std::int64_t work);

}  // namespace arche
