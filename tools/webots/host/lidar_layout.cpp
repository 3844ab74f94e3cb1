// Compares the points with where each kind of lidar would have put them. The first point that tells the two apart
// settles it for good.
#include "tools/webots/host/lidar_layout.h"

#include <cmath>
#include <numbers>

#include "engine/base/maths.h"

namespace arche::webots {
namespace {

constexpr double kFullTurn = 2 * std::numbers::pi;

// How far the point lies from the fan's ray that is `fromRight` steps along.
double angleOff(const LidarPoint& point, const Fan& fan, std::size_t fromRight) {
  const double ray = fan.rightmost + fan.step * static_cast<double>(fromRight);
  return std::abs(std::remainder(maths::atan2(point.y, point.x) - ray, kFullTurn));
}

}  // namespace

Fan LidarLayout::fanOf(std::span<const LidarPoint> points, std::size_t rays, double fieldOfView) {
  const auto count = static_cast<double>(rays);
  // Each ray of a fixed lidar is in the middle of its share of the view. A rotating one's leftmost points backwards.
  const Fan fixed{(fieldOfView / count - fieldOfView) / 2, fieldOfView / count};
  const Fan rotating{kFullTurn / count - kFullTurn / 2, kFullTurn / count};

  constexpr double kRounding = 1e-5;
  for (std::size_t i = 0; i < points.size() && !rotates_; ++i) {
    const LidarPoint& point = points[i];
    // A ray that has not been cast yet is at the origin.
    if (point.x == 0 && point.y == 0) continue;
    const double offFixed = angleOff(point, fixed, rays - 1 - i % rays);
    const double offRotating = angleOff(point, rotating, rays - 1 - i % rays);
    if (std::isinf(point.x) || std::isinf(point.y)) {
      // One that hits nothing shows only its quadrant.
      if (offFixed > kFullTurn / 8 + kRounding) rotates_ = true;
    } else if (std::abs(offFixed - offRotating) > kRounding) {
      rotates_ = offRotating < offFixed;
    }
  }
  return rotates_.value_or(false) ? rotating : fixed;
}

}  // namespace arche::webots
