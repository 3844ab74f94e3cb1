// A test case, compiled: where it starts, what to do and what to check, in order of time. It is small, because the code
// of its expressions and the system itself are in a Program that other cases share. It is constant, so threads may
// share it too.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/program/data_changes.h"
#include "engine/program/input.h"
#include "engine/program/plant_bindings.h"

namespace arche {

// Something of a run that an expression reads. It is copied into the expression's frame first, so the code itself never
// reaches the run.
struct Observed {
  enum class Kind : std::uint8_t {
    Value,      // of the probe
    InStates,   // whether the probe's part is in all of `states`
    StateName,  // the name of its leaf: `states` has a string for each state
    Count,      // the sum of `counts`
  };

  Kind kind = Kind::Value;
  std::string name;
  Probe probe;
  std::vector<Index> states;
  std::vector<Probe> counts;
  Index type = kNone;
  Index inFrame = 0;
};

struct PlanExpression {
  Index function = kNone;  // its result starts the frame
  Index type = kNone;
  std::vector<Observed> reads;
};

// A line of a case, for reports.
struct LineText {
  std::string text;
  std::string place;  // `file:line:column`
};

struct Action : LineText {
  Input input;           // all but its value or amount
  PlanExpression value;  // gives that, when its time comes; a fault has none
};

enum class Expectation : std::uint8_t { At, Within, Never, Always };

struct Check : LineText {
  Expectation kind = Expectation::At;
  Time from = 0;
  Time to = 0;
  std::string conditionText;
  PlanExpression condition;
  Index onlyPart = kNone;  // of a window whose condition reads one part, after each of whose steps it is tested
};

// One step of the judge's walk through a case.
struct Moment {
  enum class Kind : std::uint8_t { Act, OpenWindow, CloseWindow };

  Time time = 0;
  Kind kind = Kind::Act;
  Index subject = kNone;  // an action or a check
};

struct TestCase {
  std::string plan;
  std::string id;
  std::string title;
  Time length = 0;
  std::string keyframe;
  bool allowsUnsimulated = false;
  bool allowsMisses = false;          // of deadlines
  std::vector<std::string> namesSet;  // by its `set` lines
  std::shared_ptr<const Program> program;
  DataChanges startChanges;                    // the Program has the first values of the first case that uses it
  std::shared_ptr<const PlantBindings> plant;  // null unless the system has a `plant` block and the plant is present
  std::string problem;                         // why it cannot run; it then has no moments
  std::vector<Action> actions;
  std::vector<Check> checks;
  std::vector<Moment> moments;
};

}  // namespace arche
