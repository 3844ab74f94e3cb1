// The interpolated unknowns are so near that Newton's method needs only an iteration or two.
#include "engine/run/network/polish.h"

#include <cmath>

namespace arche {

bool polishLoops(const Evaluator& evaluator, const ErrorScale& scale, std::vector<double>& values,
                 std::vector<double>& scratch) {
  scratch = values;
  if (evaluator.complete(scratch.data()) != Solution::Single) return false;
  const std::vector<Index>& unknowns = evaluator.island.whole.unknowns;
  for (Index i = evaluator.island.stateCount; i < unknowns.size(); ++i) {
    const double value = values[unknowns[i]];
    if (!(std::fabs(scratch[unknowns[i]] - value) <= 1000 * scale.allowed(i, value))) return false;
  }
  values.swap(scratch);
  return true;
}

}  // namespace arche
