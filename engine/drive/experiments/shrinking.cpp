// Delta debugging: try to drop whole kinds of entry, then halves, quarters and so on, and then single entries until
// none can go. Each run that still fails gives the next list, cut off where it fails.
#include "engine/drive/experiments/shrinking.h"

#include <algorithm>
#include <optional>
#include <variant>

#include "engine/base/limits.h"

namespace arche {
namespace {

using Entry = std::variant<Mishap, Input>;
using Entries = std::vector<Entry>;

Time timeOf(const Entry& entry) {
  return std::visit([](const auto& each) { return each.time; }, entry);
}

// Lists what chance does.
class ChanceRecorder final : public TraceSink, StepSink {
 public:
  ChanceRecorder(const Run& run, Entries& entries) : run_(run), entries_(entries), counts_(run.program().links.size()) {
    steps = this;
  }

  void write(const TraceEvent& /*event*/) override {}
  [[nodiscard]] bool wantsEverything() const override { return false; }

 private:
  void crossed(Index link, const LinkOutcome& crossing) override {
    const std::int64_t count = ++counts_[link];
    if (crossing.copies != 1)
      entries_.emplace_back(
          Mishap{crossing.copies == 0 ? Mishap::Kind::Loss : Mishap::Kind::Duplicate, link, count, 0, run_.now()});
    for (Index copy = 0; std::cmp_less(copy, crossing.copies); ++copy) {
      if (crossing.jitter[copy] > 0)
        entries_.emplace_back(Mishap{Mishap::Kind::Jitter, link, count, copy, run_.now(), crossing.jitter[copy]});
    }
  }

  void blockBegan(Index block, Index choice) override {
    entries_.emplace_back(Mishap{Mishap::Kind::FaultBlock, block, 0, choice, run_.now()});
  }

  const Run& run_;
  Entries& entries_;
  std::vector<std::int64_t> counts_;
};

class Shrinker {
 public:
  Shrinker(const CaseRunner& runner, const CaseResult& failed, const std::function<bool(const Shrunk&)>& goesOn)
      : runner_(runner), case_(*failed.testCase), seed_(failed.seed), goesOn_(goesOn) {
    const Failure failure = failed.firstFailure();
    check_ = failure.check == nullptr ? nullptr : failure.check->check;
    if (failure.incident != nullptr) place_ = failure.incident->place;
    failsAt_ = failure.at().time;
    if (failsAt_ == kNever) throw Refusal("only a run that starts, and whose plant stays well, can be shrunk");
  }

  Shrunk run() {
    begin();
    shrunk_.entriesBefore = shrunk_.entriesLeft = entries_.size();
    for (const Mishap::Kind kind : {Mishap::Kind::Jitter, Mishap::Kind::Duplicate, Mishap::Kind::Loss}) {
      Entries fewer = entries_;
      const auto isOfKind = [&](const Entry& entry) {
        return std::holds_alternative<Mishap>(entry) && std::get<Mishap>(entry).kind == kind;
      };
      if (std::erase_if(fewer, isOfKind) > 0 && mayGoOn()) adopt(fewer);
    }
    for (std::size_t size = entries_.size(); size > 1; size = std::min(size, entries_.size()) / 2) removeChunks(size);
    while (removeChunks(1)) continue;
    shrunk_.isMinimal = !isStopped_;
    shrunk_.inputs = savedFrom(entries_);
    return shrunk_;
  }

 private:
  // Lists as much of the case's own doing as can be listed. Its actions stay with it when it would fail for the mere
  // lack of them, and when their place among its checks matters.
  void begin() {
    const SavedInputs& given = runner_.inputsOf(case_);
    const Replaces least = given.chance ? given.chance->replaces : Replaces::Chance;
    std::vector<Input> taken;
    const Outcome original = attempt(given, &taken);
    for (const Replaces replaces : {Replaces::Actions, Replaces::Faults, Replaces::Chance}) {
      if (replaces < least) break;
      if (replaces == Replaces::Actions && least < replaces && failsForLackOfActions()) continue;
      replaces_ = replaces;
      Entries all = original.mishaps;
      if (replaces == Replaces::Actions) {
        for (const Input& input : taken) all.emplace_back(input);
      } else {
        for (const Input& input : given.inputs) {
          if (replaces == Replaces::Chance || !input.is<FaultInput>()) all.emplace_back(input);
        }
        for (const Input& input : taken) {
          if (replaces == Replaces::Faults && input.is<FaultInput>()) all.emplace_back(input);
        }
      }
      if (adopt(all)) return;
    }
    throw Refusal("this failure does not come again when the run is replayed, so it cannot be shrunk");
  }

