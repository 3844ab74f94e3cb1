// The quantities in a run's data are only a cache of the islands' values, filled when someone reads them.
#include "engine/run/network/solver.h"

#include <algorithm>
#include <utility>

namespace arche {

Solver::Solver(const Program& program, const NetworkMap& map, CompiledSteps& compiled, const Slot* startingData)
    : program_(&program),
      map_(&map),
      standings_(program.network.islands.size()),
      agenda_(sizeOf(program.network.islands)),
      sources_(program.network, startingData) {
  memory_.evaluator.compiled = &compiled;
  islands_.reserve(standings_.size());
  for (const Island& island : program.network.islands) {
    makePending(sizeOf(islands_));
    islands_.emplace_back(program, island, memory_, startingData);
  }
}

void Solver::makePending(Index island) {
  if (!std::exchange(standings_[island].isPending, true)) pending_.push_back(island);
}

void Solver::touch(Index part) {
  for (const Index island : map_->contactsOf(part).fed) {
    islands_[island].touch();
    makePending(island);
  }
}

void Solver::assign(Index slot, std::span<const Slot> stored) {
  for (const Slot value : stored) {
    const NetworkMap::Home* home = map_->homeOf(slot++);
    if (home == nullptr || home->island == kNone) continue;
    islands_[home->island].assign({home->at, asFloat(value)});
    makePending(home->island);
  }
}

void Solver::forgetCrossing(Index part) {
  const Index island = map_->contactsOf(part).watched;
  if (island == kNone) return;
  standings_[island].crossing = Standing::kUnknown;
  makePending(island);
}

void Solver::push(Index source, double amount, Time until, Slot* data) {
  sources_.push(source, amount, until, data);
  touch(program_->network.sources[source].part);
}

void Solver::endPulses(Time time, Slot* data) {
  for (const Index source : sources_.endPulses(time, data)) touch(program_->network.sources[source].part);
}

const double* Solver::showIsland(Index island, Time time, Slot* data, Fidelity fidelity) {
  const auto [values, isNew] = islands_[island].read(memory_, time, data, fidelity);
  if (!isNew) return values;
  // Adding 0 turns a negative zero, which a flow's sign often makes, into a plain one.
  for (const NetworkOutput& output : program_->network.islands[island].outputs)
    data[output.slot] = floatSlot(values[output.at] + 0.0);
  return values;
}

void Solver::show(Index part, Time time, Slot* data) {
  const NetworkMap::Contacts& contacts = map_->contactsOf(part);
  for (const Index island : contacts.read) showIsland(island, time, data, Fidelity::Full);
  for (const Index row : contacts.totals) {
    const Total& total = program_->network.totals[row];
    double sum = 0;
    for (const auto& [island, at, factor] : total.shares)
      sum += factor * showIsland(island, time, data, Fidelity::Full)[at];
    data[total.slot] = floatSlot(sum);
  }
}

void Solver::showToGuards(Index part, Time time, Slot* data, Fidelity fidelity) {
  for (const Index island : map_->contactsOf(part).read) showIsland(island, time, data, fidelity);
}

void Solver::showAll(Time time, Slot* data) {
  for (Index part = 0; part < program_->parts.size() && !islands_.empty(); ++part) show(part, time, data);
}

Look Solver::nextLookAt(Index slot, Time now) const {
  Look next{nextPulseEnd(), true};
  const auto consider = [&](const Look& look) {
    if (look.time <= now || look.time > next.time) return;
    next = {look.time, look.mayJump || (look.time == next.time && next.mayJump)};
  };
  // A `when` may fire as soon as any island has gone on.
  if (!program_->network.watchers.empty() && agenda_.earliest() != kNever) {
    const Index island = agenda_.firstIsland();
    const Look own = islands_[island].nextLook(agenda_.earliest() - 1);
    consider({agenda_.earliest(), standings_[island].crossing == agenda_.earliest() || own.mayJump});
  }
  const NetworkMap::Home* home = slot == kNone ? nullptr : map_->homeOf(slot);
  if (home == nullptr) return next;
  if (home->island != kNone) consider(islands_[home->island].nextLook(now));
  if (home->total == kNone) return next;
  for (const Total::Share& share : program_->network.totals[home->total].shares)
    consider(islands_[share.island].nextLook(now));
  return next;
}

Time Solver::nextRegularLook(Time now) const {
  const Network& network = program_->network;
  if (!network.exists) return kNever;
  // With no written step a run may go on for years, so the looks thin out.
  constexpr Time kMostLooks = 100'000;
  Time period = network.lookPeriod;
  while (network.step == 0 && period < now / kMostLooks) period *= 10;
  return later(now - now % period, period);
}

Time Solver::nextLook(Time now) const {
  Time next = std::min(nextRegularLook(now), nextLookAt(kNone, now).time);
  for (const IslandRun& island : islands_) next = std::min(next, island.nextLook(now).time);
  return next;
}

std::size_t Solver::bytes() const {
  std::size_t sum = memory_.point.values.size() * 8 * sizeof(double);
  for (const IslandRun& island : islands_) sum += island.bytes();
  return sum;
}

}  // namespace arche
