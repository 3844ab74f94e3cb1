// The PID loops as plain C++, with the model's operations in the model's order.
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <vector>

#include "span.h"

namespace {

constexpr int kLoops = 100;

struct Loop {
  double target = 0;
  double x = 0;
  double v = 0;
  double sum = 0;

  void runPeriod() {
    const double error = target - x;
    sum += error * 0.001;
    const double force = std::clamp(40 * error + 20 * sum - 8 * v, -500.0, 500.0);
    for (int substep = 0; substep < 10; ++substep) {
      v += (force - 0.5 * v - 2 * x) * 0.0001;
      x += v * 0.0001;
    }
  }
};

}  // namespace

int main(int argc, char** argv) {
  const std::int64_t periods = millisecondsToSimulate(argc, argv);
  std::vector<Loop> loops(kLoops);
  for (int index = 0; index < kLoops; ++index) loops[index].target = index + 1;

  for (std::int64_t period = 0; period < periods; ++period) {
    for (Loop& loop : loops) loop.runPeriod();
  }

  std::cout << periods * kLoops << std::setprecision(17);
  for (const Loop& loop : loops) std::cout << ' ' << loop.x << ' ' << loop.v << ' ' << loop.sum;
  std::cout << '\n';
}
