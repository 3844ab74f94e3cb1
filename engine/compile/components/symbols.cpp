// Checks a `symbol` line when compiling, so that a slip in it is an error and not a silently plain box.
#include "engine/compile/components/symbols.h"

#include <algorithm>
#include <vector>

#include "engine/base/text.h"
#include "engine/syntax/diagnostics.h"

namespace arche {

std::string checkedSymbol(const ComponentDecl& decl) {
  if (!decl.symbol) return {};
  const std::vector<std::string> symbols{
      "resistor", "capacitor", "coil",    "diode",  "switch",    "source",      "current-source", "battery",
      "motor",    "voltmeter", "ammeter", "ground", "mass",      "inertia",     "spring",         "damper",
      "gear",     "force",     "torque",  "fixed",  "conductor", "heat-source", "heat-capacity",  "thermometer",
      "tank",     "pipe",      "orifice", "pump",   "reservoir", "gauge"};
  const auto& [name, span] = *decl.symbol;
  if (std::ranges::find(symbols, name) == symbols.end()) {
    const std::string cure =
        nearestName(name, symbols) ? suggestion(name, symbols) : concat("there are ", listed(symbols, symbols.size()));
    throw SourceError(span, concat("there is no symbol `", name, "`; ", cure));
  }
  if (decl.physicalPorts.empty() && decl.delegations.empty()) {
    throw SourceError(span, concat("a symbol is drawn at a physical port, and ", decl.name.text,
                                   " has none; add one, as in `port p: Pin`, or remove this line"));
  }
  return name;
}

}  // namespace arche
