// Puts the names in a model's wiring into its index: those in parts, links, delegated ports, keyframes, deployments and
// plant blocks. The compiler reads these only when it builds a system, once for each part, and not at all for a
// component that no system uses. The index needs each just once, and before any system is chosen.
#pragma once

#include "engine/compile/unit.h"

namespace arche {

// It reports no errors; building a system does that.
void indexWiring(const Unit& unit);

// Notes the names along a path that starts among the members of `component`, such as `arm[i].motor.p.v`, as far as they
// are known. The indices in it are left to the caller. Gives the path's type when it leads to a value, else kNone.
Index indexPath(const Unit& unit, const ComponentInfo& component, const Expr& path);

}  // namespace arche
