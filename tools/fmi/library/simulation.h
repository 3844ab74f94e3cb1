// The state of one instance of an exported FMU, whichever version of FMI drives it. A copy is an FMU state.
#pragma once

#include <optional>

#include "engine/run/run.h"
#include "tools/fmi/library/exported_model.h"
#include "tools/fmi/library/journal.h"

namespace arche {

// Each function throws a Refusal for a call that is not allowed, or that cannot be met. A sink may be null.
class Simulation {
 public:
  // The model must outlive it.
  explicit Simulation(ExportedModel& model);

  // The importer's time at which the model's is 0.
  void setStartTime(double time);
  void enterInitialization();
  void exitInitialization(TraceSink* sink);
  void step(double from, double length, TraceSink* sink);
  void terminate();

  // `type` is that of the function which the importer has called.
  void set(std::uint32_t reference, FmiType type, const FmiValue& value);
  FmiValue get(std::uint32_t reference, FmiType type);

  [[nodiscard]] double time() const { return startTime_ + inSeconds(run_ ? run_->now() : 0); }
  // There is one whenever a sink is written to.
  [[nodiscard]] const Run& run() const { return *run_; }

  std::string serialize();
  // It takes as long as the run did.
  static Simulation deserialize(ExportedModel& model, std::string_view bytes);

 private:
  enum class Mode : std::uint8_t { Instantiated, Initializing, Stepping, Terminated };
  // In the journal. A value that was set has its reference, added to the last of these.
  enum Entry : std::uint8_t { kStartEntry, kApplyEntry, kSetEntry };

  struct Settable {
    FmiValue value;
    FmiValue applied;  // what the run has
    bool isSet = false;
    bool isPending = false;
  };

  [[noreturn]] void refuse(std::string_view what) const;
  void require(bool isAllowed, std::string_view what) const;
  [[nodiscard]] const ExportedVariable& described(std::uint32_t reference, FmiType type) const;
  [[nodiscard]] std::vector<std::string> settings() const;
  void start(TraceSink* sink);
  void applyInputs(TraceSink* sink);
  [[nodiscard]] Input messageOf(Index reference) const;
  void advance(Time time, TraceSink* sink);
  FmiValue read(const ExportedVariable& variable);

  ExportedModel* model_;
  Mode mode_ = Mode::Instantiated;
  double startTime_ = 0;
  std::vector<Settable> values_;  // by reference, up to the first output
  std::vector<Index> pending_;    // the inputs that have been set since the last step
  std::shared_ptr<const Build> build_;
  std::optional<Run> run_;  // before initialization ends it is only a trial, which is made when an output is asked for
  Journal journal_;
};

}  // namespace arche
