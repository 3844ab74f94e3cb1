// A compiled physical network: straight-line code over one array of floats, whose first entries are the states.
// "At" names an index into that array; "slot" names one into a run's data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

// clang-format off
enum class Formula : std::uint8_t {
  // Of `b` terms from number `a` on. The short ones have a case each, since most of a network is made of them.
  Sum, Sum1, Sum2, Sum3, Sum4,
  Multiply, Divide, Remainder, Min, Max, Pow, Atan2,
  Less, AtMost, Equal,  // 1 or 0
  Abs, Round, Floor, Ceil, Sqrt, Sin, Cos, Tan, Asin, Acos, Atan, Tanh, Exp, Ln, Log10,
  Select,  // b if a, else c
  Solve,   // loop number a
};
// clang-format on

struct Term {
  Index at = 0;
  double factor = 0;
};

struct Step {
  Formula formula = Formula::Sum;
  Index result = 0;
  Index a = 0;
  Index b = 0;
  Index c = 0;
};

using Steps = std::vector<Step>;

// Equations for Newton's method. Its matrix may have further rows and columns past the residuals and the unknowns:
// they stand for values that depend on many unknowns, and keep the matrix sparse.
struct EquationSystem {
  std::vector<Index> unknowns;
  std::vector<Index> residuals;
  Steps residualCode;
  Steps jacobianCode;
  Index columnCount = 0;
  std::vector<Index> rowStarts;  // into the next two
  std::vector<Index> columns;
  std::vector<Index> entries;
  std::vector<Index> rowOrder;   // to keep the factors sparse
  std::vector<Index> exponents;  // arguments of `exp`, which Newton's steps must raise gently
  bool isLinear = false;
  std::vector<Index> parts;  // whose equations they are

  [[nodiscard]] Index rowCount() const { return sizeOf(rowOrder); }
};

// What equations read from the rest of the model: a var, a source, or an actuator's output.
struct NetworkInput {
  Index slot = 0;
  Index type = kNone;     // kNone for an actuator's Drive
  std::vector<Index> at;  // its value, then any derivatives that index reduction asked for
};

// A comparison in an `if`. Its truth is held through a step, and the solver finds the time at which it changes.
struct Condition {
  Index held = 0;
  Index actual = 0;
  Index part = kNone;
};

struct NetworkOutput {
  Index at = 0;
  Index slot = 0;
};

// A value that is checked to be finite after every step. Each state is one.
struct CheckedValue {
  Index at = 0;
  Index part = kNone;
  std::string name;
};

// What can be pushed: a `source param`, or an `in` signal that is linked to nothing.
struct Source {
  std::string name;
  Index slot = 0;
};

// A physical join or a signal link as written, for diagrams.
struct Connection {
  Index fromPart = kNone;
  std::string fromPort;
  Index toPart = kNone;
  std::string toPort;
  bool isSignal = false;
};

struct Network {
  // There are equations, signals, or actuators with a lag.
  bool exists = false;
  Time step = kMillisecond;
  bool choosesStep = false;  // the model gave none, so accuracy is the solver's concern too
  bool variesInTime = false;
  bool hasJumps = false;  // a sudden change of an input moves some state at once
  Index place = kNone;

  Index stateCount = 0;
  Index timeAt = 0;
  Index steppedCount = 0;  // the values past these are worked out only for a reader
  std::vector<double> start;
  std::vector<Term> terms;
  std::vector<Index> rates;  // each state's derivative

  // Each of these may use the results of those before it.
  Steps heldCode;    // depends only on what is constant through a step
  Steps rateCode;    // what the rates need
  Steps checkCode;   // conditions, and whatever else could fail
  Steps outputCode;  // the rest

  std::vector<EquationSystem> loops;
  // The states and the loops' unknowns together, for the implicit method. Its first residuals are the rates.
  EquationSystem whole;
  // Nonlinear constraints between states. Which states are dependent is chosen anew at each step.
  EquationSystem constraints;
  std::vector<double> constraintWeights;  // how readily each of its unknowns is taken as dependent

  std::vector<NetworkInput> inputs;
  std::vector<Condition> conditions;
  std::vector<NetworkOutput> outputs;
  std::vector<CheckedValue> checked;
  std::vector<Source> sources;
  std::vector<Index> watchers;  // the parts with a `when` that reads a continuous value

  std::vector<std::string> stateNames;  // of the independent states that a user can name
  std::vector<Connection> connections;
};

}  // namespace arche
