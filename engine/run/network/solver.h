// All the islands of a run, as its parts and its readers see them. Each steps by itself, so an event costs only what
// the islands that it touches do.
#pragma once

#include <span>
#include <vector>

#include "engine/run/network/agenda.h"
#include "engine/run/network/island_run.h"
#include "engine/run/network/network_map.h"
#include "engine/run/network/sources.h"

namespace arche {

class Solver {
 public:
  // Where an island stands among the run's events.
  struct Standing {
    static constexpr Time kUnknown = -1;

    Time crossing = kUnknown;  // when one of its watchers must next test its conditions
    bool mayHaveWhenDue = false;
    bool isPending = false;
    std::int64_t effort = 0;  // that has been counted as work
  };

  Solver(const Program& program, const NetworkMap& map, CompiledSteps& compiled, const Slot* startingData);

  // Something of this part that equations read may have changed.
  void touch(Index part);
  // A body has stored to quantities, from `slot` on.
  void assign(Index slot, std::span<const Slot> stored);
  // What the part does may change when its conditions come true.
  void forgetCrossing(Index part);
  void push(Index source, double amount, Time until, Slot* data);
  void endPulses(Time time, Slot* data);
  [[nodiscard]] Time nextPulseEnd() const { return sources_.nextPulseEnd(); }

  // These write quantities and signals into a run's data, for a time within the planned steps.
  void show(Index part, Time time, Slot* data);
  void showToGuards(Index part, Time time, Slot* data, Fidelity fidelity);
  void showAll(Time time, Slot* data);

  // When to read next: the value in one slot, or with kNone whatever a `when` or the end of a pulse may change.
  [[nodiscard]] Look nextLookAt(Index slot, Time now) const;
  // The same for all values, those of actuators included.
  [[nodiscard]] Time nextLook(Time now) const;
  [[nodiscard]] Time nextRegularLook(Time now) const;

  [[nodiscard]] std::span<const IslandRun> islands() const { return islands_; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  // It moves the islands on between instants.
  friend class Continuous;

  void makePending(Index island);
  const double* showIsland(Index island, Time time, Slot* data, Fidelity fidelity);

  const Program* program_;
  const NetworkMap* map_;
  SolverMemory memory_;
  std::vector<IslandRun> islands_;
  std::vector<Standing> standings_;  // beside them
  std::vector<Index> pending_;       // those that need attention before the instant ends
  Agenda agenda_;                    // when each of the others does
  PushedSources sources_;
};

}  // namespace arche
