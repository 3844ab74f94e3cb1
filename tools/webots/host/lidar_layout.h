// Where a lidar's rays point. Webots' API does not say whether a lidar rotates, but its point cloud shows it.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "tools/webots/robot/controller_api.h"

namespace arche::webots {

// The rays of one layer, in radians anticlockwise from straight ahead.
struct Fan {
  double rightmost = 0;
  double step = 0;
};

class LidarLayout {
 public:
  // `points` has `rays` of them for each layer. A lidar counts as fixed until a point shows otherwise.
  Fan fanOf(std::span<const LidarPoint> points, std::size_t rays, double fieldOfView);

 private:
  std::optional<bool> rotates_;
};

}  // namespace arche::webots
