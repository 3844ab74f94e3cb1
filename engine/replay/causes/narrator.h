// Puts some of a replay's steps into words, one line each: what set it off, what it did, and what it read.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "engine/replay/causes/explanation.h"
#include "engine/replay/causes/steps.h"

namespace arche {

class Narrator final : public StepFollower {
 public:
  // `chosen` is in order.
  Narrator(const Run& followed, std::vector<StepNumber> chosen) : StepFollower(followed), chosen_(std::move(chosen)) {}

  // After the replay.
  std::vector<Explanation::Line> takeLines() { return std::move(lines_); }
  // Among the lines, or kNone.
  [[nodiscard]] Index positionOf(StepNumber step) const;

 private:
  void began(const Event* event, const Input* input) override;
  void recorded(EventNumber number, const TraceEvent& event) override;
  void changed(Index part, const Variable& variable, const Slot* before, const Slot* after) override;
  void ended() override;

  void describe(const Event& event);
  void notePlace(Index place);
  void noteFunction(Index function);
  void addDeed(const std::string& deed);
  [[nodiscard]] std::string valueText(Index type, const Slot* slots) const;

  std::vector<StepNumber> chosen_;
  std::vector<Explanation::Line> lines_;
  // Of the step under way, if that is chosen.
  bool isChosen_ = false;
  std::string trigger_;
  std::string deeds_;
  std::vector<std::pair<Index, std::vector<std::string>>> sends_;  // each message, with the parts that it goes to
};

}  // namespace arche
