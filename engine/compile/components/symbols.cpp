// Checks a `symbol` line when compiling, so that a slip in it is an error and not a silently plain box.
#include "engine/compile/components/symbols.h"

#include <algorithm>
#include <vector>

#include "engine/base/text.h"
#include "engine/syntax/diagnostics.h"

namespace arche {

const std::vector<std::string>& symbolNames() {
  static const std::vector<std::string> kSymbols{
      // Electrical
      "resistor", "capacitor", "coil", "transformer", "diode", "zener", "thyristor", "nmos", "pmos", "npn", "pnp",
      "op-amp", "half-bridge", "switch", "source", "current-source", "sine-source", "pulse-source",
      "three-phase-source", "controlled-voltage", "controlled-current", "battery", "motor", "three-phase-motor",
      "voltmeter", "ammeter", "ground",
      // Mechanical
      "mass", "inertia", "spring", "damper", "gear", "force", "torque", "motion", "friction", "clutch", "brake", "stop",
      "backlash", "rack", "fixed",
      // Thermal
      "conductor", "convection", "radiation", "heat-source", "heat-capacity", "thermometer",
      // Hydraulic
      "tank", "pipe", "orifice", "pump", "valve", "check-valve", "relief-valve", "directional-valve", "cylinder",
      "accumulator",
      // Any domain
      "reservoir", "gauge",
      // Signals
      "constant", "step", "ramp", "sine", "pulse", "pwm", "gain", "sum", "product", "limiter", "integrator",
      "first-order", "second-order", "pid", "delay"};
  return kSymbols;
}

std::string checkedSymbol(const ComponentDecl& decl) {
  if (!decl.symbol) return {};
  const std::vector<std::string>& symbols = symbolNames();
  const auto& [name, span] = *decl.symbol;
  if (std::ranges::find(symbols, name) == symbols.end()) {
    const std::string cure =
        nearestName(name, symbols) ? suggestion(name, symbols) : concat("there are ", listed(symbols, symbols.size()));
    throw SourceError(span, concat("there is no symbol `", name, "`; ", cure));
  }
  const bool hasSignal = std::ranges::any_of(decl.variables, [](const VariableDecl& variable) {
    return variable.kind == VariableKind::InSignal || variable.kind == VariableKind::OutSignal;
  });
  if (decl.physicalPorts.empty() && decl.delegations.empty() && !hasSignal) {
    throw SourceError(span, concat("a symbol is drawn at a physical port or a signal, and ", decl.name.text,
                                   " has neither; add one, as in `port p: Pin`, or remove this line"));
  }
  return name;
}

}  // namespace arche
