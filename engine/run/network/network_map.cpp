// Turns the Program's lists by island into lists by part and by slot.
#include "engine/run/network/network_map.h"

#include <algorithm>

namespace arche {

NetworkMap::NetworkMap(const Program& program) : contacts_(program.network.islands.empty() ? 1 : program.parts.size()) {
  const Network& network = program.network;
  const auto addOnce = [](std::vector<Index>& islands, Index island) {
    if (islands.empty() || islands.back() != island) islands.push_back(island);
  };
  for (Index i = 0; i < network.islands.size(); ++i) {
    const Island& island = network.islands[i];
    for (const NetworkInput& input : island.inputs) addOnce(contacts_[input.part].fed, i);
    for (const Index part : island.watchers) contacts_[part].watched = i;
    for (const NetworkOutput& output : island.outputs) {
      addOnce(contacts_[output.part].read, i);
      homes_.push_back({output.slot, i, output.at});
    }
  }
  for (Index i = 0; i < network.totals.size(); ++i) {
    contacts_[network.totals[i].part].totals.push_back(i);
    homes_.push_back({.slot = network.totals[i].slot, .total = i});
  }
  std::ranges::stable_sort(homes_, {}, &Home::slot);
}

const NetworkMap::Home* NetworkMap::homeOf(Index slot) const {
  const auto found = std::ranges::lower_bound(homes_, slot, {}, &Home::slot);
  return found != homes_.end() && found->slot == slot ? &*found : nullptr;
}

}  // namespace arche
