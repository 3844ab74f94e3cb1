// A compiled physical network. It falls into islands that share no quantity. Each is straight-line code over one array
// of floats, whose first entries are the states. "At" names an index into that array; "slot" names one into a run's
// data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

// clang-format off
enum class Formula : std::uint8_t {
  // Of `b` terms from number `a` on. The first begins at 0, and the short ones at their first terms.
  Sum, Sum1, Sum2, Sum3, Sum4,
  Multiply, Divide, Remainder, Min, Max, Pow, Atan2,
  Less, AtMost, Equal,  // 1 or 0
  Abs, Round, Floor, Ceil, Sqrt, Sin, Cos, Tan, Asin, Acos, Atan, Tanh, Exp, Ln, Log10,
  Select,  // b if a is 1, c if it is 0, and a blend of the two in between
  Table,   // at a and b, by the formula of cell c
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
  Index detail = 0;  // for a table: kTableDetails times its row, 4 for each derivative by a, and 1 for each by b

  [[nodiscard]] bool isSum() const { return formula <= Formula::Sum4; }
};

constexpr Index kTableDetails = 16;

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
  // How each residual that is no rate changes with time alone. Empty when none does.
  std::vector<Index> drifts;
  Steps driftCode;

  [[nodiscard]] Index rowCount() const { return sizeOf(rowOrder); }
};

// What equations read from the rest of the model: a var, a source, or an actuator's output.
struct NetworkInput {
  Index part = kNone;
  Index slot = 0;
  Index type = kNone;     // kNone for an actuator's Drive
  std::vector<Index> at;  // its value, then any derivatives that index reduction asked for
};

struct Delay {
  Index part = kNone;
  Index argument = 0;
  Time length = 0;
  std::vector<Index> at;  // its value, then any derivatives
};

// How a condition cuts the line of its argument into numbered cells.
enum class ConditionKind : std::uint8_t {
  Above,    // 1 above 0, else 0
  AtLeast,  // 1 from 0 on, else 0
  Sign,     // as Above, with a cell of its own at exactly 0
  Floor,
  Round,
  Truncate,
  TableAxis,
};

// A comparison, a corner or a jump. The equations read its cell, which is held through a step so that they stay smooth,
// and the solver finds the time at which the argument leaves that cell.
struct Condition {
  // Its values, from `Condition::at` on. All of an island's together are its mode.
  static constexpr Index kCell = 0;
  static constexpr Index kIsAtZero = 1;
  static constexpr Index kSlides = 2;  // the argument is kept at kEdge, and the cell is a share between two
  static constexpr Index kEdge = 3;
  static constexpr Index kValues = 4;

  ConditionKind kind = ConditionKind::Above;
  Index at = 0;
  Index argument = 0;
  Index axis = 0;            // twice the table's row, and 1 more for its second argument
  Index column = kNone;      // among the unknowns of `Island::sliding`, if it can slide
  bool moves = false;        // the argument can change within a step
  bool readsStates = false;  // or the unknowns of a loop
  bool readsLoop = false;
  bool isInLoop = false;  // that loop reads it in turn
  Index part = kNone;
  Index place = kNone;
};

// A value that has a derivative, but follows from the states.
struct Dependent {
  Index at = 0;
  Index group = 0;  // of the values that are tied to each other
};

// Something that cannot change at once without an impulse: a constraint, or what stands under a `der`. The code adds
// `gaps` to its derivatives. They are 0 but for a moment, in which the rates show what an impulse does to the states.
struct Tie {
  std::vector<Term> dependents;  // of a linear constraint, by their numbers
  Index value = kNone;           // otherwise the constraint's residual, or what is conserved
  Index rate = kNone;            // of what is conserved
  std::vector<Index> gaps;       // for its first derivative, its second, and so on
};

struct NetworkOutput {
  Index at = 0;
  Index slot = 0;
  Index part = kNone;
};

// A value that is checked to be finite after every step. Each state is one.
struct CheckedValue {
  Index at = 0;
  Index part = kNone;
  std::string name;
};

struct Island {
  bool variesInTime = false;
  bool mayHaveBumps = false;   // its equations or its guards could hide a narrow peak between two stages of a step
  bool hasJumps = false;       // an input or a condition reaches one of its ties
  bool statesMayJump = false;  // by that, by an ideal switch or by an assignment
  bool guardsReadLoops = false;
  bool startsSingular = false;  // see NetworkPoint

  Index stateCount = 0;
  Index timeAt = 0;
  Index steppedCount = 0;  // the values past these are worked out only for a reader
  std::vector<double> start;
  std::vector<Term> terms;

  // Each of these may use the results of those before it.
  Steps heldCode;    // depends only on what is constant through a step
  Steps rateCode;    // what the rates need
  Steps checkCode;   // conditions, and whatever else could fail
  Steps outputCode;  // the rest

  std::vector<EquationSystem> loops;
  // The states and the loops' unknowns together, for the implicit method. Its first residuals are the rates.
  EquationSystem whole;
  // The same, and then the cells of the conditions that can slide. Empty when none can.
  EquationSystem sliding;
  // Nonlinear constraints between states. Which states are dependent is chosen anew at each step.
  EquationSystem constraints;
  std::vector<double> constraintWeights;  // how readily each of its unknowns is taken as dependent

  std::vector<NetworkInput> inputs;
  std::vector<Delay> delays;
  std::vector<Condition> conditions;  // their values stand in a row
  std::vector<Index> phases;          // the arguments of sines that move
  std::vector<Tie> ties;
  std::vector<Dependent> dependents;
  std::vector<Index> stateGroups;  // as for dependents; empty when there are none
  std::vector<NetworkOutput> outputs;
  std::vector<CheckedValue> checked;
  std::vector<Index> watchers;  // the parts with a `when` that reads one of its values

  [[nodiscard]] bool moves() const { return stateCount > 0 || variesInTime; }
};

// A value that only adds up those of several islands, as the current of a supply that they share does.
struct Total {
  struct Share {
    Index island = kNone;
    Index at = 0;
    double factor = 0;
  };

  Index slot = 0;
  Index part = kNone;
  std::vector<Share> shares;
};

// What can be pushed: a `source param`, or an `in` signal that is linked to nothing.
struct Source {
  std::string name;
  Index slot = 0;
  Index part = kNone;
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
  Time step = 0;  // RK4's; 0 when the solver chooses its own
  double tolerance = 1e-6;
  Time longestStep = kNever;
  Time lookPeriod = kMillisecond;  // how often a test plan looks at values that move
  Index place = kNone;

  // A quantity that never changes is in none of these. Its value stands in the Program's data.
  std::vector<Island> islands;
  std::vector<Total> totals;
  std::vector<Source> sources;
  std::vector<Index> watchers;  // of all the islands

  std::vector<std::string> stateNames;  // of the independent states that a user can name
  std::vector<Connection> connections;
};

}  // namespace arche
