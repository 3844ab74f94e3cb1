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
#include "engine/program/mujoco_wiring.h"
#include "engine/program/plant_bindings.h"
#include "engine/program/tuning.h"

namespace arche {

struct Action {
  std::string text;       // its line, for reports
  std::string place;      // `file:line:column`
  PlanExpression choice;  // of its inputs, when the run decides what it acts on
  PlanExpression value;   // gives the input's value or amount, when its time comes; a fault has none
  std::vector<Input> inputs;
};

enum class Expectation : std::uint8_t { At, Within, Never, Always, Invariant };

struct Check {
  std::string text;
  std::string place;
  Expectation kind = Expectation::At;
  Time from = 0;
  Time to = 0;
  std::string name;  // of an invariant
  std::string conditionText;
  PlanExpression condition;
};

// An action that comes `delay` after each time that the condition turns true. With no condition, that is its period.
struct Reaction {
  Index action = kNone;
  Index order = 0;  // of its line
  Time delay = 0;
  PlanExpression condition;
};

// One step of the judge's walk through a case.
struct Moment {
  enum class Kind : std::uint8_t { Act, OpenWindow, CloseWindow };

  Time time = 0;
  Kind kind = Kind::Act;
  Index subject = kNone;  // an action or a check
  Index order = 0;        // of its line; kNone comes after them all
};

struct TestCase {
  std::string plan;
  std::string id;
  std::string title;
  Time length = 0;
  bool hasOwnLength = true;  // else none of its lines has a time, and it lasts as long as the model says
  std::string keyframe;
  bool allowsUnsimulated = false;
  bool allowsMisses = false;          // of deadlines
  std::vector<std::string> namesSet;  // by its `set` lines
  std::shared_ptr<const Program> program;
  DataChanges startChanges;                    // the Program has the first values of the first case that uses it
  std::shared_ptr<const PlantBindings> plant;  // null unless the system has a `plant` block and the plant is present
  std::shared_ptr<const MujocoWiring> mujoco;  // null unless the built-in MuJoCo is the plant
  ParamUses paramUses;
  std::string problem;  // why it cannot run; it then has no moments
  std::vector<Action> actions;
  std::vector<Check> checks;
  std::vector<Reaction> reactions;
  std::vector<Moment> moments;

  // It stands for the run as it is with no test plan.
  [[nodiscard]] bool isPlainRun() const { return plan.empty(); }
};

}  // namespace arche