  bool failsForLackOfActions() {
    replaces_ = Replaces::Actions;
    if (!attempt(savedFrom({})).failsAt) return false;
    replaces_ = Replaces::Faults;
    return !attempt(savedFrom({})).failsAt;
  }

  // Says whether any went. Later entries go first, as they disturb less of the run.
  bool removeChunks(std::size_t size) {
    bool hasShrunk = false;
    for (std::size_t end = entries_.size(); end > 0 && mayGoOn();) {
      const std::size_t first = end - std::min(end, size);
      Entries fewer = entries_;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(first), fewer.begin() + static_cast<std::ptrdiff_t>(end));
      hasShrunk = adopt(fewer) || hasShrunk;
      end = std::min(first, entries_.size());
    }
    return hasShrunk;
  }

  bool mayGoOn() {
    isStopped_ = isStopped_ || shrunk_.runs >= limits::kShrinkingRuns || !goesOn_(shrunk_);
    return !isStopped_;
  }

  // If the run still fails, what it used of these entries becomes the list.
  bool adopt(const Entries& entries) {
    const SavedInputs saved = savedFrom(entries);
    Outcome outcome = attempt(saved);
    if (!outcome.failsAt) return false;
    failsAt_ = *outcome.failsAt;
    entries_ = std::move(outcome.mishaps);
    entries_.insert(entries_.end(), saved.inputs.begin(), saved.inputs.end());
    std::erase_if(entries_, [&](const Entry& entry) { return timeOf(entry) > failsAt_; });
    std::ranges::stable_sort(entries_, {}, timeOf);
    shrunk_.entriesLeft = entries_.size();
    return true;
  }

  [[nodiscard]] SavedInputs savedFrom(const Entries& entries) const {
    ScriptedChance chance{replaces_};
    SavedInputs saved{.seed = seed_};
    for (const Entry& entry : entries) {
      const auto* mishap = std::get_if<Mishap>(&entry);
      mishap != nullptr ? chance.mishaps.push_back(*mishap) : saved.inputs.push_back(std::get<Input>(entry));
    }
    std::ranges::stable_sort(chance.mishaps, {}, &Mishap::key);
    sortByTime(saved.inputs);
    saved.chance = std::make_shared<const ScriptedChance>(std::move(chance));
    return saved;
  }

  struct Outcome {
    std::optional<Time> failsAt;
    Entries mishaps;
  };

  // Most runs that fail do so no later than the last one did, and can stop there. `taken` gets the run's inputs, with
  // those of the case's own lines.
  Outcome attempt(const SavedInputs& inputs, std::vector<Input>* taken = nullptr) {
    ++shrunk_.runs;
    Outcome outcome;
    const auto drive = [&](Harness& harness) {
      ChanceRecorder recorder(harness.run(), outcome.mishaps);
      const GoesOn always = [] { return true; };
      harness.runTo(failsAt_, &recorder, always);
      if (!failureIn(*harness.caseResult())) harness.runToEnd(&recorder, always);
      if (taken == nullptr) return;
      *taken = harness.recording().inputs;
      std::erase_if(*taken, [](const Input& input) { return input.isReading(); });
    };
    outcome.failsAt = failureIn(
        runner_.run(case_, seed_, {}, {.inputs = &inputs, .keepsRecording = taken != nullptr, .drive = drive}));
    return outcome;
  }

  [[nodiscard]] std::optional<Time> failureIn(const CaseResult& result) const {
    for (const CheckResult& check : result.checks) {
      if (check.check == check_ && !check.ok) return check.settled.time;
    }
    for (const Incident* incident : {&result.error, &result.miss}) {
      if (check_ == nullptr && !incident->text.empty() && incident->place == place_) return incident->at.time;
    }
    return std::nullopt;
  }

  const CaseRunner& runner_;
  const TestCase& case_;
  std::uint64_t seed_;
  const std::function<bool(const Shrunk&)>& goesOn_;
  // The failure is of this check, or else it is an error or a missed deadline at this place.
  const Check* check_ = nullptr;
  std::string place_;
  Time failsAt_ = 0;
  Replaces replaces_ = Replaces::Actions;
  Entries entries_;  // in order of time
  Shrunk shrunk_;
  bool isStopped_ = false;
};

}  // namespace

Shrunk shrink(const CaseRunner& runner, const CaseResult& failed, const std::function<bool(const Shrunk&)>& goesOn) {
  return Shrinker(runner, failed, goesOn).run();
}

}  // namespace arche
