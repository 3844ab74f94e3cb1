// The runs that one page can show: the model's own, under any seed and with other params, and each of its test cases.
// One is shown at a time, and another may be pinned beside it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/drive/core/harness.h"
#include "engine/replay/comparison.h"
#include "engine/replay/page_setup.h"

namespace arche {

// What a run is to have otherwise than the page was written with.
struct Variation {
  std::uint64_t seed = 1;
  std::vector<std::string> settings;  // `name=VALUE`
};

// A function that throws a Refusal has changed nothing. Those that show a run put a new Timeline in place of the last.
class Workbench {
 public:
  // Shows the setup's run. After another Program, the model's own run keeps its inputs and its end.
  void load(std::string_view program, std::string_view setup);
  void showModel(const Variation& variation);

  // A case runs a little at a time, and can then be shown as a recording.
  void beginCase(Index row, const Variation& variation);
  bool continueCase(std::int64_t work) { return !harness_ || harness_->runSome(work); }
  [[nodiscard]] CaseResult caseResult() const;
  void showCase();

  void pin() { comparison_ = std::make_unique<Comparison>(shown_, timeline_->spec()); }
  void unpin() { comparison_.reset(); }
  // Null when nothing is pinned.
  [[nodiscard]] Comparison* comparison() const { return comparison_.get(); }

  [[nodiscard]] Timeline& timeline() const { return *timeline_; }
  [[nodiscard]] const PageSetup& setup() const { return setup_; }
  // Of the run that is shown.
  [[nodiscard]] const ParamUses& paramUses() const { return *shownUses_; }

 private:
  // Puts by what the user has made of the model's own run, if that is the one shown.
  void keepInputs();
  [[nodiscard]] RunSpec withKeptInputs(const Program& program, RunSpec spec) const;
  void show(const std::shared_ptr<const Program>& program, RunSpec spec, const ParamUses& uses);

  std::shared_ptr<const Program> program_;
  PageSetup setup_;
  std::shared_ptr<const Program> shown_;
  const ParamUses* shownUses_ = nullptr;
  std::unique_ptr<Timeline> timeline_;
  std::string keptInputs_;
  Time keptEnd_ = 0;
  const TestCase* case_ = nullptr;
  std::uint64_t caseSeed_ = 0;
  std::unique_ptr<Harness> harness_;  // null for a case that cannot start
  std::unique_ptr<Comparison> comparison_;
};

}  // namespace arche
